//! How a loop's iterations are spread over blocks and threads.

/// The sizes of a launch, each as x, y, z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub grid: [u32; 3],
    pub block: [u32; 3],
}

/// The most threads that a block has.
pub const BLOCK_THREADS: u64 = 256;
const MAX_BLOCK: [u64; 3] = [256, 256, 64];
const MAX_GRID: [u64; 3] = [i32::MAX as u64, 65_535, 65_535];

impl Geometry {
    /// The geometry for a loop with these `extents`, none of them 0.
    ///
    /// The last dimension lies along x, the one before it along y, and all others along z. A
    /// kernel strides over whatever the grid does not cover, so any grid is correct. A reduction
    /// passes `max_blocks` to bound its partial results.
    pub fn of(extents: &[i64], points: [u64; 3], max_blocks: Option<u64>) -> Geometry {
        let mut reversed = extents.iter().rev().map(|&extent| extent as u64);
        let (x, y) = (reversed.next().unwrap_or(1), reversed.next().unwrap_or(1));
        let work = [x, y, reversed.product()];

        let mut geometry = Geometry { grid: [1; 3], block: [1; 3] };
        let (mut threads_left, mut blocks_left) = (BLOCK_THREADS, max_blocks.unwrap_or(u64::MAX));
        for axis in 0..3 {
            let threads = work[axis].div_ceil(points[axis]);
            let block = threads.min(threads_left).next_power_of_two().min(MAX_BLOCK[axis]);
            let grid = threads.div_ceil(block).min(MAX_GRID[axis]).min(blocks_left);
            threads_left /= block;
            blocks_left /= grid;
            (geometry.block[axis], geometry.grid[axis]) = (block as u32, grid as u32);
        }
        // Shuffles need whole warps.
        let threads = BLOCK_THREADS / threads_left;
        geometry.block[0] *= (32 / threads).max(1) as u32;
        geometry
    }
}
