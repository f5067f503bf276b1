//! Headstones, crosses, obelisks and chest tombs.

use std::f32::consts::{PI, TAU};

use airlight_io::model::Model;
use glam::{Vec2, Vec3, vec2, vec3};

use super::kit::{Finish, Kit};
use super::random::Random;
use super::surface::Surface;
use crate::terrain::grid::smoothstep;

pub(super) fn grave(variant: u32, mut random: Random) -> Model {
    let stone = (Surface::Rock, Vec3::ONE.lerp(vec3(0.7, 0.8, 0.6), random.between(0.0, 1.0)));
    let (half_m, height_m) = (random.between(0.28, 0.4), random.between(0.85, 1.25));
    Kit::levels(&[12.0], |kit, level| {
        kit.weathering = Box::new(|at| 0.55 + 0.45 * smoothstep(0.0, 0.7, at.y));
        match (level, variant % 7) {
            (1, _) => kit.block(stone, [-half_m, -0.3, -0.1], [half_m, height_m, 0.1]),
            (_, 0 | 4) => cross(kit, stone, 1.6 * height_m, variant.is_multiple_of(7)),
            (_, 3) if variant == 3 => obelisk(kit, stone, 2.4 * height_m),
            (_, 3) => chest(kit, stone),
            (_, shape) => headstone(kit, stone, vec2(half_m, height_m), shape),
        }
    })
}

/// Steps that narrow toward `half_m`. Gives the height of the last.
fn plinth(kit: &mut Kit, stone: Finish, half_m: Vec2, steps: usize) -> f32 {
    for step in 0..steps {
        let Vec2 { x, y: z } = half_m + 0.09 * (steps - step) as f32;
        kit.block(stone, [-x, -0.4, -z], [x, 0.17 * (step + 1) as f32, z]);
    }
    0.17 * steps as f32
}

fn headstone(kit: &mut Kit, stone: Finish, Vec2 { x: half_m, y: height_m }: Vec2, shape: u32) {
    plinth(kit, stone, vec2(half_m - 0.03, 0.05), 1);
    let has_shoulders = shape == 5;
    let head_m = half_m * if has_shoulders { 0.65 } else { 1.0 };
    let arch = (0..=12).map(|step| {
        let Vec2 { x, y } = Vec2::from_angle(PI * step as f32 / 12.0);
        let rise = match shape {
            2 => 0.9 * (4.0 - (1.0 + x.abs()).powi(2)).max(0.0).sqrt(),
            6 => 0.4 * y,
            _ => y,
        };
        vec2(x * head_m, height_m - half_m + rise * head_m)
    });
    let outline: Vec<_> = [vec2(-head_m, 0.0), vec2(head_m, 0.0)].into_iter().chain(arch).collect();
    kit.prism(stone, &outline, [-0.06, 0.06]);
    if has_shoulders {
        kit.block(stone, [-half_m, 0.0, -0.05], [half_m, height_m - half_m, 0.05]);
    }
}

fn cross(kit: &mut Kit, stone: Finish, height_m: f32, has_ring: bool) {
    plinth(kit, stone, Vec2::splat(0.1), 3);
    let (arm_m, crossing_m) = (0.22 * height_m, 0.78 * height_m);
    kit.block(stone, [-0.075, 0.0, -0.06], [0.075, height_m, 0.06]);
    kit.block(stone, [-arm_m, crossing_m - 0.075, -0.055], [arm_m, crossing_m + 0.075, 0.055]);
    for piece in (0..16).filter(|_| has_ring) {
        kit.hull(stone, |at| {
            let out = Vec2::from_angle(TAU * (piece as f32 + at.y) / 16.0) * arm_m * (0.58 + 0.18 * at.x);
            vec3(out.x, crossing_m + out.y, 0.07 * (at.z - 0.5))
        });
    }
}

fn obelisk(kit: &mut Kit, stone: Finish, height_m: f32) {
    let foot_m = plinth(kit, stone, Vec2::splat(0.25), 2);
    let rings = [(foot_m, 0.27), (0.9, 0.27), (0.94, 0.33), (1.02, 0.2), (height_m - 0.25, 0.12), (height_m, 0.005)];
    for pair in rings.windows(2) {
        kit.hull(stone, |at| {
            let (y_m, half_m) = pair[at.y as usize];
            ((2.0 * at - 1.0) * half_m).with_y(y_m)
        });
    }
}

fn chest(kit: &mut Kit, stone: Finish) {
    plinth(kit, stone, vec2(0.4, 0.85), 1);
    kit.block(stone, [-0.4, 0.0, -0.85], [0.4, 0.68, 0.85]);
    let lid = [vec2(-0.5, 0.68), vec2(0.5, 0.68), vec2(0.5, 0.76), vec2(0.0, 0.9), vec2(-0.5, 0.76)];
    kit.prism(stone, &lid, [-0.95, 0.95]);
}
