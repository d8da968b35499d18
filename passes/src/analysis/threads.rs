//! What a loop says about its threads, and the shared memory that a kernel needs.

use belfry_abi::{BLOCK_THREADS, MAX_BLOCK_THREADS};
use belfry_dialects::ops::{Geometry, GeometrySetting, View};
use belfry_dialects::{Builder, Operation, Target, Type, Value};
use belfry_toolkit::Architecture;

use super::arguments::OutlinedLoop;
use super::layout::bytes_of;

pub const BLOCK_MEMORY_ALIGNMENT: usize = 16;

/// The settings of a loop whose iteration k is thread k. `fix-geometry` has made each value a
/// constant or a parameter of the body.
#[derive(Clone, Copy)]
pub struct FixedGeometry {
    pub block_size: Value,
    /// Absent if a thread takes one iteration.
    pub share: Option<Geometry>,
}

impl FixedGeometry {
    pub fn of(source: &OutlinedLoop) -> Option<Self> {
        let settings = source.body.find_all::<Geometry>();
        let (sizes, shares): (Vec<_>, Vec<_>) =
            settings.into_iter().partition(|it| it.setting() == GeometrySetting::BlockSize);
        Some(Self { block_size: sizes.first()?.value(), share: shares.first().copied() })
    }

    /// The block size, if it is a constant that a launch can have.
    pub fn known_block_size(self) -> Option<usize> {
        let size = self.block_size.as_constant()?;
        (1..=MAX_BLOCK_THREADS).contains(&size).then_some(size as usize)
    }
}

/// Whether `operation` depends on which thread runs which iteration.
pub fn fixes_geometry(operation: Operation) -> bool {
    use View::{Ballot, BlockMemory, Geometry, Shuffle, SyncBlock, SyncWarp, Thread};
    matches!(
        operation.view(),
        Geometry(_)
            | Thread(_)
            | SyncBlock(_)
            | SyncWarp(_)
            | BlockMemory(_)
            | Shuffle(_)
            | Ballot(_)
    )
}

/// The pieces of a block's shared memory, laid out one after the other.
#[derive(Default)]
pub struct SharedMemory {
    /// Each `par.shared` and `par.block_memory`, with its offset.
    pub pieces: Vec<(Operation, usize)>,
    pub size: usize,
}

impl SharedMemory {
    pub fn of(code: Operation) -> Self {
        let mut memory = Self::default();
        for operation in code.descendants() {
            let size = match operation.view() {
                View::Shared(it) => bytes_of(it.result().ty().element()),
                View::BlockMemory(it) => it.count() * bytes_of(it.element()),
                _ => continue,
            };
            let offset = memory.size.next_multiple_of(BLOCK_MEMORY_ALIGNMENT);
            memory.pieces.push((operation, offset));
            memory.size = offset + size;
        }
        memory
    }
}

/// What a reduction keeps in shared memory: an accumulator for each warp, and whether this block is
/// the last to finish.
pub fn reduction_memory(source: &OutlinedLoop) -> Type {
    let threads = FixedGeometry::of(source).map_or(largest_block(source), |geometry| {
        geometry.known_block_size().unwrap_or(MAX_BLOCK_THREADS as usize)
    });
    let warps = threads.div_ceil(Builder::WARP_SIZE as usize);
    Type::tuple(&[Type::tuple(&vec![source.accumulator(); warps]), Type::i1()])
}

/// The most threads in a block, where the program leaves that open.
pub fn largest_block(source: &OutlinedLoop) -> usize {
    let team = source.op.schedule().filter(|it| it.team.is_some()).and_then(|it| it.width);
    team.unwrap_or(0).max(BLOCK_THREADS as usize)
}

/// Whether the threads of `kernel` ever wait for each other.
pub fn is_cooperative(kernel: Operation) -> bool {
    let waits = |it: Operation| {
        matches!(
            it.view(),
            View::Barrier(_) | View::Shuffle(_) | View::SyncWarp(_) | View::Ballot(_)
        )
    };
    kernel.descendants().into_iter().any(waits)
}

/// That of the oldest card that the kernels are for.
pub fn lowest_architecture(target: &Target) -> Option<Architecture> {
    let names = target.gpu_architectures.iter().chain(&target.ptx_architecture);
    names.map(|name| name.parse().ok()).min().flatten()
}

/// Whether the kernels need run on no other cards, so that they may use what only those have.
pub fn is_only_hopper(target: &Target) -> bool {
    let mut names = target.gpu_architectures.iter().chain(&target.ptx_architecture);
    names.all(|name| name == "sm_90" || name == "sm_90a")
}

/// The dimension in which the iterations differ that a thread takes at once.
pub fn coarsened_dimension(rank: usize) -> usize {
    if rank <= 3 { 0 } else { rank - 2 }
}
