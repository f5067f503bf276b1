//! A person in a hooded cloak, which hangs in folds to the ground.

use std::f32::consts::{PI, TAU};

use airlight_io::model::{Light, LightKind, Model};
use glam::{Vec2, Vec3, Vec4, vec3, vec4};

use super::kit::{Kit, light_at};
use super::random::Random;
use super::surface::Surface;
use crate::terrain::grid::smoothstep;

/// From hem to the hood's tip, in metres: height, half the width, half the depth, and how far forward the middle is.
const SECTIONS: [Vec4; 15] = [
    vec4(-0.05, 0.41, 0.42, -0.1),
    vec4(0.15, 0.35, 0.33, -0.05),
    vec4(0.5, 0.31, 0.26, -0.02),
    vec4(0.85, 0.29, 0.22, 0.0),
    vec4(1.1, 0.305, 0.21, 0.01),
    vec4(1.3, 0.275, 0.18, 0.0),
    vec4(1.42, 0.25, 0.155, 0.0),
    vec4(1.48, 0.19, 0.14, 0.01),
    vec4(1.53, 0.125, 0.135, 0.02),
    vec4(1.58, 0.128, 0.15, 0.035),
    vec4(1.66, 0.13, 0.16, 0.05),
    vec4(1.74, 0.11, 0.155, 0.055),
    vec4(1.8, 0.075, 0.12, 0.045),
    vec4(1.84, 0.035, 0.06, 0.02),
    vec4(1.86, 0.002, 0.004, 0.0),
];
const LANTERN: Vec3 = vec3(0.46, 0.92, 0.42);

/// The first of four variants carries a lantern, and the third a staff.
pub(super) fn figure(variant: u32, mut random: Random) -> Model {
    let dye = random.pick(&[vec3(0.03, 0.028, 0.028), vec3(0.045, 0.032, 0.024), vec3(0.025, 0.03, 0.038)]);
    let (cloth, phase, stoop) = ((Surface::Cloth, dye), random.angle(), random.between(0.0, 0.06));
    let cloak = |at: Vec2| {
        let place = at.y * (SECTIONS.len() - 1) as f32;
        let below = (place as usize).min(SECTIONS.len() - 2);
        let [y_m, wide_m, deep_m, ahead_m] = SECTIONS[below].lerp(SECTIONS[below + 1], place - below as f32).into();
        let angle = TAU * at.x - PI;
        let folds = (9.0 * angle + phase + 1.5 * (2.0 * angle + y_m).sin()).sin() * smoothstep(-0.2, 1.3, 1.45 - y_m);
        let face = smoothstep(0.0, 0.5, 1.0 - Vec2::new(angle / 0.8, (y_m - 1.64) / 0.13).length());
        let out = 1.0 + 0.11 * folds - 0.8 * face;
        vec3(angle.sin() * wide_m * out, y_m, angle.cos() * deep_m * out + ahead_m + stoop * y_m * y_m)
    };
    let mut model = Kit::levels(&[40.0], |kit, level| {
        // No light reaches the face.
        kit.weathering = Box::new(move |at| smoothstep(0.1, 0.13, at.distance(vec3(0.0, 1.64, 0.07 + 2.7 * stoop))));
        kit.skin(cloth, [[54, 28], [8, 14]][level], cloak);
        let (sides, hand) = ([8, 4][level], LANTERN + Vec3::Y * 0.27);
        if variant.is_multiple_of(2) {
            let arm =
                [(vec3(0.17, 1.4, 0.07), 0.07), (vec3(0.33, 1.15, 0.17), 0.1), (hand - 0.03, 0.085), (hand, 0.02)];
            kit.tube(cloth, &arm, sides);
        }
        let about_lantern = |(y_m, radius_m): (f32, f32)| (LANTERN + Vec3::Y * y_m, radius_m);
        let iron = (Surface::Iron, Vec3::ONE);
        match variant % 4 {
            0 => {
                kit.tube((Surface::Lantern, Vec3::ONE), &[(-0.08, 0.05), (0.07, 0.062)].map(about_lantern), 6);
                kit.tube(iron, &[(0.07, 0.08), (0.14, 0.012), (0.27, 0.006)].map(about_lantern), 6);
                kit.tube(iron, &[(-0.11, 0.002), (-0.1, 0.06), (-0.08, 0.06)].map(about_lantern), 6);
            }
            2 => kit.tube((Surface::Bark, Vec3::ONE), &[(-1.0, 0.016), (1.05, 0.022)].map(about_lantern), sides),
            _ => {}
        }
    });
    let flame = Light::new(LightKind::Point, [1.0, 0.55, 0.2], 4.0);
    model.nodes.extend(variant.is_multiple_of(4).then(|| light_at(flame, 25.0, LANTERN, Vec3::NEG_Z)));
    model
}
