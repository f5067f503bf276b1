//! Buoys and driftwood, with their waterlines at y = 0.

use std::f32::consts::FRAC_PI_2;

use airlight_io::model::Model;
use glam::{Vec3, vec3};

use super::kit::Kit;
use super::random::{Random, heading};
use super::surface::Surface;

/// A channel mark: a float, an open tower and a top mark. They are red, green and yellow in turn.
pub(super) fn buoy(variant: u32) -> Model {
    let color = [vec3(0.62, 0.035, 0.02), vec3(0.02, 0.3, 0.09), vec3(0.75, 0.48, 0.02)][variant as usize % 3];
    let ring = |(y_m, radius_m): (f32, f32)| (Vec3::Y * y_m, radius_m);
    Kit::levels(&[30.0], |kit, level| {
        let (paint, sides) = ((Surface::Paint, color), [18, 6][level]);
        kit.tube((Surface::Paint, vec3(0.03, 0.035, 0.02)), &[(-0.5, 0.01), (-0.4, 0.6), (0.08, 0.7)].map(ring), sides);
        kit.tube(paint, &[(0.08, 0.7), (0.36, 0.7), (0.42, 0.66), (0.5, 0.01)].map(ring), sides);
        kit.tube(paint, &[(1.25, 0.01), (1.26, 0.36), (1.75, 0.25), (1.76, 0.01)].map(ring), sides);
        kit.tube(paint, &[(1.7, 0.03), (2.05, 0.03), (2.06, 0.2), (2.45, 0.01)].map(ring), sides);
        for out in (0..4).map(|leg| heading(FRAC_PI_2 * leg as f32)) {
            kit.tube(paint, &[(0.52 * out + 0.4 * Vec3::Y, 0.035), (0.31 * out + 1.3 * Vec3::Y, 0.035)], sides / 2);
        }
    })
}

/// A bleached limb with the stumps of its branches.
pub(super) fn driftwood(random: Random) -> Model {
    Kit::levels(&[30.0], |kit, level| {
        let mut random = random;
        let (half_m, radius_m, bow) = (random.between(0.9, 1.6), random.between(0.09, 0.15), random.within(0.3));
        let (finish, sides) = ((Surface::Paint, vec3(0.36, 0.31, 0.25) * random.between(0.6, 1.0)), [8, 3][level]);
        let spine = [-1.0_f32, -0.97, -0.6, -0.2, 0.2, 0.6, 0.95, 1.0].map(|along| {
            let girth = if along.abs() == 1.0 { 0.05 } else { 0.8 - 0.25 * along + random.within(0.1) };
            (vec3(bow * along * along + random.within(0.04), 0.02, along * half_m), radius_m * girth)
        });
        kit.tube(finish, &spine, sides);
        for &(root, root_m) in &spine[2..5] {
            let way = vec3(random.within(1.0), random.between(0.3, 0.9), 0.7) * random.between(0.2, 0.5);
            kit.tube(finish, &[(root, 0.6 * root_m), (root + 0.9 * way, 0.25 * root_m), (root + way, 0.003)], sides);
        }
    })
}
