//! Every pass, under the one name that it has in flags, pipelines, files and tests.

use belfry_dialects::{Module, Optimization};
use belfry_toolkit::Toolkit;

use super::verifiers::*;
use crate::Outcome;
use crate::codegen::gpu::*;
use crate::codegen::host::*;
use crate::codegen::{add_debug_info, convert_scf_to_cf};
use crate::optimize::*;
use crate::outline::*;
use crate::prepare::*;
use crate::report::byproducts::Byproducts;
use crate::report::remarks::{Recorder, Remarks};

pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    action: Action,
}

enum Action {
    /// A rewrite that cannot fail.
    Rewrite(fn(&Module)),
    Fallible(fn(&Module) -> Outcome),
    /// A rewrite that the target may turn off. Its name is that of an [`Optimization`].
    Optimize(fn(&Module, &mut Recorder)),
    /// A rewrite that holds several such.
    Remarking(fn(&Module, &mut Remarks)),
    /// `schedule-loops`, with only the [`Optimization`] of this name.
    OneChoice,
    WithToolkit(fn(&Module, Option<&Toolkit>, &mut Byproducts) -> Outcome),
    /// MLIR's own pass of the same name.
    Mlir,
}

use Action::{Fallible, Mlir, OneChoice, Optimize, Remarking, Rewrite, WithToolkit};

const fn pass(name: &'static str, action: Action, summary: &'static str) -> Pass {
    Pass { name, summary, action }
}

