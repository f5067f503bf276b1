//! The shadows of clouds in air and fog: crepuscular rays, and the gloom under an overcast.
//!
//! The smooth grid knows no shadows. This grid follows the screen and holds, for each distance, the share of the
//! smooth media's light that is left. A share is smooth where the light itself is not, so the grid can be coarse.

use super::{SMOOTH, detail, grid::GRID, near};
use crate::frame::VIEW_FRAME;
use crate::gpu::{Binding, Dimension, Owner, Pass, Recording, Texture, shader, source};
use crate::light::{self, shadow};

source!(LAYOUT = "shade_layout.wgsl", [SMOOTH], [sizes]);
source!(MODEL = "shade_model.wgsl", [SMOOTH, light::OVERCAST]);
source!(FILL = "shade_fill.wgsl", [LAYOUT, MODEL, detail::LENS]);
source!(LOOKUP = "shade_lookup.wgsl", [LAYOUT, detail::LENS]);
source!(GROUND = "shade_ground.wgsl", [SMOOTH, shadow::LOOKUP]);

pub const SIZE: [u32; 2] = [96, 56];
const SLICES: u32 = 32;

/// Two more slices hold a coarse copy of the clouds, for transparents. The near grid lies to the right.
pub const SHADE: Texture =
    Texture::new("view_shade", Owner::View, Dimension::D3, [SIZE[0] + near::SIZE[0], near::SIZE[1], near::SIZE[2]]);
const _: () = assert!(SIZE[1] <= SHADE.size[1] && SLICES + 2 <= SHADE.size[2]);

fn sizes() -> String {
    let [width, height, depth] = SHADE.size;
    shader::constants(&[("SHADE_WIDTH", SIZE[0]), ("SHADE_HEIGHT", SIZE[1]), ("SHADE_SLICES", SLICES)])
        + &format!("const SHADE_SIZE = vec3f({width}, {height}, {depth});\n")
}

pub fn record(recording: &mut Recording, steps: u32) {
    let reads = [GRID, light::TABLES, shadow::FIELD].map(Binding::Read);
    let bindings = [&[Binding::Uniform(VIEW_FRAME), Binding::Sampler, Binding::Write(SHADE)], &reads[..]].concat();
    recording.dispatch(
        Pass::new("cloud shafts", &FILL, "main", &bindings).with("SHAFT_STEPS", steps),
        [SIZE[0] / 4, SIZE[1] / 2, 1],
    );
}
