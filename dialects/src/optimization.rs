//! The optimisations that a user can turn off, and the facts that they leave in the IR.

use crate::ir::Key;
use crate::{Attribute, Operation, Target, intern};

named_enum! {
    /// Each has the name of its pass, unless it is a choice in scheduling or in generating code.
    Optimization {
        FoldConstants = "fold-constants",
        SinkPrivates = "sink-privates",
        ForwardValues = "forward-values",
        LocalizeArrays = "localize-arrays",
        SeparateFormals = "separate-formals",
        BatchLaunches = "batch-launches",
        SkipInitialization = "skip-initialization",
        MergeLaunches = "merge-launches",
        SimplifyLoops = "simplify-loops",
        FuseLoops = "fuse-loops",
        HoistChecks = "hoist-checks",
        ScanInPlace = "scan-in-place",
        UnrollLoops = "unroll-loops",
        CollapseLoops = "collapse-loops",
        SpreadReductions = "spread-reductions",
        InterchangeLoops = "interchange-loops",
        BinAtomics = "bin-atomics",
        MergeAtomics = "merge-atomics",
        SeparateArrays = "separate-arrays",
        ReplaceDivisions = "replace-divisions",
        CarryElements = "carry-elements",
        TileProducts = "tile-products",
        SpecializeWindows = "specialize-windows",
        SplitLoops = "split-loops",
        StageLoops = "stage-loops",
        BatchLoads = "batch-loads",
        TileLoops = "tile-loops",
        CoarsenThreads = "coarsen-threads",
        OverlapLaunches = "overlap-launches",
        PoolConstants = "pool-constants",
        JamLoops = "jam-loops",
    }
}

impl Target {
    /// Whether the code is for a debugger, and so stays as it was written.
    pub fn is_for_debugging(&self) -> bool {
        self.debug && !self.fast
    }

    pub fn allows(&self, optimization: Optimization) -> bool {
        !self.is_for_debugging() && !self.disabled.contains(&optimization)
    }
}

const PARTITION: Key<Option<usize>> = Key::new("partition");

impl Operation {
    /// A load or store of one partition never touches the memory of another in the same loop.
    /// Nothing writes to partition 0 while the loop runs.
    pub fn partition(self) -> Option<usize> {
        self.get(PARTITION)
    }

    pub fn set_partition(self, partition: usize) {
        self.set(PARTITION, Some(partition));
    }

    /// Passes a partition on to a load or store of the `llvm` dialect, as a kind of
    /// [`MemoryClass::Data`](crate::MemoryClass).
    pub fn set_partition_class(self, partition: usize) {
        let data = r#"<id = "data", members = {<#llvm.tbaa_root<id = "belfry">, 0>}>"#;
        let kind = format!(
            r#"<id = "partition {partition}", members = {{<#llvm.tbaa_type_desc{data}, 0>}}>"#
        );
        let tag = format!("[#llvm.tbaa_tag<offset = 0, base_type = {kind}, access_type = {kind}>]");
        self.set(Key::new("tbaa"), Attribute::parse(intern(&tag)));
    }

    /// Whether to promise that what an `llvm.load` reads does not change.
    pub fn set_invariant(self, is_invariant: bool) {
        self.set(Key::new("invariant"), is_invariant);
    }
}
