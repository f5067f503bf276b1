//! The directions that are traced, as digital lines through the lattice.

use super::lattice::{TALL, WIDE};
use crate::gpu::uniform;
use glam::{DVec3, Vec3};

/// Each is traced both ways.
pub const SKY_LINES: usize = 32;
/// Slopes are whole numbers of this fraction, so that a line's steps repeat across the world.
pub const SLOPE_STEPS: u32 = 64;

uniform! {
    Line {
        /// The unit vector forward. That is the way along which the major axis grows.
        direction: Vec3,
        /// Nodes along the major axis.
        length: u32,
        /// Times `SLOPE_STEPS`, the move for one step.
        slope: Vec3,
        /// 1 if the direction that was asked for is backward.
        flipped: u32,
        /// 1 for the major axis, and otherwise 0.
        major: Vec3,
        /// How many parallel lines fill the lattice.
        count: u32,
        /// Numbers those lines by the other two coordinates of their first node.
        stride: Vec3,
        unused: u32,
    }
}

impl Line {
    pub fn toward(direction: DVec3) -> Self {
        let axis = direction.abs().max_position();
        let slope = (direction / direction[axis] * f64::from(SLOPE_STEPS)).round().as_vec3();
        let (length, stride) = [(WIDE, [0, WIDE, 1]), (TALL, [1, 0, WIDE]), (WIDE, [1, WIDE, 0])][axis];
        Self {
            direction: slope.normalize(),
            length,
            slope,
            flipped: (direction[axis] < 0.0).into(),
            major: Vec3::AXES[axis],
            count: WIDE * WIDE * TALL / length,
            stride: Vec3::from(stride.map(|lines| lines as f32)),
            unused: 0,
        }
    }

    /// One of a Fibonacci spiral over the upper hemisphere.
    pub fn of_sky(index: usize) -> Self {
        let rise = (index as f64 + 0.5) / SKY_LINES as f64;
        let (sine, cosine) = (index as f64 * std::f64::consts::PI * (3.0 - 5f64.sqrt())).sin_cos();
        let level = (1.0 - rise * rise).sqrt();
        Self::toward(DVec3::new(level * cosine, rise, level * sine))
    }
}
