//! Memory for the arrays that a kernel's threads make. Fewer threads run if there is too little.

use belfry_abi::{BLOCK_THREADS, Geometry};

use super::Stream;
use crate::compiled::ScratchNeed;
use crate::gpu::pool::Block;
use crate::memory::Bytes;
use crate::output;

/// Scratch takes at most this part of what was free, so long as one block of threads fits.
const SHARE: u64 = 4;
/// A warp's lanes share their memory, so there is always enough for whole warps.
const WARP_THREADS: u64 = 32;

impl Stream {
    /// `geometry_for` takes the number of blocks that can be in flight, which is `resident` at most.
    pub(super) fn reserve_scratch(
        &mut self,
        need: &ScratchNeed,
        resident: u64,
        geometry_for: impl Fn(u64) -> Geometry,
    ) -> (Geometry, Option<Block>) {
        let line = need.line;
        let budget =
            self.scratch_budget.unwrap_or_else(|| self.call(line, |it| it.free_memory()) / SHARE);
        let fitting = *self.scratch_budget.insert(budget) / need.bytes.max(1) / BLOCK_THREADS;
        let mut blocks = fitting.clamp(1, resident);
        loop {
            let geometry = geometry_for(blocks);
            let threads =
                (geometry.blocks() * geometry.block_threads()).next_multiple_of(WARP_THREADS);
            let size = threads.saturating_mul(need.bytes);
            if let Some(block) = self.try_allocate(line, size as usize) {
                return (geometry, Some(block));
            }
            if blocks == 1 {
                let (gpu, free) = (self.gpu, Bytes(self.call(line, |it| it.free_memory())));
                let size = Bytes(size);
                output::fail(
                    line,
                    format_args!(
                        "out of memory on GPU {gpu}: {need}, so {threads} threads need {size}, and {free} is free"
                    ),
                );
            }
            blocks /= 2;
        }
    }
}
