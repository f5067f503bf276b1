//! The smooth grid: light and optical depth of air and height fog along every ray from the camera.
//!
//! Its axes are azimuth from the light, elevation from the horizon, and distance. A grid that follows the screen
//! would blur the horizon and swim as the camera turns; this one keeps the horizon on a row, does not depend on where
//! the camera looks, and also serves the probe and points off screen. Only orthographic views use the screen.

use super::eye;
use crate::frame::VIEW_FRAME;
use crate::gpu::{Binding, Dimension, Owner, Pass, Recording, Texture, shader, source};
use crate::light::{self, TABLES};
use crate::media;

source!(LAYOUT = "grid_layout.wgsl", [eye::SIGHT, media::SMOOTH], [sizes]);
source!(FILL = "grid_fill.wgsl", [LAYOUT, light::DIFFUSE, media::PHASE]);

const COLUMNS: u32 = 32;
const ROWS: u32 = 128;
const SLICES: u32 = 32;
/// For each light: four slabs of `SLICES`, and two slices for the ground.
const LIGHT_SLICES: u32 = 4 * SLICES + 2;

pub const GRID: Texture =
    Texture::new("smooth_grid", Owner::View, Dimension::D3, [COLUMNS, ROWS, SLICES + 2 * LIGHT_SLICES]);

fn sizes() -> String {
    shader::constants(&[("COLUMNS", COLUMNS), ("ROWS", ROWS), ("SLICES", SLICES), ("LIGHT_SLICES", LIGHT_SLICES)])
}

pub fn record(recording: &mut Recording, light_count: u32, parallel: bool) {
    let bindings = [Binding::Uniform(VIEW_FRAME), Binding::Sampler, Binding::Read(TABLES), Binding::Write(GRID)];
    let pass = Pass::new("smooth grid", &FILL, "main", &bindings).with("PARALLEL", parallel);
    recording.dispatch(pass, [COLUMNS / 4, ROWS, light_count]);
}
