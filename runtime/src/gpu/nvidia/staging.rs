//! Large copies to and from the host's ordinary memory.
//!
//! The card can only reach pinned memory, so the driver moves the rest through a buffer of its own,
//! on one thread, at a fraction of the link's speed. Here several threads fill or empty one pinned
//! buffer while the card works on the other.

use super::driver::{Context, Stream};
use crate::gpu::device::{Direction, Result, Transfer};
use crate::memory::Address;
use crate::workers;

const CHUNK: usize = 8 << 20;
/// Below this, the time to pin the buffers would not come back soon.
const MIN_SIZE: usize = 4 * CHUNK;
/// About as many as it takes to outrun the link.
const MAX_THREADS: usize = 8;

/// Two pinned chunks, which are never freed.
#[derive(Clone, Copy)]
pub struct Staging(Address);

impl Staging {
    pub fn suits(transfer: &Transfer) -> bool {
        matches!(transfer.direction, Direction::Upload | Direction::Download)
            && transfer.height == 1
            && transfer.width >= MIN_SIZE
            && workers::count() > 1
    }

    /// `None` if the system will not pin that much.
    pub fn new(context: Context) -> Option<Self> {
        context.allocate_mapped(2 * CHUNK).ok().map(Self)
    }

    /// Returns when the copy is complete.
    pub fn copy(self, stream: &Stream, transfer: &Transfer) -> Result<()> {
        let &Transfer { direction, to, from, width, .. } = transfer;
        let chunks = (0..width).step_by(CHUNK).enumerate().map(|(number, offset)| {
            (offset, self.0 + number % 2 * CHUNK, CHUNK.min(width - offset))
        });
        let mut arrived = None;
        for (offset, buffer, size) in chunks {
            if direction == Direction::Upload {
                copy_on_host(buffer, from + offset, size);
                stream.wait()?;
                stream.copy(&Transfer::contiguous(direction, to + offset, buffer, size))?;
            } else {
                stream.copy(&Transfer::contiguous(direction, buffer, from + offset, size))?;
                if let Some((to, from, size)) = arrived.replace((to + offset, buffer, size)) {
                    copy_on_host(to, from, size);
                }
                stream.wait()?;
            }
        }
        if let Some((to, from, size)) = arrived {
            copy_on_host(to, from, size);
        }
        Ok(stream.wait()?)
    }
}

fn copy_on_host(to: Address, from: Address, size: usize) {
    let parts = workers::count().min(MAX_THREADS);
    workers::run(parts, &|part| {
        let share = workers::share(size as u64, part, parts);
        let (start, end) = (share.start as usize, share.end as usize);
        (to + start).copy_from(from + start, end - start);
    });
}
