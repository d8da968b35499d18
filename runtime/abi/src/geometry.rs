//! How a loop's iterations are spread over blocks and threads.

/// The sizes of a launch, each as x, y, z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Geometry {
    pub grid: [u32; 3],
    pub block: [u32; 3],
}

/// The blocks that a kernel expects.
#[repr(C)]
pub struct Grid {
    pub kind: GridKind,
    /// Along x, y and z.
    pub points: [u64; 3],
    pub threads: LaunchValue,
    pub share: LaunchValue,
    /// 1 if there should be no more blocks than run at once, as for a reduction.
    pub few_blocks: u64,
    /// The bytes of `KernelHeader::partials` through which each block speaks to the others. They
    /// must start as zeros.
    pub status_size: u64,
    pub scratch: *const Scratch,
    pub scratch_count: u64,
}

/// An array that each thread of a kernel may make.
#[repr(C)]
pub struct Scratch {
    pub name: *const std::ffi::c_char,
    pub line: crate::SourceLine,
    /// The most elements that it has.
    pub room: LaunchValue,
    pub element_size: u64,
}

/// What the bytes of each are rounded up to.
pub const SCRATCH_ALIGNMENT: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum GridKind {
    /// A thread takes `points` iterations at a time. Unless `threads` is 0, a block is no wider.
    Points,
    /// A block has `threads` along x alone. Each takes `share` iterations, and does not stride.
    Fixed,
    /// A block of `threads` takes `points` iterations of the last dimensions.
    Tiles,
    /// An iteration has `share` threads along x. A block has at least `threads`.
    Teams,
    /// Blocks of `threads`, which all run at once, with a thread for each iteration if they can.
    Resident,
}

/// An integer at `offset` in a launch's arguments, or with an offset of 0, the `constant`.
#[repr(C)]
pub struct LaunchValue {
    pub offset: u64,
    pub constant: i64,
}

/// The most threads that a block can have.
pub const MAX_BLOCK_THREADS: i64 = 1024;
/// The shared memory that a block has on every NVIDIA GPU. Each launch of a kernel with more asks for it.
pub const MAX_BLOCK_MEMORY: usize = 48 << 10;
/// The most threads that a block has if its size is ours to choose.
pub const BLOCK_THREADS: u64 = 256;
const WARP_THREADS: u64 = 32;
pub const MAX_GRID: [u64; 3] = [i32::MAX as u64, 65_535, 65_535];

impl Geometry {
    /// The geometry for a loop with these `extents`, none of them 0.
    ///
    /// The last dimension lies along x, the one before it along y, and all others along z. A reduction
    /// passes `max_blocks` to bound its partial results, and its kernel strides. Any other loop gets a
    /// block for every tile. If those are too many for an axis, y has all of [`MAX_GRID`], which tells
    /// the kernel to go by the blocks' numbers. In one dimension it always does.
    pub fn of(
        extents: &[i64],
        points: [u64; 3],
        widest: Option<u64>,
        max_blocks: Option<u64>,
    ) -> Geometry {
        let mut reversed = extents.iter().rev().map(|&extent| extent as u64);
        let (x, y) = (reversed.next().unwrap_or(1), reversed.next().unwrap_or(1));
        let work = [x, y, reversed.product()];

        // Neighbouring rows share a stencil's loads, so a block spans several where there are any.
        let widest = widest.unwrap_or(match extents.len() {
            1 => BLOCK_THREADS,
            2 => BLOCK_THREADS / 2,
            _ => BLOCK_THREADS / 4,
        });
        let max_block = [widest, BLOCK_THREADS, 64];

        let mut geometry = Geometry { grid: [1; 3], block: [1; 3] };
        let (mut threads_left, mut blocks_left) = (BLOCK_THREADS, max_blocks.unwrap_or(u64::MAX));
        let mut tiles = [1; 3];
        for axis in 0..3 {
            let threads = work[axis].div_ceil(points[axis]);
            let block = threads.min(threads_left).next_power_of_two().min(max_block[axis]);
            tiles[axis] = threads.div_ceil(block);
            let grid = tiles[axis].min(MAX_GRID[axis]).min(blocks_left);
            threads_left /= block;
            blocks_left /= grid;
            (geometry.block[axis], geometry.grid[axis]) = (block as u32, grid as u32);
        }
        if max_blocks.is_none() && extents.len() == 1 {
            geometry.grid = grid_of(tiles[0]);
        } else if max_blocks.is_none() && (0..3).any(|axis| tiles[axis] >= MAX_GRID[axis]) {
            let all = tiles.into_iter().fold(1, u64::saturating_mul);
            let columns = all.div_ceil(MAX_GRID[1]);
            let planes = columns.div_ceil(MAX_GRID[0]).min(MAX_GRID[2]);
            geometry.grid = [columns.min(MAX_GRID[0]), MAX_GRID[1], planes].map(|it| it as u32);
        }
        // Shuffles need whole warps.
        let threads = BLOCK_THREADS / threads_left;
        geometry.block[0] *= (WARP_THREADS / threads).max(1) as u32;
        geometry
    }

