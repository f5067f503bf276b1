//! Gullies and debris fans, from drops that pick up rock where they run fast and leave it where the ground levels out.
//!
//! After Beyer, "Implementation of a method for hydraulic erosion" (2015). Drops move freely between samples, which
//! also wears away the eight directions that the river search prefers.

use glam::Vec2;

use crate::terrain::grid::{Grid, floor, lerp};
use crate::terrain::noise::Noise;

const STEPS: usize = 36;
const INERTIA: f32 = 0.25;
/// The load that a drop can carry, per unit of slope.
const CAPACITY: f32 = 0.5;
const PICK_UP: f32 = 0.1;
const SETTLING: f32 = 0.12;
/// Drops that advance in turn, so that the processor can overlap their work.
const FLOCK: usize = 8;

#[derive(Clone, Copy)]
struct Drop {
    position: Vec2,
    heading: Vec2,
    load: f32,
}

/// Lets one drop fall on every square of `stride` samples. Heights are in units of the sample spacing.
pub(super) fn erode(height_cells: &mut Grid, stride: usize, noise: Noise) {
    let squares = height_cells.columns / stride;
    for z in 0..squares as i32 {
        for first in (0..squares).step_by(FLOCK) {
            let mut flock: [Drop; FLOCK] = std::array::from_fn(|offset| {
                let x = (first + offset) as i32;
                let square = Vec2::new(x as f32 + noise.white(x, z), z as f32 + noise.white(!x, z));
                Drop { position: square * stride as f32, heading: Vec2::ZERO, load: 0.0 }
            });
            for _ in 0..STEPS {
                flock.iter_mut().for_each(|drop| drop.advance(height_cells));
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
