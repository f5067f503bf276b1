//! How much rain dimples the water. Its rings are under a millimetre high, so they have slopes alone.

use crate::Environment;
use crate::gpu::uniform;
use glam::{DVec2, Vec2};

const CELL_M: f64 = 0.5;
/// Of the largest rings.
const LIFE_S: f64 = 0.85;
const MOST_LAYERS: f64 = 8.0;

uniform! {
    RainRings {
        /// The camera's cell, and its place in that.
        cell: [u32; 2],
        anchor: Vec2,
        /// Whole lives since time 0, and the share of the present one.
        lives: u32,
        phase: f32,
        /// The last may be partly filled.
        layers: f32,
        /// Of the slopes from all the drops that are too small for a ring of their own.
        variance: f32,
        cell_m: f32,
        unused: f32,
        spare: [u32; 2],
    }
}

/// Millimetres an hour. Snow leaves no mark.
pub fn rate(environment: &Environment) -> f64 {
    let precipitation = environment.precipitation.as_ref();
    precipitation.map_or(0.0, |falling| falling.rates(&falling.fall(&environment.cloud_layers))[0])
}

impl RainRings {
    pub fn new(rate: f64, time_s: f64, eye_m: DVec2) -> Self {
        let (cells, lives) = (eye_m / CELL_M, time_s / LIFE_S);
        Self {
            cell: cells.floor().to_array().map(|cell| cell as i64 as u32),
            anchor: (cells - cells.floor()).as_vec2(),
            lives: lives.floor() as i64 as u32,
            phase: (lives - lives.floor()) as f32,
            layers: (1.6 * rate.powf(0.6)).min(MOST_LAYERS) as f32,
            variance: (4e-4 * rate.powf(0.7)) as f32,
            cell_m: CELL_M as f32,
            ..bytemuck::Zeroable::zeroed()
        }
    }
}