    /// Small blocks, so that a few long iterations reach every multiprocessor.
    pub fn of_few(iterations: u64) -> Geometry {
        let threads = 2 * WARP_THREADS;
        Geometry { grid: grid_of(iterations.div_ceil(threads)), block: [threads as u32, 1, 1] }
    }

    /// A row of `team` threads for each iteration, in blocks of at least so many `threads`.
    pub fn of_teams(iterations: u64, team: u64, threads: u64, max_blocks: Option<u64>) -> Geometry {
        // Only a barrier joins warps, and that takes in the whole block.
        let teams = if team > WARP_THREADS { 1 } else { threads / team };
        let blocks = iterations.div_ceil(teams).min(max_blocks.unwrap_or(u64::MAX));
        Geometry { grid: grid_of(blocks), block: [team as u32, teams as u32, 1] }
    }

    /// A block for each tile, whose `sides` are along the last dimension and those before it.
    pub fn tiled(extents: &[i64], sides: [u64; 3], threads: u64) -> Geometry {
        let sides = sides.into_iter().chain(std::iter::repeat(1));
        let tiles = extents.iter().rev().zip(sides).map(|(&all, side)| (all as u64).div_ceil(side));
        Geometry { grid: grid_of(tiles.product()), block: [threads as u32, 1, 1] }
    }

    /// The geometry for a [`GridKind::Fixed`] with these values, or why a GPU has none.
    pub fn fixed(extents: &[i64], block_size: i64, per_thread: i64) -> Result<Geometry, String> {
        if !(1..=MAX_BLOCK_THREADS).contains(&block_size) {
            return Err(format!(
                "Illegal block size was specified for the GPU kernel: {block_size}"
            ));
        }
        if per_thread < 1 {
            return Err(format!("@gpu.itersPerThread must be positive, but is {per_thread}"));
        }
        let iterations = extents.iter().fold(1_u64, |all, &it| all.saturating_mul(it as u64));
        match iterations.div_ceil(per_thread as u64).div_ceil(block_size as u64) {
            blocks if blocks <= MAX_GRID[0] => {
                Ok(Geometry { grid: [blocks as u32, 1, 1], block: [block_size as u32, 1, 1] })
            }
            blocks => Err(format!(
                "this loop needs {blocks} blocks of {block_size} threads, and a grid has at most {}",
                MAX_GRID[0]
            )),
        }
    }

    pub fn block_threads(&self) -> u64 {
        self.block.into_iter().map(u64::from).product()
    }

    pub fn blocks(&self) -> u64 {
        self.grid.into_iter().map(u64::from).product()
    }
}

/// A grid of at least so many blocks, with few to spare.
fn grid_of(blocks: u64) -> [u32; 3] {
    let rows = blocks.div_ceil(MAX_GRID[0]);
    let z = rows.div_ceil(MAX_GRID[1]);
    let y = rows.div_ceil(z);
    [blocks.div_ceil(y * z), y, z].map(|size| size as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_dimension_has_a_thread_for_every_iteration_within_the_limits() {
        for extent in [1, 31, 257, 1 << 32, (1 << 39) + 1, 1 << 56, i64::MAX] {
            let Geometry { grid, block } = Geometry::of(&[extent], [1; 3], None, None);
            let threads: u128 = grid.iter().chain(&block).map(|&size| u128::from(size)).product();
            assert!((extent as u128..2 * extent as u128 + 32).contains(&threads), "{extent}");
            assert!(grid.iter().zip(MAX_GRID).all(|(&size, most)| u64::from(size) <= most));
        }
    }

    #[test]
    fn a_fixed_grid_rounds_up_twice_and_has_limits() {
        let expected = Geometry { grid: [5, 1, 1], block: [7, 1, 1] };
        assert_eq!(Geometry::fixed(&[10, 10], 7, 3), Ok(expected));
        assert!(Geometry::fixed(&[1 << 40], 1024, 1).is_ok());
        for (block_size, per_thread) in [(0, 1), (1025, 1), (512, 1), (1024, 0)] {
            assert!(Geometry::fixed(&[1 << 40], block_size, per_thread).is_err());
        }
    }

    #[test]
    fn small_teams_share_a_block_and_a_large_one_has_its_own() {
        let small = Geometry { grid: [4, 1, 1], block: [8, 32, 1] };
        assert_eq!(Geometry::of_teams(100, 8, 256, None), small);
        let large = Geometry { grid: [60, 1, 1], block: [1024, 1, 1] };
        assert_eq!(Geometry::of_teams(100, 1024, 256, Some(60)), large);
    }

    #[test]
    fn a_reduction_keeps_to_its_blocks() {
        let Geometry { grid, block } = Geometry::of(&[1000, 1000, 1000], [1; 3], None, Some(100));
        assert!(grid.iter().product::<u32>() <= 100);
        assert_eq!(block, [64, 4, 1]);
    }
}
