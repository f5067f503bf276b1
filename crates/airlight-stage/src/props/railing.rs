//! One panel of spiked iron railings, on a low wall between stone piers.

use airlight_io::model::Model;
use glam::{Vec3, vec3};

use super::kit::Kit;
use super::surface::Surface;

const HALF_M: f32 = 1.5;
const BARS: usize = 18;

pub(super) fn panel() -> Model {
    let (iron, stone) = ((Surface::Iron, Vec3::ONE), (Surface::Masonry, vec3(0.7, 0.75, 0.65)));
    Kit::levels(&[50.0], |kit, level| {
        kit.block(stone, [-HALF_M, -1.0, -0.13], [HALF_M, 0.3, 0.13]);
        // Half of a pier at each end, which the next panel completes.
        for side in [-1.0, 1.0] {
            kit.block(stone, [side * HALF_M, -1.0, -0.18], [side * (HALF_M - 0.18), 1.7, 0.18]);
            kit.hull((Surface::Rock, stone.1), |at| {
                let half_m = 0.24 - 0.22 * at.y;
                vec3(side * HALF_M + half_m * (at.x - side.max(0.0)), 1.7 + 0.25 * at.y, half_m * (2.0 * at.z - 1.0))
            });
        }
        for y_m in [0.45, 1.3] {
            kit.block(iron, [-HALF_M, y_m, -0.01], [HALF_M, y_m + 0.04, 0.01]);
        }
        for bar in 0..BARS {
            let x_m = (HALF_M - 0.18) * ((2 * bar + 1) as f32 / BARS as f32 - 1.0);
            let top_m = if bar % 2 == 0 { 1.68 } else { 1.55 };
            let rings = [(0.3, 0.014), (top_m - 0.17, 0.014), (top_m - 0.13, 0.034), (top_m, 0.002)];
            let rings = rings[..[4, 2][level]].iter().map(|&(y_m, radius_m)| (vec3(x_m, y_m, 0.0), radius_m));
            kit.tube(iron, &rings.collect::<Vec<_>>(), [6, 3][level]);
        }
    })
}
