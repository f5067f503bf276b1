use crate::{painted, seeded};
use airlight_surface::{Displacement, DisplacementSettings, Error, Green, Map, normal_map};
use glam::{Vec2, Vec3};
use proptest::prelude::*;
use std::f32::consts::TAU;

fn bake(codes: &Map<[f32; 3]>, tiling: bool) -> Result<Displacement, Error> {
    let mut settings = DisplacementSettings::default();
    settings.tiling = tiling;
    Displacement::from_normals(codes, &settings)
}

/// The exact normals of `height`, rounded to `steps`.
fn normals(size: [usize; 2], green: Green, steps: f32, height: impl Fn(Vec2) -> f32) -> Map<[f32; 3]> {
    painted(size, |at| {
        let fall = |step: Vec2| 5.0 * (height(at - 0.1 * step) - height(at + 0.1 * step));
        let normal =
            Vec3::new(fall(Vec2::X), fall(if green == Green::Up { -Vec2::Y } else { Vec2::Y }), 1.0).normalize();
        (((0.5 + 0.5 * normal) * steps).round() / steps).into()
    })
}

/// As a share of the truth's range, once the means are removed.
fn error(found: &Map<f32>, truth: &Map<f32>) -> f32 {
    let misses: Vec<f32> = found.texels().iter().zip(truth.texels()).map(|(a, b)| a - b).collect();
    let mean = misses.iter().sum::<f32>() / misses.len() as f32;
    let range =
        truth.texels().iter().fold(f32::MIN, |a, b| b.max(a)) - truth.texels().iter().fold(f32::MAX, |a, b| b.min(a));
    (misses.iter().map(|miss| (miss - mean).powi(2)).sum::<f32>() / misses.len() as f32).sqrt() / range
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_known_surface_comes_back_at_any_size_depth_and_green(
        size in prop::array::uniform2(64usize..150), waves in prop::array::uniform4((1i8..5, -4i8..5, 0f32..TAU)),
        tiling: bool, is_down: bool, is_deep: bool,
    ) {
        let (extent, green) = (Vec2::from(size.map(|side| side as f32)), if is_down { Green::Down } else { Green::Up });
        let wave = |at: Vec2, (across, down, phase): (i8, i8, f32)| {
            let rate = TAU * Vec2::new(across.into(), f32::from(down | 1)) * if tiling { 1.0 } else { 0.83 } / extent;
            0.3 / rate.length() * (rate.dot(at) + phase).sin()
        };
        let height = |at: Vec2| waves.iter().map(|&own| wave(at, own)).sum::<f32>() + if tiling { 0.0 } else { 0.1 * at.x };
        let baked = bake(&normals(size, green, if is_deep { 65535.0 } else { 255.0 }, height), tiling).unwrap();
        prop_assert_eq!(baked.green, green);
        prop_assert!(error(&baked.heights, &painted(size, height)) < 0.02);
    }
}

#[test]
fn flat_stays_flat() {
    for (size, code) in [([300, 200], 128.0), ([1, 1], 127.0), ([7, 1], 128.0)] {
        for tiling in [false, true] {
            let baked = bake(&painted(size, |_| [code / 255.0, code / 255.0, 1.0]), tiling).unwrap();
            assert!(baked.heights.texels().iter().all(|height| height.abs() < 1e-4));
        }
    }
}

#[test]
fn heights_of_a_map_that_tiles_move_round_with_it() {
    let bumps = |shift: Vec2| {
        painted([48, 40], move |at| {
            3.0 * (-((at + shift) % Vec2::new(48.0, 40.0)).distance_squared(Vec2::splat(20.0)) / 30.0).exp()
        })
    };
    for shift in [Vec2::ZERO, Vec2::new(20.0, 21.0)] {
        assert!(error(&bake(&normal_map(&bumps(shift), true), true).unwrap().heights, &bumps(shift)) < 0.01);
    }
}

#[test]
fn other_ways_of_storing_normals_give_the_same_heights() {
    let codes = normals([64; 2], Green::Up, 65535.0, |at| 4.0 * (TAU * (at.x + at.y) / 64.0).sin());
    let usual = bake(&codes, true).unwrap().heights;
    for other in [codes.map(|code| code.map(|code| 2.0 * code - 1.0)), codes.map(|&[x, y, _]| [x, y, 0.0])] {
        assert!(error(&bake(&other, true).unwrap().heights, &usual) < 1e-3);
    }
}

#[test]
fn other_pictures_are_named_for_what_they_are() {
    let refusal = |texel: &dyn Fn(Vec2) -> [f32; 3]| bake(&painted([32; 2], texel), false).unwrap_err().to_string();
    let on_sphere = |at: Vec2| (0.5 + 0.5 * (at / 16.0 - 1.0).extend((0.7 * at.x).sin()).normalize()).into();
    for (found, reason) in [
        (refusal(&|at| [at.x / 32.0; 3]), "grey"),
        (refusal(&|at| [0.5, 0.3 + at.x / 200.0, 0.25]), "colour picture"),
        (refusal(&on_sphere), "object space"),
        (refusal(&|_| [0.735, 0.735, 1.0]), "gamma"),
        (refusal(&|_| [0.5, f32::NAN, 1.0]), "NaN"),
    ] {
        assert!(found.contains("not a normal map") && found.contains(reason), "{found}");
    }
}
