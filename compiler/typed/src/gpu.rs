//! What a program says about a kernel's threads.

use crate::{Name, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GpuPrimitive {
    /// Of the parallel loop around it. This and the next take an `int`.
    BlockSize,
    IterationsPerThread {
        cyclic: bool,
    },
    /// One of CUDA's `threadIdx`, `blockIdx`, `blockDim` and `gridDim`, as an `int`.
    Thread {
        fact: Name,
        axis: usize,
    },
    SyncBlock,
    /// Takes a mask of lanes.
    SyncWarp,
    /// Takes a `uint(32)` and a lane, and gives what that lane passes.
    Shuffle,
    /// Takes a `bool`, and gives a bit for each lane that passes `true`.
    Ballot,
    /// A pointer to elements that a block's threads share.
    BlockMemory {
        count: usize,
        element: TypeId,
    },
    Clock,
}
