//! Procedural textures. Each is painted once, when a prop first needs it.

pub(super) mod canvas;
pub(super) mod plants;
pub(super) mod tiles;

use airlight_io::model::Image;
use glam::{Vec3, Vec4};

/// The textures of a surface that tiles.
pub(super) struct Maps {
    pub color: Image,
    pub normals: Image,
}

/// Linear colour and alpha as an sRGB texel.
fn encode(color: Vec4) -> [u8; 4] {
    let curve =
        |linear: f32| if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    bytes(color.truncate().map(curve).extend(color.w))
}

/// The linear colour of an sRGB texel.
pub(super) fn decode([red, green, blue, _]: [u8; 4]) -> Vec3 {
    let curve = |code: f32| if code <= 0.04045 { code / 12.92 } else { ((code + 0.055) / 1.055).powf(2.4) };
    Vec3::from([red, green, blue].map(|code| curve(f32::from(code) / 255.0)))
}

fn bytes(values: Vec4) -> [u8; 4] {
    values.to_array().map(|value| (255.0 * value).round() as u8)
}
