//! Where water runs.

use super::grid::{Grid, tabulate};

/// Marks a cell that drains nowhere.
pub(super) const NO_RECEIVER: u32 = u32::MAX;
/// Steps to the eight neighbours, with their lengths.
pub(super) const NEIGHBOURS: [(i32, i32, f32); 8] = {
    let far = std::f32::consts::SQRT_2;
    [(-1, -1, far), (0, -1, 1.0), (1, -1, far), (-1, 0, 1.0), (1, 0, 1.0), (-1, 1, far), (0, 1, 1.0), (1, 1, far)]
};

/// For each cell, the neighbour in the direction of steepest descent.
pub(super) fn steepest_receivers(heights: &Grid) -> Vec<u32> {
    tabulate(heights.columns, heights.rows, |x, z| {
        let here = heights.at(x, z);
        let (mut receiver, mut steepest) = (NO_RECEIVER, 0.0);
        for (dx, dz, run) in NEIGHBOURS {
            let neighbour = heights.index(x + dx, z + dz);
            let slope = (here - heights.values[neighbour]) * run.recip();
            (receiver, steepest) = if slope > steepest { (neighbour as u32, slope) } else { (receiver, steepest) };
        }
        receiver
    })
}

/// How many cells of a grid shaped like `shape` drain through each one, itself included.
pub(super) fn area_cells(shape: &Grid, receivers: &[u32]) -> Grid {
    const DONE: u8 = u8::MAX;
    let mut waiting_for = vec![0u8; receivers.len()];
    for &receiver in receivers.iter().filter(|&&receiver| receiver != NO_RECEIVER) {
        waiting_for[receiver as usize] += 1;
    }
    let mut area = shape.with(|_, _| 1.0);
    for start in 0..receivers.len() {
        let mut cell = start;
        while waiting_for[cell] == 0 && receivers[cell] != NO_RECEIVER {
            let receiver = receivers[cell] as usize;
            area.values[receiver] += area.values[cell];
            waiting_for[cell] = DONE;
            waiting_for[receiver] -= 1;
            cell = receiver;
        }
    }
    area
}
