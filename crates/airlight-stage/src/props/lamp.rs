//! Street lamps: a cast-iron one with a four-sided lantern, and a tall one with a shade.

use std::f32::consts::{FRAC_PI_2, PI};

use airlight_io::model::{Light, LightKind, Model};
use glam::{Affine3A, Vec3, vec3};

use super::kit::{Kit, light_at};
use super::surface::Surface;

/// Heights and radii in metres.
const POST: [(f32, f32); 14] = [
    (-0.6, 0.15),
    (0.12, 0.15),
    (0.18, 0.11),
    (0.75, 0.095),
    (0.8, 0.12),
    (0.86, 0.12),
    (0.98, 0.06),
    (2.85, 0.038),
    (2.9, 0.065),
    (2.96, 0.036),
    (3.2, 0.032),
    (3.27, 0.07),
    (3.33, 0.13),
    (3.35, 0.02),
];
/// The heights and half widths of the glass's foot and head.
const GLASS: [(f32, f32); 2] = [(3.35, 0.1), (3.82, 0.2)];
const CANDELA: f32 = 250.0;

pub(super) fn street_lamp() -> Model {
    let iron = (Surface::Iron, Vec3::ONE);
    let mut model = Kit::levels(&[60.0], |kit, level| {
        let rings = POST.iter().step_by([1, 3][level]).map(|&(y, radius)| (Vec3::Y * y, radius));
        kit.tube(iron, &rings.collect::<Vec<_>>(), [10, 4][level]);
        for side in 0..4 {
            kit.frame = Affine3A::from_rotation_y(FRAC_PI_2 * side as f32);
            let corners = |(y, half): (f32, f32)| [vec3(-half, y, half), vec3(half, y, half)];
            let mut band = |finish, low, high| {
                let (low, high) = (corners(low), corners(high));
                kit.face(finish, &[low[0], low[1], high[1], high[0]]);
            };
            band((Surface::Lantern, Vec3::ONE), GLASS[0], GLASS[1]);
            let cap = [GLASS[1], (3.82, 0.25), (3.85, 0.25), (4.0, 0.07), (4.08, 0.06), (4.1, 0.02), (4.24, 0.004)];
            cap.windows(2).for_each(|pair| band(iron, pair[0], pair[1]));
            if level == 0 {
                kit.tube(iron, &GLASS.map(|ring| (corners(ring)[0], 0.013)), 4);
                // The lamplighter's ladder rest.
                if side % 2 == 0 {
                    kit.tube(iron, &[(vec3(0.0, 3.05, 0.0), 0.014), (vec3(0.3, 3.05, 0.0), 0.012)], 5);
                }
            }
        }
    });
    let bulb = Light::new(LightKind::Point, [1.0, 0.62, 0.28], CANDELA);
    model.nodes.push(light_at(bulb, 40.0, Vec3::Y * 3.6, Vec3::NEG_Z));
    model
}

/// Its neck bends toward its front.
pub(super) fn streetlight() -> Model {
    let (iron, neck_m, bend_m) = ((Surface::Iron, Vec3::ONE), 5.6, 0.65);
    let head = vec3(0.0, neck_m - 0.2, 2.0 * bend_m);
    let mut model = Kit::levels(&[60.0], |kit, level| {
        let (sides, steps) = ([10, 4][level], [10, 4][level]);
        let mut spine: Vec<_> = POST[..7].iter().map(|&(y, radius)| (Vec3::Y * y, 1.15 * radius)).collect();
        let arc = |angle: f32| (vec3(0.0, neck_m + bend_m * angle.sin(), bend_m * (1.0 - angle.cos())), 0.035);
        spine.push(arc(0.0));
        kit.tube(iron, &spine, sides);
        kit.tube(iron, &(0..=steps).map(|step| arc(PI * step as f32 / steps as f32)).collect::<Vec<_>>(), sides);
        let about_head = |(y, radius): (f32, f32)| (head + Vec3::Y * y, radius);
        kit.tube(iron, &[(0.0, 0.3), (0.08, 0.2), (0.13, 0.08), (0.24, 0.05)].map(about_head), sides);
        kit.tube((Surface::Bulb, Vec3::ONE), &[(-0.11, 0.005), (-0.07, 0.09), (0.0, 0.13)].map(about_head), sides);
    });
    let beam = Light::new(LightKind::Spot { inner_rad: 0.42, outer_rad: 0.72 }, [1.0, 0.72, 0.4], 6.0 * CANDELA);
    model.nodes.push(light_at(beam, 25.0, head + Vec3::Y * 0.1, Vec3::NEG_Y));
    model
}
