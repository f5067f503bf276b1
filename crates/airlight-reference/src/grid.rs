//! A box of density samples.

use glam::{DVec3, USizeVec3};

use crate::validation::{InvalidScene, require};

/// Cells along the side of a block, which has one majorant.
const BLOCK_CELLS: usize = 6;

/// Cell-centred densities that fill a box, read trilinearly and clamped at the edges.
#[derive(Debug)]
pub struct Grid {
    size: USizeVec3,
    values: Vec<f32>,
    blocks: USizeVec3,
    block_peaks: Vec<f32>,
}

fn flat_index(index: USizeVec3, size: USizeVec3) -> usize {
    (index.z * size.y + index.y) * size.x + index.x
}

fn indices(first: USizeVec3, last: USizeVec3) -> impl Iterator<Item = USizeVec3> {
    (first.z..=last.z).flat_map(move |z| {
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| USizeVec3::new(x, y, z)))
    })
}

impl Grid {
    /// `size` counts cells along x, y and z. In `values`, x runs fastest and z slowest.
    ///
    /// # Errors
    ///
    /// Fails if the count of values is not that of the cells, or a value is negative or not finite.
    pub fn new(size: [usize; 3], values: Vec<f32>) -> Result<Self, InvalidScene> {
        let size = USizeVec3::from_array(size);
        require(!values.is_empty() && size.element_product() == values.len(), "grid", "one value for each cell")?;
        require(values.iter().all(|value| value.is_finite() && *value >= 0.0), "grid", "finite and at least 0")?;
        let blocks = size.map(|cells| cells.div_ceil(BLOCK_CELLS));
        // Interpolation reaches one cell past each face of a block.
        let peak = |block: USizeVec3| {
            let (first, last) = ((block * BLOCK_CELLS).saturating_sub(USizeVec3::ONE), (block + 1) * BLOCK_CELLS);
            indices(first, last.min(size - 1)).map(|cell| values[flat_index(cell, size)]).fold(0.0, f32::max)
        };
        let block_peaks = indices(USizeVec3::ZERO, blocks - 1).map(peak).collect();
        Ok(Grid { size, values, blocks, block_peaks })
    }

    /// The density at a point of the unit cube.
    pub fn density(&self, unit: DVec3) -> f64 {
        let at = (unit * self.size.as_dvec3() - 0.5).clamp(DVec3::ZERO, (self.size - 1).as_dvec3());
        let low = at.as_usizevec3();
        let (high, part) = ((low + 1).min(self.size - 1), at - low.as_dvec3());
        let mix = |a: f64, b: f64, share: f64| a + (b - a) * share;
        let value = |x, y, z| f64::from(self.values[flat_index(USizeVec3::new(x, y, z), self.size)]);
        let line = |y, z| mix(value(low.x, y, z), value(high.x, y, z), part.x);
        let plane = |z| mix(line(low.y, z), line(high.y, z), part.y);
        mix(plane(low.z), plane(high.z), part.z)
    }

    /// Walks the blocks that `origin + t * velocity` crosses in the unit cube from `start` to `end` (Amanatides and
    /// Woo 1987), giving the start, end and greatest density of each.
    pub(crate) fn stretches(
        &self,
        origin: DVec3,
        velocity: DVec3,
        mut start: f64,
        end: f64,
    ) -> impl Iterator<Item = (f64, f64, f64)> {
        let blocks_per_unit = self.size.as_dvec3() / BLOCK_CELLS as f64;
        let (origin, velocity) = (origin * blocks_per_unit, velocity * blocks_per_unit);
        let mut block = (origin + velocity * start).as_usizevec3().min(self.blocks - 1);
        let mut exits = DVec3::from_array(std::array::from_fn(|axis| match velocity[axis] {
            0.0 => f64::INFINITY,
            speed => (block[axis] as f64 + f64::from(speed > 0.0) - origin[axis]) / speed,
        }));
        std::iter::from_fn(move || {
            if start >= end {
                return None;
            }
            let axis = exits.min_position();
            let stretch =
                (start, exits[axis].clamp(start, end), f64::from(self.block_peaks[flat_index(block, self.blocks)]));
            start = stretch.1;
            exits[axis] += velocity[axis].abs().recip();
            block[axis] =
                block[axis].saturating_add_signed(velocity[axis].signum() as isize).min(self.blocks[axis] - 1);
            Some(stretch)
        })
    }
}
