//! An array's memory on the host, which is locked into place if a GPU keeps copying it.
//!
//! A card reaches locked memory directly, at the speed of its link. Locking takes longer than one
//! copy, so the first goes through a buffer.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::memory::HostMemory;
use crate::{gpu, system};

/// The driver's own buffer serves a smaller copy well.
const MIN_LOCKED_SIZE: usize = 4 << 20;

static LOCKED_BYTES: AtomicUsize = AtomicUsize::new(0);

pub struct HostStorage {
    pub memory: HostMemory,
    was_copied: AtomicBool,
    /// Once locking has been tried: the GPU whose driver holds the lock.
    locker: OnceLock<Option<usize>>,
}

impl HostStorage {
    pub fn new(memory: HostMemory) -> Self {
        Self { memory, was_copied: AtomicBool::new(false), locker: OnceLock::new() }
    }

    /// To be called before so many bytes of it are copied to or from a GPU.
    pub fn before_copy(&self, gpu: usize, bytes: usize) {
        let is_worth_it =
            bytes >= MIN_LOCKED_SIZE.max(self.size() / 4) && !self.memory.is_unified();
        if is_worth_it && self.was_copied.swap(true, Relaxed) {
            self.locker.get_or_init(|| self.lock(gpu).then_some(gpu));
        }
    }

    fn size(&self) -> usize {
        self.memory.bytes().len()
    }

    /// The system keeps half of its memory to page as it likes.
    fn lock(&self, gpu: usize) -> bool {
        let locked = LOCKED_BYTES.fetch_add(self.size(), Relaxed) + self.size();
        let is_locked = locked as u64 <= system::physical_memory() / 2
            && gpu::device(gpu).is_some_and(|it| it.lock_pages(self.memory.start(), self.size()));
        if !is_locked {
            LOCKED_BYTES.fetch_sub(self.size(), Relaxed);
        }
        is_locked
    }
}

impl Drop for HostStorage {
    fn drop(&mut self) {
        if let Some(&Some(gpu)) = self.locker.get() {
            gpu::device(gpu).inspect(|it| it.unlock_pages(self.memory.start()));
            LOCKED_BYTES.fetch_sub(self.size(), Relaxed);
        }
    }
}
