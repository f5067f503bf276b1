//! Boulders: a ball cut by planes, as stone breaks, and then worn.

use airlight_io::model::Model;
use glam::{Vec3, Vec3Swizzles, vec3};

use super::kit::{Kit, Vertex};
use super::random::Random;
use super::surface::Surface;
use crate::terrain::grid::smoothstep;

/// The higher, the sharper the edges between facets.
const SHARPNESS: i32 = 48;

pub(super) fn boulder(mut random: Random) -> Model {
    let radii = vec3(random.between(0.9, 1.3), random.between(0.55, 0.9), random.between(0.7, 1.0));
    let cuts: Vec<Vec3> = (0..15).map(|_| random.direction() / random.between(0.5, 0.9)).collect();
    let noise = random.noise();
    let lumps = |way: Vec3, cells| {
        [way.xy(), way.yz(), way.zx()].map(|plane| noise.fractal(0.25 * plane, cells, 3, 0.5)).iter().sum::<f32>()
    };
    let point = |way: Vec3| {
        let way = way.normalize();
        let nearness = 1.0 + cuts.iter().map(|cut| cut.dot(way).max(0.0).powi(SHARPNESS)).sum::<f32>();
        (way * (nearness.powf(-1.0 / SHARPNESS as f32) + 0.022 * lumps(way, 8)) + 0.25 * Vec3::Y) * radii
    };
    Kit::levels(&[110.0, 22.0], |kit, level| {
        let cells = [16, 6, 2][level];
        for front in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
            let right = front.any_orthonormal_vector();
            kit.sheet(Surface::Rock, [cells; 2], |at| {
                let way = (front + right * (2.0 * at.x - 1.0) + front.cross(right) * (2.0 * at.y - 1.0)).normalize();
                let (position, (first, second)) = (point(way), way.any_orthonormal_pair());
                let slope =
                    |step: Vec3| point(way + step * 0.7 / cells as f32) - point(way - step * 0.7 / cells as f32);
                let normal = slope(first).cross(slope(second)).normalize_or(way);
                let moss = smoothstep(0.5, 1.3, normal.y + 0.7 * lumps(way, 4));
                let damp = 0.55 + 0.45 * smoothstep(0.0, 0.35, position.y);
                let color = Vec3::ONE.lerp(vec3(0.36, 0.5, 0.15), moss) * damp;
                Vertex { position, normal, uv: 0.7 * at.with_y(1.0 - at.y) + front.xz() * 0.37, color }
            });
        }
    })
}
