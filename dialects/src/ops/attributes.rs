//! The values of the `par` dialect's attributes.

use crate::Location;

named_enum! {
    /// The Chapel construct that a parallel loop came from.
    LoopKind {
        Forall = "forall",
        /// On the host it stays on the calling thread.
        Foreach = "foreach",
        /// A promotion, loop expression or reduction.
        Expression = "expression",
        /// The default initialisation of an array.
        Initializer = "initializer",
        /// A reduction that stores each of its prefixes, which a `par.prefix` gives.
        Scan = "scan",
    }
}

named_enum! {
    /// How the program claims that a loop can run on a GPU.
    Assertion {
        /// `@assertOnGpu`
        OnGpu = "on_gpu",
        /// `@gpu.assertEligible`
        Eligible = "eligible",
        /// A call of `assertOnGpu()` at the top level of the body, found by a pass.
        Call = "call",
    }
}

named_enum! {
    /// The facts about an array's dimension, in the order in which its header holds them.
    DimField {
        First = "first",
        Step = "step",
        Count = "count",
        Low = "low",
        High = "high",
        Pitch = "pitch",
    }
}

record! {
    /// One reason why a loop cannot run on a GPU.
    Obstacle {
        kind: ObstacleKind,
        /// The Chapel name of the function or variable at fault, if there is one.
        name: Option<&'static str>,
        /// The declaration of the function at fault, or else the operation.
        at: Location,
        /// The calls that lead there, starting in the loop's body.
        calls: Vec<CallStep>,
    }
}

named_enum! {
    ObstacleKind {
        Recursion = "recursion",
        /// A callee is marked `pragma "no gpu codegen"`.
        NoGpuCallee = "no_gpu_callee",
        /// So is the function that holds the loop.
        NoGpuParent = "no_gpu_parent",
        /// A callee uses a module-level `var`.
        OuterVariable = "outer_variable",
        Extern = "extern",
        /// An array is made whose size the host cannot bound before the loop.
        Allocation = "allocation",
        On = "on",
        /// A string is built or replaced, or a collection grows, which needs the host's heap.
        StringMemory = "string_memory",
        /// An object is made or deleted.
        ObjectMemory = "object_memory",
        /// A file is written.
        Output = "output",
        /// `here`, or a question about a locale.
        Locale = "locale",
        /// A task starts or is waited for, or a `sync` variable is used.
        Tasks = "tasks",
        /// Any other call into the runtime.
        Runtime = "runtime",
        /// An array is replaced that outlives the iteration, or lies in one that the iteration makes.
        IndirectArray = "indirect_array",
        Iterator = "iterator",
    }
}

record! {
    CallStep {
        callee: &'static str,
        /// Where the callee is declared.
        declared: Location,
        at: Location,
    }
}

record! {
    /// What the runtime is told about one capture of an eligible loop.
    Capture {
        name: Option<&'static str>,
        /// Whether the loop may store into the array, or through the reference.
        written: bool,
    }
}

record! {
    /// A check that an NVIDIA kernel can fail. The kernel reports its place in the module's list.
    KernelCheck {
        at: Location,
        /// `None` for a bounds check.
        message: Option<&'static str>,
        values: usize,
    }
}

named_enum! {
    /// What a `par.atomic` does to the value in memory.
    AtomicUpdate {
        Read = "read",
        Exchange = "exchange",
        CompareExchange = "compare_exchange",
        Add = "add",
        And = "and",
        Or = "or",
        Xor = "xor",
        Min = "min",
        Max = "max",
        MinUnsigned = "umin",
        MaxUnsigned = "umax",
        Increment = "inc",
        Decrement = "dec",
    }
}

named_enum! {
    /// With the names of Chapel's `memoryOrder`.
    MemoryOrder {
        Relaxed = "relaxed",
        Acquire = "acquire",
        Release = "release",
        AcquireRelease = "acqRel",
        Sequential = "seqCst",
    }
}

impl MemoryOrder {
    pub fn acquires(self) -> bool {
        !matches!(self, Self::Relaxed | Self::Release)
    }

    pub fn releases(self) -> bool {
        !matches!(self, Self::Relaxed | Self::Acquire)
    }
}

