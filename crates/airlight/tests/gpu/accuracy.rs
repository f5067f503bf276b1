//! Radiance and transmittance against the path tracer.

use airlight::{Environment, WorldShape};
use airlight_reference::Sampling;
use glam::{Vec3, Vec4};

use crate::harness::{Picture, Shot, assert_close, clear_day, fog, misty_day, panorama, perspective};

const SKY_LIMIT: f32 = 0.05;
const FOG_LIMIT: f32 = 0.10;

/// The halves are judged apart, so that easy ground cannot hide a wrong sky. Sample counts keep the tracer's noise
/// to about a fifth of the limit.
#[track_caller]
fn assert_like_path_tracing(shot: &Shot, samples: u32, limit: f32) {
    let (found, traced) = (shot.inscatter(), shot.traced_inscatter(Sampling::new(samples)));
    let half = [shot.size[0], shot.size[1] / 2];
    let errors = [0, half[1]].map(|top| found.crop([0, top], half).summed_error(&traced.crop([0, top], half)));
    println!("sun at {}: upper and lower half off by {errors:.3?}", shot.environment.sun.elevation);
    assert!(errors.iter().all(|error| *error <= limit), "upper and lower half off by {errors:?} (limit {limit})");
}

fn sky(environment: &Environment, height: f64) -> Shot {
    Shot::new(environment, panorama(height), [7, 16])
}

fn foggy(extinction: f32, falloff: f32, sun_elevation: f32) -> Environment {
    let mut environment = clear_day(sun_elevation);
    environment.fog = Some(fog(extinction, falloff));
    environment
}

#[test]
fn daytime_sky() {
    for elevation in [70.0, 12.0, 1.0] {
        assert_like_path_tracing(&sky(&clear_day(elevation), 2.0), 3000, SKY_LIMIT);
    }
}

#[test]
fn twilight_sky() {
    assert_like_path_tracing(&sky(&clear_day(-4.0), 2.0), 20_000, SKY_LIMIT);
}

#[test]
fn sky_from_an_airliner() {
    assert_like_path_tracing(&sky(&clear_day(20.0), 11e3), 3000, SKY_LIMIT);
}

#[test]
fn limb_from_orbit() {
    assert_like_path_tracing(
        &Shot::new(&clear_day(15.0), perspective(400e3, 0.0, -20.0, 5.0), [4, 24]),
        3000,
        SKY_LIMIT,
    );
}

#[test]
fn hazy_sky_over_bright_ground() {
    let mut environment = clear_day(25.0);
    environment.sky.aerosol.scattering = [6e-5, 7e-5, 8e-5];
    environment.sky.ground_albedo = [0.8, 0.7, 0.5];
    assert_like_path_tracing(&sky(&environment, 2.0), 4000, SKY_LIMIT);
}

#[test]
fn mist_under_a_low_sun() {
    assert_like_path_tracing(&sky(&misty_day(8.0), 2.0), 3000, FOG_LIMIT);
}

#[test]
fn dense_fog_from_inside_and_above() {
    for height in [2.0, 1000.0] {
        assert_like_path_tracing(&Shot::new(&foggy(0.03, 0.01, 35.0), panorama(height), [5, 10]), 8000, FOG_LIMIT);
    }
}

#[test]
fn coloured_fog_with_a_raised_base() {
    let mut environment = foggy(0.004, 0.008, 20.0);
    let fog = environment.fog.as_mut().unwrap();
    (fog.base, fog.albedo, fog.g) = (150.0, [0.95, 0.8, 0.55], 0.3);
    assert_like_path_tracing(&Shot::new(&environment, panorama(120.0), [5, 10]), 4000, FOG_LIMIT);
}

#[test]
fn light_in_front_of_surfaces_at_every_distance() {
    for (environment, height, limit) in [(clear_day(25.0), 800.0, SKY_LIMIT), (misty_day(15.0), 30.0, FOG_LIMIT)] {
        for distance in [50.0, 1500.0, 40e3] {
            let shot =
                Shot::new(&environment, perspective(height, 70.0, 10.0, 20.0), [2, 4]).with_depth(|_, _| distance);
            assert_like_path_tracing(&shot, 20_000, limit);
        }
    }
}

