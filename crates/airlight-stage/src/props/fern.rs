//! A fern: a shuttlecock of arching fronds.

use airlight_io::model::Model;
use glam::{Vec3, vec2};

use super::kit::{Kit, Vertex};
use super::random::{Random, heading};
use super::surface::Surface;

pub(super) fn fern(random: Random) -> Model {
    Kit::levels(&[70.0, 7.0], |kit, level| {
        let mut random = random;
        for frond in 0..[13, 8, 0][level] {
            let (out, length_m) = (heading(2.4 * frond as f32 + random.within(0.4)), random.between(0.8, 1.25));
            let (rise, light) = (random.between(0.8, 1.4), random.between(0.7, 1.0));
            let side = Vec3::Y.cross(out) + Vec3::Y * random.within(0.4);
            kit.sheet(Surface::Fronds, [1, [4, 2, 1][level]], |at| {
                let spine = out * at.y * (0.45 + 0.4 * at.y) + Vec3::Y * (at.y * (rise - 0.75 * at.y * at.y) - 0.02);
                Vertex {
                    position: (spine + side * 0.4 * (at.x - 0.5)) * length_m,
                    normal: Vec3::Y + out * (at.y - 0.6),
                    uv: vec2(at.x, 1.0 - at.y),
                    color: Vec3::splat(light * (0.55 + 0.45 * at.y)),
                }
            });
        }
    })
}
