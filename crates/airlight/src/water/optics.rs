//! What is in the water, as `medium.wgsl` needs it.

use crate::Water;
use crate::gpu::{shader, source, uniform};
use glam::Vec3;

source!(MEDIUM = "medium.wgsl", [shader::MATH, crate::media::PHASE, crate::local::STORE]);

uniform! {
    /// Other shaders read only these first three fields.
    WaterOptics {
        absorption: Vec3,
        g: f32,
        scattering: Vec3,
        unused: f32,
    }
}

impl WaterOptics {
    pub fn new(water: &Water) -> Self {
        let (absorption, scattering, g) = water.optics();
        Self { absorption: absorption.into(), g, scattering: scattering.into(), unused: 0.0 }
    }
}
