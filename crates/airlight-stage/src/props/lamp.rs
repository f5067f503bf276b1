//! A cast-iron street lamp with a four-sided lantern.

use std::f32::consts::FRAC_PI_2;

use airlight_io::model::{Light, LightKind, Model, Node, Transform};
use glam::{Affine3A, Vec3, vec3};

use super::kit::Kit;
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
    let mut bulb = Node::default();
    bulb.transform = Transform::at([0.0, 3.6, 0.0]);
    bulb.light = Some(Light::new(LightKind::Point, [1.0, 0.62, 0.28], CANDELA));
    bulb.light.iter_mut().for_each(|light| light.range_m = Some(40.0));
    model.nodes.push(bulb);
    model
}
