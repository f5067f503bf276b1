//! What wakes and splashes share. `ripple.wgsl` is its twin.

use crate::water;
use glam::FloatExt;

pub const GRAVITY: f32 = water::GRAVITY as f32;
const STEEPEST: f32 = 0.35;

pub fn shown(wavenumber: f32, footprint_m: f32) -> f32 {
    1.0 - (wavenumber * footprint_m).smoothstep(1.0, 2.5)
}

pub fn tamed_m(amplitude_m: f32, wavenumber: f32, highest_m: f32) -> f32 {
    amplitude_m / (amplitude_m * (wavenumber / STEEPEST + 1.0 / highest_m)).hypot(1.0)
}

pub fn train_m(amplitude_m: f32, phase: f32, wavenumber: f32, footprint_m: f32) -> f32 {
    amplitude_m * shown(wavenumber, footprint_m) * phase.cos()
}

/// The power of two nearest to `size_m`, for eddies.
pub fn eddy_m(size_m: f32) -> f32 {
    size_m.log2().round().exp2()
}