#[test]
fn without_multiple_scattering_the_sky_is_nishitas() {
    for elevation in [45.0, 6.0] {
        let mut environment = clear_day(elevation);
        // The ground is still lit by the sky, as a host's surfaces are, so it is left out of the comparison.
        (environment.sky.multiple_scattering, environment.sky.ground_albedo) = (false, [0.0; 3]);
        // The corners of the second view are a degree from the sun.
        let near_sun = Shot::new(&environment, perspective(2.0, 40.0, elevation.into(), 2.83), [2, 2]);
        for (shot, what) in [(sky(&environment, 2.0), "whole sky"), (near_sun, "beside the sun")] {
            shot.render().assert_matches(&shot.traced_inscatter(Sampling::single_scattering()), 0.02, what);
        }
    }
}

#[track_caller]
fn assert_transmittance(shot: &Shot, tolerance: f32) {
    let expected = shot.traced_transmittance();
    for (x, y, found) in shot.transmittance().colors() {
        let (expected, distance) = (expected.rgb(x, y), shot.depth.at(x, y).x);
        assert!(
            found.abs_diff_eq(expected, tolerance),
            "{found} for {expected}, {distance} m along {:?}",
            shot.ray(x, y)
        );
    }
}

#[test]
fn flat_fog_has_exact_transmittance() {
    for falloff in [0.0, 0.02] {
        let mut environment = foggy(0.003, falloff, 30.0);
        environment.sky.enabled = false;
        // The middle row is exactly level.
        for fov in [90.0, 0.1] {
            let shot = Shot::new(&environment, perspective(40.0, 0.0, 0.0, fov), [12, 9]);
            assert_transmittance(&shot.with_depth(|x, _| 2f32.powi(x as i32)), 1e-4);
        }
    }
}

#[test]
fn air_and_fog_follow_the_planet() {
    // Level rays climb out of the fog as the ground falls away, and the steepest from 600 m dip into it and out again.
    for environment in [clear_day(30.0), foggy(5e-5, 0.005, 30.0)] {
        for (height, pitch) in [(2.0, 0.3), (600.0, -0.4), (9000.0, 10.0)] {
            let shot = Shot::new(&environment, perspective(height, 0.0, pitch, 0.6), [8, 7]);
            assert_transmittance(&shot.with_depth(|x, _| 1200.0 * 2f32.powi(x as i32)), 0.003);
        }
    }
}

#[test]
fn fog_lies_level_in_a_flat_world() {
    let [foggy, clear] = [foggy(5e-5, 0.005, 30.0), clear_day(30.0)].map(|mut environment| {
        environment.space.shape = WorldShape::Flat;
        Shot::new(&environment, perspective(100.0, 0.0, 0.0, 1.0), [1, 1])
            .with_depth(|_, _| 40e3)
            .transmittance()
            .mean()
    });
    let depth = 5e-5 * (-0.005f32 * 100.0).exp() * 40e3;
    assert_close(foggy / clear, Vec3::splat((-depth).exp()), 0.002, "40 km along a level ray");
}

#[test]
fn uniform_fog_has_no_step_out_to_100_km() {
    let environment = foggy(2e-5, 0.0, 50.0);
    let shot = Shot::new(&environment, perspective(2.0, 100.0, 1.0, 0.01), [1024, 1])
        .with_depth(|x, _| 1e5f32.powf(x as f32 / 1023.0));
    for picture in [shot.inscatter(), shot.transmittance()] {
        // Distance grows by 1% a pixel, so a step is what the two neighbours do not foretell.
        let foretold = Picture::from_fn([1022, 1], |x, _| Vec4::lerp(picture.at(x, 0), picture.at(x + 2, 0), 0.5));
        for (x, _, foretold) in foretold.colors() {
            assert!(foretold.cmpgt(Vec3::ZERO).all());
            assert_close(picture.rgb(x + 1, 0), foretold, 0.0025, &format!("at {} m", shot.depth.at(x + 1, 0).x));
        }
    }
}