named_enum! {
    /// What a `par.geometry` sets.
    GeometrySetting {
        BlockSize = "block_size",
        /// How many neighbouring iterations a thread takes.
        Consecutive = "consecutive",
        /// How many iterations a thread takes, each a whole grid after the one before.
        Cyclic = "cyclic",
    }
}

named_enum! {
    /// A way to give the iterations of a loop, and the trips of its inner loops, to threads.
    Mapping {
        /// A thread takes one iteration, or a few at once.
        Points = "points",
        /// A thread's iterations share their inner loops.
        Jammed = "jammed",
        /// The lanes of a warp load and store each other's records.
        Records = "records",
        /// A block turns a square of iterations through shared memory.
        Turned = "turned",
        /// A block takes a square of iterations, whose inner loop's operands it shares.
        Product = "product",
        TensorProduct = "tensor_product",
        HalfProduct = "half_product",
        /// Several threads share the trips of an iteration's inner loops.
        Teams = "teams",
        /// The same, where a thread can hold all its trips in registers.
        HoldingTeams = "holding_teams",
        /// The lanes of a warp load and store for each other's serial loops.
        Staged = "staged",
        /// A thread starts the loads of several trips of a serial loop together.
        Batched = "batched",
        /// An iteration is a thread, and all run at once.
        Resident = "resident",
    }
}

record! {
    /// What `schedule-loops` has chosen for a loop.
    Schedule {
        mapping: Mapping,
        /// The iterations that a thread takes at once, in a product along each side. In a team, the
        /// trips.
        points: usize,
        /// The threads along x, the side of a turned square, the most threads in a team, or the
        /// stretches that a product of halves has in shared memory.
        width: Option<usize>,
        /// The place among the captures of the number of threads in a team.
        team: Option<usize>,
    }
}

impl Schedule {
    pub fn new(mapping: Mapping, points: usize) -> Self {
        Self { mapping, points, width: None, team: None }
    }
}

named_enum! {
    /// With the meanings of `belfry_abi::GridKind`.
    GridKind {
        Points = "points",
        Fixed = "fixed",
        Tiles = "tiles",
        Teams = "teams",
        Resident = "resident",
    }
}

record! {
    /// The blocks that a kernel expects, as in `belfry_abi::Grid`.
    Grid {
        kind: GridKind,
        points: Vec<usize>,
        threads: LaunchValue,
        share: LaunchValue,
        has_few_blocks: bool,
        status_size: usize,
        /// The arrays that each thread makes, unless there are none.
        scratch: Option<Vec<ScratchArray>>,
    }
}

record! {
    /// As `belfry_abi::Scratch`.
    ScratchArray {
        name: &'static str,
        at: Location,
        room: LaunchValue,
        element_size: usize,
    }
}

impl Grid {
    pub fn new(kind: GridKind, threads: usize) -> Self {
        let [threads, share] = [threads, 1].map(LaunchValue::constant);
        let (points, scratch) = (vec![1; 3], None);
        Self { kind, points, threads, share, has_few_blocks: false, status_size: 0, scratch }
    }
}

record! {
    /// An `i64` at `offset` in a launch's arguments, or with an offset of 0, the `constant`.
    LaunchValue {
        offset: usize,
        constant: i64,
    }
}

impl LaunchValue {
    pub fn constant(value: usize) -> Self {
        Self { offset: 0, constant: value as i64 }
    }
}

named_enum! {
    /// What a `par.thread` asks, by CUDA's names.
    ThreadFact {
        ThreadIndex = "threadIdx",
        BlockIndex = "blockIdx",
        BlockSize = "blockDim",
        GridSize = "gridDim",
    }
}

named_enum! {
    /// What a thread can ask about its place in a launch.
    ThreadQuery {
        ThreadIndex = "gpu.thread_id",
        BlockIndex = "gpu.block_id",
        BlockSize = "gpu.block_dim",
        GridSize = "gpu.grid_dim",
    }
}

named_enum! {
    Axis {
        X = "#gpu<dim x>",
        Y = "#gpu<dim y>",
        Z = "#gpu<dim z>",
    }
}

record! {
    /// The room in a block's shared memory where an atomic update goes instead.
    Bins {
        count: usize,
        /// Whether a bin has 32 bits, though the array's elements have 64.
        is_narrow: bool,
        /// Whether spare room holds more copies of each bin, so that lanes seldom meet at one.
        has_copies: bool,
    }
}
