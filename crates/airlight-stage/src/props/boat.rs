//! An open boat of overlapping planks, with its waterline at y = 0.

use std::f32::consts::FRAC_PI_2;

use airlight_io::model::Model;
use glam::{Vec3, vec3};

use super::kit::Kit;
use super::random::Random;
use super::surface::Surface;

const HALF_LENGTH_M: f32 = 2.5;
const HALF_BEAM_M: f32 = 0.9;
const DRAUGHT_M: f32 = 0.22;
/// The hull's inside, as a share of its outside.
const LINING: Vec3 = vec3(0.88, 0.9, 0.97);

/// The outside, from the transom (0) to the stem (1), and from one gunwale (-1) by the keel to the other.
fn hull_at(along: f32, around: f32) -> Vec3 {
    let fullness = 1.0 - ((along - 0.4) / 0.6).abs().powf(2.3);
    let sheer_m = 0.48 + 0.9 * (along - 0.38).powi(2);
    let (out, down) = (FRAC_PI_2 * around).sin_cos();
    let rise = 1.0 - down.max(0.0).powf(0.7);
    let z_m = HALF_LENGTH_M * (2.0 * along - 1.0) * (0.87 + 0.13 * rise);
    vec3(HALF_BEAM_M * fullness.max(0.01) * out, (sheer_m + DRAUGHT_M) * rise - DRAUGHT_M, z_m)
}

/// Points whose convex hull lies within the planks.
pub(crate) fn inside() -> impl Iterator<Item = Vec3> {
    let station = |along| [-1.0, -0.62, -0.25, 0.25, 0.62, 1.0].map(|around| hull_at(along, around));
    [0.0, 0.25, 0.52, 0.76, 0.95].into_iter().flat_map(station).map(|point| point * LINING.lerp(Vec3::ONE, 0.85))
}

pub(super) fn boat(mut random: Random) -> Model {
    let trim = random.pick(&[vec3(0.02, 0.13, 0.36), vec3(0.45, 0.035, 0.02), vec3(0.02, 0.2, 0.16)]);
    let (white, wood) = (vec3(0.78, 0.77, 0.72), (Surface::Paint, vec3(0.3, 0.17, 0.075)));
    Kit::levels(&[40.0], |kit, level| {
        let (steps, planks) = ([16, 5][level], [8, 4][level]);
        for side in [-1.0, 1.0] {
            // Both sides run the same way around the hull.
            let around = |plank: usize, share: f32| side * (plank as f32 + 0.5 + side * (share - 0.5)) / planks as f32;
            for plank in 0..planks {
                let color = if plank + 1 == planks {
                    trim
                } else if 2 * plank + 2 < planks {
                    vec3(0.2, 0.03, 0.02)
                } else {
                    white
                };
                kit.skin((Surface::Paint, color), [1, steps], |at| {
                    let lap = 1.0 + 0.02 * (0.5 - side * (at.x - 0.5));
                    hull_at(at.y, around(plank, at.x)) * vec3(lap, 1.0, 1.0)
                });
            }
            let rail = |step| (hull_at(step as f32 / steps as f32, side) * LINING.midpoint(Vec3::ONE), 0.055);
            kit.tube(wood, &(0..=steps).map(rail).collect::<Vec<_>>(), [6, 3][level]);
        }
        kit.skin((Surface::Paint, 0.8 * white.lerp(trim, 0.35)), [2 * planks, steps], |at| {
            hull_at(at.y, 1.0 - 2.0 * at.x) * LINING
        });
        let transom = |way: f32, share: Vec3| -> Vec<_> {
            (0..=8).map(|step| hull_at(0.0, way * (step as f32 / 4.0 - 1.0)) * share).collect()
        };
        kit.face((Surface::Paint, white), &transom(-1.0, Vec3::ONE));
        kit.face(wood, &transom(1.0, LINING));
        for along in [0.1, 0.42, 0.72] {
            let edge = hull_at(along, 0.88) * LINING;
            kit.block(wood, [-edge.x, 0.27, edge.z - 0.13], [edge.x, 0.31, edge.z + 0.13]);
        }
        for x_m in [-0.35, 0.2].into_iter().filter(|_| level == 0) {
            let oar = [
                (vec3(x_m, 0.34, -1.9), 0.02),
                (vec3(0.7 * x_m, 0.34, 0.7), 0.025),
                (vec3(0.6 * x_m, 0.36, 1.4), 0.06),
            ];
            kit.tube(wood, &oar, 5);
        }
    })
}
