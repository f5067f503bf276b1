//! Gullies and debris fans, from drops that pick up rock where they run fast and leave it where the ground levels out.
//!
//! After Beyer, "Implementation of a method for hydraulic erosion" (2015). Drops move freely between samples, which
//! also wears away the eight directions that the river search prefers.

use glam::Vec2;
use rayon::prelude::*;

use crate::terrain::grid::{Grid, floor, lerp};
use crate::terrain::noise::Noise;

const STEPS: usize = 32;
const INERTIA: f32 = 0.25;
/// The load that a drop can carry, per unit of slope.
const CAPACITY: f32 = 0.5;
const PICK_UP: f32 = 0.1;
const SETTLING: f32 = 0.12;
/// Drops that advance in turn, so that the processor can overlap their work.
const FLOCK: usize = 8;
const BAND_ROWS: usize = 128;
/// More than a drop can travel, and such that a band with its margins is a power of two.
const MARGIN_ROWS: usize = 64;

#[derive(Clone, Copy)]
struct Drop {
    position: Vec2,
    heading: Vec2,
    load: f32,
}

/// Lets one drop fall on every square of `stride` samples. Heights are in units of the sample spacing.
///
/// Each band of rows is eroded on its own copy and the changes are summed, so the number of cores does not matter.
pub(super) fn erode(height_cells: &mut Grid, stride: usize, noise: Noise) {
    let columns = height_cells.columns;
    let erode_band = |band: usize| {
        let top = (band * BAND_ROWS) as i32 - MARGIN_ROWS as i32;
        let before = Grid::from_fn(columns, BAND_ROWS + 2 * MARGIN_ROWS, true, |x, z| height_cells.at(x, top + z));
        let mut after = before.clone();
        rain_on(&mut after, stride, noise.fork(band as u32));
        (top, after.with(|x, z| after.at(x, z) - before.at(x, z)))
    };
    let changes: Vec<_> = (0..height_cells.rows / BAND_ROWS).into_par_iter().map(erode_band).collect();
    for (top, change) in changes {
        for (z, row) in (top..).zip(change.values.chunks(columns)) {
            let start = height_cells.index(0, z);
            height_cells.values[start..].iter_mut().zip(row).for_each(|(height, change)| *height += change);
        }
    }
}

fn rain_on(band: &mut Grid, stride: usize, noise: Noise) {
    for z in (MARGIN_ROWS..MARGIN_ROWS + BAND_ROWS).step_by(stride) {
        for first in (0..band.columns).step_by(FLOCK * stride) {
            let mut flock: [Drop; FLOCK] = std::array::from_fn(|index| {
                let (x, z) = ((first + index * stride) as i32, z as i32);
                let scatter = stride as f32 * Vec2::new(noise.white(x, z), noise.white(!x, z));
                Drop { position: Vec2::new(x as f32, z as f32) + scatter, heading: Vec2::ZERO, load: 0.0 }
            });
            for _ in 0..STEPS {
                flock.iter_mut().for_each(|drop| drop.advance(band));
            }
        }
    }
}

impl Drop {
    #[inline]
    fn advance(&mut self, ground: &mut Grid) {
        let (x, z) = (floor(self.position.x), floor(self.position.y));
        let (u, v) = (self.position.x - x as f32, self.position.y - z as f32);
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(i, j)| ground.index(x + i, z + j));
        let [a, b, c, d] = corners.map(|corner| ground.values[corner]);
        let downhill = Vec2::new(lerp(a - b, c - d, v), lerp(a - c, b - d, u));
        self.heading = downhill.lerp(self.heading, INERTIA);
        let step = self.heading.normalize_or_zero();
        self.position += step;
        let fall = lerp(lerp(a, b, u), lerp(c, d, u), v) - ground.sample(self.position);

        let spare = CAPACITY * fall.max(0.0) - self.load;
        let taken = spare * if spare > 0.0 { PICK_UP } else { SETTLING };
        self.load += taken;
        for (corner, weight) in corners.into_iter().zip([(1.0 - u) * (1.0 - v), u * (1.0 - v), (1.0 - u) * v, u * v]) {
            ground.values[corner] -= taken * weight;
        }
    }
}
