//! The landscape in which rivers cut down exactly as fast as the rock rises.
//!
//! In that steady state the stream-power law ties slope to drained area (Flint's law), so there is no need to simulate
//! time. Given each cell's slope, its height is the cheapest climb from the outlet, and the paths of those climbs are
//! the rivers; given the rivers, the drained areas give new slopes. A few rounds at each resolution settle both. The
//! result has no pits, and slopes that meet from two sides make a sharp ridge.

use crate::terrain::flow::{self, NEIGHBOURS, NO_RECEIVER};
use crate::terrain::grid::Grid;

/// Heights closer than this share of a cell's width are visited in any order.
const BUCKET_CELLS: f32 = 0.02;

/// Heights, and for each cell the one that it drains into.
pub(super) struct Drainage {
    pub height_cells: Grid,
    receivers: Vec<u32>,
}

impl Drainage {
    /// Dijkstra's search from the `outlets`, which lie at height zero, with a bucket queue.
    pub fn climb(slopes: &Grid, outlets: &[usize]) -> Self {
        // Height and slope side by side, since the search is bound by cache misses.
        let mut cells: Vec<[f32; 2]> = slopes.values.iter().map(|&slope| [f32::INFINITY, slope]).collect();
        let mut receivers = vec![NO_RECEIVER; cells.len()];
        let mut buckets: Vec<Vec<(u32, f32)>> = vec![outlets.iter().map(|&outlet| (outlet as u32, 0.0)).collect()];
        for &outlet in outlets {
            cells[outlet][0] = 0.0;
        }
        let (shift, mask) = (slopes.columns.ilog2(), slopes.columns as i32 - 1);
        let mut current = 0;
        while current < buckets.len() {
            let batch = std::mem::take(&mut buckets[current]);
            if batch.is_empty() {
                current += 1;
            }
            for (cell, height) in batch {
                if height > cells[cell as usize][0] {
                    continue;
                }
                let (x, z) = (cell as i32 & mask, (cell >> shift) as i32);
                for (dx, dz, run) in NEIGHBOURS {
                    let neighbour = (((z + dz) & mask) << shift | (x + dx) & mask) as usize;
                    let [known, slope] = cells[neighbour];
                    let reached = height + run * slope;
                    if reached < known {
                        cells[neighbour][0] = reached;
                        receivers[neighbour] = cell;
                        let bucket = (reached / BUCKET_CELLS) as usize;
                        if bucket >= buckets.len() {
                            buckets.resize_with(bucket + 1, Vec::new);
                        }
                        buckets[bucket].push((neighbour as u32, reached));
                    }
                }
            }
        }
        Self { height_cells: slopes.with(|x, z| cells[slopes.index(x, z)][0]), receivers }
    }

    /// How many cells drain through each cell, itself included.
    pub fn area_cells(&self) -> Grid {
        flow::area_cells(&self.height_cells, &self.receivers)
    }
}