#[rustfmt::skip]
pub const PASSES: &[Pass] = &[
    pass("inline", Fallible(inline::run),
        "Replace each call of an inline procedure by its body"),
    pass("inline-elementals", Rewrite(inline_elementals::run),
        "Compute each element of a lazy array value where it is asked for"),
    pass("reduce-in-place", Rewrite(reduce_in_place::run),
        "On a GPU, update the arrays that a loop reduces into, instead of each task's share"),
    pass("size-local-arrays", Fallible(size_local_arrays::run),
        "Find the arrays of constant size that parallel loops make"),
    pass("mark-gpu-eligibility", Rewrite(mark_gpu_eligibility::run),
        "Mark each parallel loop as eligible for a GPU, or with the reasons why not"),
    pass("simplify-par", Rewrite(simplify_par::run),
        "Forward variables' values, and fold tuples and known dimensions"),
    pass("sink-privates", Optimize(sink_privates::run),
        "Make a task's private variables anew in each iteration, where none can tell"),
    pass("gpu-outline", Rewrite(gpu_outline::run),
        "Move each eligible loop into a function of its own, and leave a launch"),
    pass("check-gpu-assertions", Fallible(check_gpu_assertions::run),
        "Report a GPU assertion in a loop that was not outlined"),
    pass("fix-geometry", Fallible(fix_geometry::run),
        "Settle the block size of each loop that depends on which thread runs what"),
    pass("share-atomics", Rewrite(share_atomics::run),
        "Keep kernels from losing what other tasks do to an atomic variable"),
    pass("pin-references", Rewrite(pin_references::run),
        "Keep a reference to an element of a device array good across launches"),
    pass("scan-in-place", Optimize(scan_in_place::run),
        "Scan straight into the array that the result is assigned to"),
    pass("fold-constants", Optimize(fold_constants::run),
        "Put the value of a module-level constant where it is read"),
    pass("forward-values", Optimize(forward_values::run),
        "Give one name to each array and size that the host reads more than once"),
    pass("localize-arrays", Optimize(localize_arrays::run),
        "Have a loop use the parts of distributed arrays that its own locale keeps"),
    pass("separate-formals", Optimize(separate_formals::run),
        "Find the array formals that no call lets overlap"),
    pass("batch-launches", Optimize(batch_launches::run),
        "Let the runtime replay the kernels of a time loop as a graph"),
    pass("skip-initialization", Optimize(skip_initialization::run),
        "Do not zero a new array whose every element is about to be stored"),
    pass("simplify-loops", Optimize(simplify_loops::run),
        "Turn a loop's variables into values, and its slices into their arrays"),
    pass("merge-launches", Optimize(merge_launches::run),
        "Run a whole time loop of small kernels as one kernel"),
    pass("fuse-loops", Optimize(fuse_loops::run),
        "Run neighbouring loops that share arrays as one, without their temporaries"),
    pass("hoist-checks", Optimize(hoist_checks::run),
        "Make a loop's checks once, on the host, and launch a version without them"),
    pass("unroll-loops", Optimize(unroll_loops::run),
        "Write out a loop's short inner loops"),
    pass("schedule-loops", Remarking(schedule_loops::run),
        "Choose which threads run each loop's iterations and its inner loops"),
    pass("collapse-loops", OneChoice,
        "Only the scheduler's choice to make an inner loop one more dimension"),
    pass("spread-reductions", OneChoice,
        "Only its choice to have a team of threads share an iteration's inner loops"),
    pass("interchange-loops", OneChoice,
        "Only its choice of the dimension that walks along memory"),
    pass("bin-atomics", OneChoice,
        "Only its choice to collect atomic updates of a small array in shared memory"),
    pass("separate-arrays", Optimize(separate_arrays::run),
        "Record that a loop's arrays do not overlap, and start its loads before its stores"),
    pass("replace-divisions", Optimize(replace_divisions::run),
        "Multiply where a loop divides an index by a number that does not change"),
    pass("convert-par-to-gpu", Remarking(convert_par_to_gpu::run),
        "Make a kernel of each eligible loop"),
    pass("clone-for-emulation", Rewrite(clone_for_emulation::run),
        "Copy each kernel into a host function for the emulated GPU"),
    pass("convert-gpu-to-nvvm", WithToolkit(convert_gpu_to_nvvm::run),
        "Lower the kernels to the llvm and nvvm dialects"),
    pass("overlap-launches", WithToolkit(overlap_launches::run),
        "Let a kernel of a time loop get ready while the one before it runs"),
    pass("limit-registers", Rewrite(limit_registers::run),
        "Give each kernel the target's limit on a thread's registers"),
    pass("add-debug-info", Rewrite(add_debug_info::run),
        "With -g, describe the lines and variables of the kernels, or else of the host's code"),
    pass("build-fatbin", WithToolkit(build_fatbin::run),
        "Compile the kernels to a fatbin"),
    pass("embed-fatbin", Rewrite(embed_fatbin::run),
        "Make the fatbin a global of the program"),
    pass("outline-host-loops", Rewrite(outline_host_loops::run),
        "Move each remaining parallel loop into a function of its own"),
    pass("generate-host-loops", Remarking(generate_host_loops::run),
        "Make the functions that run each loop on the host's threads"),
    pass("convert-par-to-llvm", Fallible(convert_par_to_llvm::run),
        "Lower the host's par and func operations, and add main"),
    pass("verify-par", Fallible(verify_par::run),
        "Check that no lazy array value is left, and that each loop has its verdict"),
    pass("verify-outline", Fallible(verify_outline::run),
        "Check that each eligible loop is a launch that needs nothing of the host"),
    pass("verify-gpu", Fallible(verify_gpu::run),
        "Check that each eligible loop has its kernels"),
    pass("verify-nvvm", Fallible(verify_nvvm::run),
        "Check that the kernels are wholly in the llvm and nvvm dialects"),
    pass("verify-llvm", Fallible(verify_llvm::run),
        "Check that only the llvm dialect is left"),
    pass("canonicalize", Mlir, "MLIR's folding and clean-up"),
    pass("cse", Mlir, "MLIR's common subexpression elimination"),
    pass("symbol-dce", Mlir, "MLIR's removal of unused private symbols"),
    pass("convert-scf-to-cf", Fallible(convert_scf_to_cf::run),
        "MLIR's lowering of structured control flow, after long blocks have been cut"),
    pass("convert-to-llvm", Mlir, "MLIR's lowering of arith, math and cf"),
    pass("reconcile-unrealized-casts", Mlir, "MLIR's removal of casts that cancel"),
];

impl Pass {
    pub fn named(name: &str) -> Option<&'static Pass> {
        PASSES.iter().find(|pass| pass.name == name)
    }

    pub(crate) fn run(
        &self,
        module: &Module,
        toolkit: Option<&Toolkit>,
        byproducts: &mut Byproducts,
    ) -> Outcome {
        match self.action {
            Rewrite(run) => run(module),
            Fallible(run) => run(module)?,
            Optimize(run) => {
                let optimization = Optimization::from_name(self.name).expect("it is one");
                if module.target().allows(optimization) {
                    run(module, &mut byproducts.remarks.about(optimization));
                }
            }
            OneChoice => {
                let choice = Optimization::from_name(self.name).expect("it is one");
                schedule_loops::run_only(choice, module, &mut byproducts.remarks);
            }
            Remarking(run) => run(module, &mut byproducts.remarks),
            WithToolkit(run) => run(module, toolkit, byproducts)?,
            Mlir => module.run_mlir_passes(self.name)?,
        }
        Ok(())
    }
}
