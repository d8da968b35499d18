//! The geometry of one launch, from the grid that its kernel expects.

use belfry_abi::{BLOCK_THREADS, Geometry, GridKind};

use super::Arguments;
use crate::task;

impl Arguments {
    /// The geometry that the program depends on, if it does. Stops it if a GPU has none.
    pub fn fixed_geometry(&self, extents: &[i64]) -> Option<Geometry> {
        let grid = self.of.grid();
        self.of.has_fixed_grid().then(|| {
            let geometry =
                Geometry::fixed(extents, self.read(&grid.threads), self.read(&grid.share));
            geometry.unwrap_or_else(|error| task::fail(self.of.line(), error))
        })
    }

    /// So many `resident` blocks of the usual size can run at once, or have room for their arrays.
    pub fn geometry(&self, extents: &[i64], resident: u64) -> Geometry {
        let grid = self.of.grid();
        let [threads, share] = [&grid.threads, &grid.share].map(|it| self.read(it) as u64);
        let iterations = extents.iter().fold(1_u64, |all, &it| all.saturating_mul(it as u64));
        let max_blocks = match self.of.result_size() {
            _ if grid.few_blocks != 0 => Some(resident),
            0 => None,
            // A stencil that reduces is about a fifth quicker in several waves of blocks than in one.
            _ if extents.len() > 1 || grid.kind == GridKind::Teams => Some(4 * resident),
            _ => Some(resident),
        };
        // A loop that leaves most of the card idle is quickest with a thread for each iteration.
        let is_free = max_blocks.is_none() || grid.scratch_count > 0 && self.of.result_size() == 0;
        let is_small = is_free && iterations <= resident * BLOCK_THREADS / 2;
        match grid.kind {
            GridKind::Fixed => {
                let mut geometry = self.fixed_geometry(extents).expect("the grid is fixed");
                if grid.few_blocks != 0 {
                    let most = (resident * BLOCK_THREADS / threads).max(1);
                    geometry.grid[0] = geometry.grid[0].min(most as u32);
                }
                geometry
            }
            GridKind::Tiles => Geometry::tiled(extents, grid.points, threads),
            GridKind::Teams => Geometry::of_teams(iterations, share, threads, max_blocks),
            // One thread of a block listens to each of the others.
            GridKind::Resident => {
                let blocks = iterations.div_ceil(threads).min(resident).min(threads);
                Geometry { grid: [blocks as u32, 1, 1], block: [threads as u32, 1, 1] }
            }
            GridKind::Points if is_small && extents.len() == 1 && grid.points == [1; 3] => {
                Geometry::of_few(iterations)
            }
            GridKind::Points => {
                let points = if is_small { [1; 3] } else { grid.points };
                Geometry::of(extents, points, (threads > 0).then_some(threads), max_blocks)
            }
        }
    }
}
