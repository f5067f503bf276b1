//! A patch of meadow, about a metre and a half across.

use airlight_io::model::Model;
use glam::{Vec3, vec2};

use super::kit::{Kit, Vertex};
use super::random::{Random, heading};
use super::surface::Surface;

/// Every third variant has seed heads and flowers. From afar the ground's own colour does, and nothing is drawn.
pub(super) fn patch(variant: u32, random: Random) -> Model {
    Kit::levels(&[70.0, 9.0], |kit, level| {
        let mut random = random;
        for tuft in 0..[9, 4, 0][level] {
            let is_wild = variant % 3 == 2 && tuft % 2 == 0;
            let root = heading(2.4 * tuft as f32) * random.between(0.1, 0.5);
            let (side, width_m) = (heading(1.1 * tuft as f32 + random.within(0.4)), random.between(0.7, 1.0));
            let height_m = random.between(0.26, 0.46) * if is_wild { 1.5 } else { 1.0 };
            let lean = side.cross(Vec3::Y) * random.within(0.5);
            // Mostly upward, to match the ground; a little aside, since blades catch a low sun.
            let normal = Vec3::Y + 0.2 * heading(random.angle());
            kit.sheet(Surface::Grass, [1, 1], |at| Vertex {
                position: root + side * width_m * (at.x - 0.5) + (Vec3::Y + lean) * (height_m * at.y - 0.02),
                normal,
                uv: vec2(0.5 * (at.x + f32::from(is_wild)), 1.0 - at.y),
                color: Vec3::splat(0.75 + 0.25 * at.y),
            });
        }
    })
}
