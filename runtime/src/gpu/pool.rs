//! Device memory kept for reuse, since the driver is slow to allocate and waits when it frees.

use std::mem;

use crate::memory::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub start: Address,
    pub size: usize,
}

/// Free blocks, ordered by size.
#[derive(Default)]
pub struct Pool(Vec<Block>);

impl Pool {
    /// What to allocate for `size` bytes. Rounding lets arrays of about one size share blocks.
    pub fn block_size(size: usize) -> usize {
        let granule = (size.next_power_of_two() / 16).clamp(512, 2 << 20);
        size.max(1).next_multiple_of(granule)
    }

    pub fn take(&mut self, size: usize) -> Option<Block> {
        let last = self.0.partition_point(|block| block.size <= size).checked_sub(1)?;
        (self.0[last].size == size).then(|| self.0.remove(last))
    }

    pub fn put(&mut self, block: Block) {
        self.0.insert(self.0.partition_point(|other| other.size <= block.size), block);
    }

    pub fn take_all(&mut self) -> Vec<Block> {
        mem::take(&mut self.0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn total_size(&self) -> usize {
        self.0.iter().map(|block| block.size).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_wastes_little() {
        let sizes = [0, 512, 513, 100_000, (1 << 30) + 1].map(Pool::block_size);
        assert_eq!(sizes, [512, 512, 1024, 13 * 8192, (1 << 30) + (2 << 20)]);
    }

    #[test]
    fn the_latest_block_of_the_right_size_is_reused() {
        let mut pool = Pool::default();
        for (start, size) in [(1, 1024), (2, 512), (3, 1024), (4, 2048)] {
            pool.put(Block { start: Address(start), size });
        }
        let taken = [1024, 1536, 1024, 1024].map(|size| pool.take(size).map(|block| block.start.0));
        assert_eq!(taken, [Some(3), None, Some(1), None]);
    }
}
