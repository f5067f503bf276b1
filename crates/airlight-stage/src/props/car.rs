//! A van of the 1930s, with its headlights on.

use std::f32::consts::{FRAC_PI_2, PI};

use airlight_io::model::{Light, LightKind, Model};
use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::kit::{Kit, light_at};
use super::random::Random;
use super::surface::Surface;

const HEADLIGHT: Vec3 = vec3(0.52, 0.95, 1.9);
const WHEEL_M: f32 = 0.37;

pub(super) fn van(mut random: Random) -> Model {
    let color = random.pick(&[vec3(0.02, 0.05, 0.035), vec3(0.08, 0.015, 0.015), vec3(0.02, 0.03, 0.06)]);
    let (paint, iron) = ((Surface::Paint, color), (Surface::Iron, Vec3::ONE));
    let mut model = Kit::levels(&[40.0], |kit, level| {
        let (steps, sides) = ([8, 2][level], [14, 4][level]);
        let half_turn = || (0..=steps).map(|step| Vec2::from_angle(PI * step as f32 / steps as f32));
        let vaulted = |half_m: f32, eaves_m: f32| -> Vec<_> {
            let roof = half_turn().map(|way| vec2(way.x * half_m, eaves_m + 0.2 * way.y.abs().sqrt()));
            [vec2(-half_m, 0.45), vec2(half_m, 0.45)].into_iter().chain(roof).collect()
        };
        kit.prism(paint, &vaulted(0.76, 1.8), [-2.0, 0.65]);
        kit.prism(paint, &vaulted(0.33, 1.05), [0.65, 1.9]);
        kit.block((Surface::Glass, Vec3::ONE), [-0.62, 1.32, 0.6], [0.62, 1.76, 0.66]);
        kit.block(iron, [-0.85, 0.4, 2.0], [0.85, 0.48, 2.05]);
        for side in [-1.0, 1.0] {
            let lamp = |(z_m, radius_m): (f32, f32)| (HEADLIGHT * vec3(side, 1.0, 1.0) + Vec3::Z * z_m, radius_m);
            kit.tube(iron, &[(-0.22, 0.01), (-0.14, 0.09), (0.0, 0.12)].map(lamp), sides);
            kit.tube((Surface::Bulb, Vec3::ONE), &[(0.0, 0.11), (0.03, 0.002)].map(lamp), sides);
            for z_m in [-1.25, 1.4] {
                kit.frame =
                    Affine3A::from_translation(vec3(0.74 * side, WHEEL_M, z_m)) * Affine3A::from_rotation_y(FRAC_PI_2);
                let tyre = [(-0.1, 0.01), (-0.08, WHEEL_M), (0.08, WHEEL_M), (0.1, 0.01)];
                kit.tube(
                    (Surface::Cloth, Vec3::splat(0.02)),
                    &tyre.map(|(z_m, radius_m)| (Vec3::Z * z_m, radius_m)),
                    sides,
                );
                kit.prism(
                    paint,
                    &half_turn().map(|way| way * vec2(0.56, 0.48) + 0.04).collect::<Vec<_>>(),
                    [-0.17, 0.17],
                );
            }
            kit.frame = Affine3A::IDENTITY;
        }
    });
    let beam = Light::new(LightKind::Spot { inner_rad: 0.12, outer_rad: 0.5 }, [1.0, 0.9, 0.72], 1500.0);
    let headlight = |side| light_at(beam, 60.0, HEADLIGHT * vec3(side, 1.0, 1.0), vec3(0.0, -0.04, 1.0));
    model.nodes.extend([-1.0, 1.0].map(headlight));
    model
}
