//! How a volume's density varies within its outline.

use super::detailed::noise;
use crate::gpu::{shader::MATH, source, uniform};
use crate::{Space, Volume, VolumeShape};
use glam::{DMat3, DVec3, Vec3};

source!(SHAPE = "shape.wgsl", [MATH], [Shaping::wgsl]);

uniform! {
    /// In the volume's cube, which runs from -1 to 1. All zero is even.
    Shaping {
        /// The width of the soft edge along each axis.
        edge: Vec3,
        noise: f32,
        /// The logarithm of the density's share, as a plane.
        falloff: [f32; 4],
        /// The anchor of its noise.
        wisps: [f32; 4],
        /// Not pre-exposed.
        emission: Vec3,
        /// A bit for each exclusion that removes some of it.
        excluded_by: u32,
    }
}

/// The rows of `matrix * (offset - center)`.
pub fn rows(matrix: DMat3, center: DVec3) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|row| matrix.row(row).extend(-matrix.row(row).dot(center)).as_vec4().into())
}

impl Shaping {
    pub fn new(volume: &Volume, space: &Space, half_edges: DMat3) -> Self {
        let cube_from_offset = half_edges.inverse();
        let edge = [0, 1, 2].map(|axis| (f64::from(volume.edge) * cube_from_offset.row(axis).length()).min(0.999));
        let way = volume.falloff_direction.map_or(space.zenith(), |way| Vec3::from(way).as_dvec3().normalize());
        let slope = half_edges.transpose() * way * -f64::from(volume.falloff);
        let densest = if volume.shape == VolumeShape::Box { slope.abs().element_sum() } else { slope.length() };
        Self {
            // Narrower edges are lost to rounding.
            edge: if volume.edge > 0.0 { DVec3::from(edge).as_vec3().max(Vec3::splat(1e-4)) } else { Vec3::ZERO },
            noise: volume.noise,
            falloff: slope.extend(-densest).as_vec4().into(),
            wisps: [0.0, 0.0, 0.0, 0.25 / volume.noise_size],
            emission: volume.emission.into(),
            excluded_by: 0,
        }
    }

    /// `eye_m` is the camera's place among the drifting wisps.
    pub fn seen_from(self, space: &Space, eye_m: DVec3, seed: u32) -> Self {
        if self.noise == 0.0 {
            return self;
        }
        Self { wisps: noise::anchor(space, eye_m, f64::from(self.wisps[3]).recip(), seed), ..self }
    }
}
