//! Device memory, which a stream takes from its own pool, from the GPU's, or else from the driver.

use std::fmt::Display;
use std::sync::MutexGuard;

use super::Stream;
use crate::compiled::SourceLine;
use crate::gpu::pool::{Block, Pool};
use crate::lock::lock;
use crate::memory::{Address, Bytes};
use crate::output::{self, trace};
use crate::{gpu, task};

/// When the pool holds more than this and still lacks the size asked for, it is emptied.
const POOL_LIMIT: usize = 1 << 30;

/// An allocation on a GPU. It may be dropped while the task's work on it is in flight.
pub struct DeviceMemory {
    gpu: usize,
    block: Block,
    line: SourceLine,
    is_borrowed: bool,
}

impl DeviceMemory {
    /// Stops the program, naming the `purpose`, if the GPU is full.
    pub fn new(line: SourceLine, gpu: usize, size: usize, purpose: &dyn Display) -> DeviceMemory {
        let block = task::with_stream(gpu, line, |stream| stream.allocate(line, size, purpose));
        DeviceMemory { gpu, block, line, is_borrowed: false }
    }

    /// That of a library's caller.
    #[cfg(feature = "library")]
    pub fn borrowed(gpu: usize, start: Address, size: usize) -> DeviceMemory {
        DeviceMemory {
            gpu,
            block: Block { start, size },
            line: SourceLine::NONE,
            is_borrowed: true,
        }
    }

    #[inline]
    pub fn start(&self) -> Address {
        self.block.start
    }

    pub fn gpu(&self) -> usize {
        self.gpu
    }
}

impl Drop for DeviceMemory {
    fn drop(&mut self) {
        if !self.is_borrowed {
            task::with_stream(self.gpu, self.line, |stream| stream.free(self.block));
        }
    }
}

impl Stream {
    pub(super) fn allocate(
        &mut self,
        line: SourceLine,
        wanted: usize,
        purpose: &dyn Display,
    ) -> Block {
        self.try_allocate(line, wanted).unwrap_or_else(|| {
            let free = Bytes(self.call(line, |queue| queue.free_memory()));
            let (gpu, wanted) = (self.gpu, Bytes(wanted as u64));
            let message = format_args!(
                "out of memory on GPU {gpu}: {purpose} needs {wanted}, and {free} is free"
            );
            output::fail(line, message)
        })
    }

    pub(super) fn try_allocate(&mut self, line: SourceLine, wanted: usize) -> Option<Block> {
        let size = Pool::block_size(isize::try_from(wanted).ok()? as usize);
        if let Some(block) = self.retired.take(size).or_else(|| self.idle().take(size)) {
            self.queue.recycle(block.start, size);
            return Some(block);
        }
        if self.retired.total_size() + self.idle().total_size() > POOL_LIMIT {
            self.empty_pool(line);
        }
        trace!("{line}: allocate {size} bytes on GPU {}", self.gpu);
        let start = self.call(line, |queue| queue.allocate(size)).or_else(|| {
            self.empty_pool(line);
            self.call(line, |queue| queue.allocate(size))
        });
        Some(Block { start: start?, size })
    }

    pub(super) fn free(&mut self, block: Block) {
        match self.in_flight {
            Some(_) => self.retired.put(block),
            None => self.idle().put(block),
        }
    }

    fn empty_pool(&mut self, line: SourceLine) {
        self.wait();
        let blocks = self.idle().take_all();
        blocks.into_iter().for_each(|block| self.call(line, |queue| queue.release(block.start)));
    }

    pub(super) fn idle(&self) -> MutexGuard<'static, Pool> {
        lock(&gpu::all()[self.gpu].idle)
    }
}
