//! Volumes and placed clouds: their light, their transmittance, and how they add.

use std::sync::Arc;

use airlight::wgpu30::View;
use airlight::{Cloud, CloudPart, Environment, Stars, Volume, VolumeShape};
use airlight_reference::{Scene, Shape, direction};
use glam::DVec3;

use crate::harness::{
    GPU, Picture, Shot, assert_at_most, assert_clouds_like_path_tracing, baked_box, clear_day, ellipsoid, perspective,
    puff, scene, traced_volume, vacuum,
};

const CENTER: [f64; 3] = [0.0, 1500.0, -3000.0];
const SIZE: [f64; 3] = [1000.0, 600.0, 800.0];

/// From the ground, with the sun to the right.
fn portrait(mut environment: Environment, volumes: &[Volume]) -> Shot {
    (environment.sun.azimuth, environment.volumes) = (110.0, volumes.into());
    Shot::new(&environment, perspective(2.0, 0.0, 26.5, 15.0), [12, 12]).with_sharp_clouds()
}

#[track_caller]
fn assert_volume_is_like_path_tracing(environment: Environment, volume: Volume, what: &str) {
    let shot = portrait(environment, &[volume]);
    assert_clouds_like_path_tracing(shot.clone(), scene(&shot.environment), what);
}

#[test]
fn a_thin_volume_is_like_path_tracing() {
    assert_volume_is_like_path_tracing(vacuum(35.0), ellipsoid(CENTER, SIZE, 0.004), "thin volume");
}

#[test]
fn a_thick_volume_is_like_path_tracing() {
    assert_volume_is_like_path_tracing(vacuum(35.0), ellipsoid(CENTER, SIZE, 0.04), "thick volume");
}

#[test]
fn coloured_smoke_with_two_lobes_is_like_path_tracing() {
    let mut smoke = ellipsoid(CENTER, [600.0, 400.0, 500.0], 0.012);
    (smoke.shape, smoke.yaw, smoke.albedo) = (VolumeShape::Box, 30.0, [0.95, 0.7, 0.4]);
    (smoke.g, smoke.back_weight) = (0.6, 0.2);
    assert_volume_is_like_path_tracing(vacuum(35.0), smoke, "coloured smoke");
}

#[test]
fn a_grid_is_like_path_tracing() {
    let (mut volume, (grid, copy)) = (ellipsoid(CENTER, [1100.0, 900.0, 800.0], 0.05), puff());
    (volume.shape, volume.yaw, volume.grid) = (VolumeShape::Box, 20.0, Some(grid));
    let traced = airlight_reference::Volume { shape: Shape::Grid(Arc::new(copy)), ..traced_volume(&volume) };
    let shot = portrait(vacuum(35.0), &[volume]);
    assert_clouds_like_path_tracing(shot.clone(), Scene { volumes: vec![traced], ..scene(&shot.environment) }, "grid");
}

#[test]
fn a_placed_cloud_is_like_path_tracing() {
    let (mut cloud, mut base, mut tower) = (Cloud::default(), CloudPart::default(), CloudPart::default());
    (base.center, base.size) = ([0.0, -120.0, 0.0], [800.0, 350.0, 600.0]);
    (tower.center, tower.size) = ([100.0, 100.0, 0.0], [400.0, 500.0, 400.0]);
    (cloud.position, cloud.parts) = (CENTER, vec![base, tower]);
    let mut shot = portrait(vacuum(35.0), &[]);
    shot.environment.clouds.push(cloud);
    let volumes = vec![baked_box(&shot.environment, CENTER.into(), DVec3::new(1200.0, 1000.0, 1000.0), 12.5)];
    assert_clouds_like_path_tracing(shot.clone(), Scene { volumes, ..scene(&shot.environment) }, "placed cloud");
}

/// A turned, stretched box that overlaps an ellipsoid, about the origin.
fn overlapping_pair() -> Environment {
    let (mut environment, mut slab) = (vacuum(35.0), ellipsoid([0.0; 3], [90.0, 12.0, 40.0], 0.03));
    (slab.shape, slab.yaw) = (VolumeShape::Box, 25.0);
    environment.volumes = vec![slab, ellipsoid([20.0, 10.0, -5.0], [30.0, 70.0, 50.0], 0.02)];
    environment
}

/// The worst error of transmittance among cameras all round, from inside the volumes to 10 km away.
fn worst_transmittance(surface_m: impl Fn(f32) -> f32) -> f32 {
    let (environment, mut view) = (overlapping_pair(), View::new(&GPU.renderer));
    let errors = (0..60).map(|index| {
        let step = f64::from(index);
        let (azimuth, pitch, distance_m) = (137.5 * step, 85.0 * (2.3 * step).sin(), 1.17f64.powf(step));
        let mut camera =
            perspective(0.0, azimuth, pitch, (2.0 * (40.0 / distance_m).atan().to_degrees()).min(120.0) as f32);
        camera.position = (direction(azimuth, pitch) * -distance_m).into();
        let mut shot = Shot::new(&environment, camera, [7, 7]).with_sharp_clouds().in_flight();
        shot = shot.with_depth(|_, _| surface_m(distance_m as f32));
        shot.output = airlight::Output::Transmittance;
        shot.render_in(&mut view).worst_difference(&shot.traced_transmittance())
    });
    errors.max_by(f32::total_cmp).unwrap()
}

#[test]
fn uniform_volumes_have_the_closed_form_transmittance_from_anywhere() {
    assert_at_most(worst_transmittance(|distance_m| distance_m + 200.0), 0.005, "transmittance through volumes");
}

#[test]
fn a_surface_inside_a_volume_is_dimmed_by_the_part_before_it() {
    assert_at_most(worst_transmittance(|distance_m| distance_m + 3.0), 0.01, "transmittance into volumes");
}

/// No sun, and the night's even glow all round.
#[track_caller]
fn assert_invisible_in_even_light(mut environment: Environment, what: &str) {
    let mut stars = Stars::default();
    (stars.brightness, stars.glow) = (0.0, 1e6);
    (environment.sun.irradiance, environment.stars) = ([0.0; 3], Some(stars));
    let exposure = environment.pre_exposure([0.0, 2.0, 0.0]);
    let picture = |volumes: &[Volume]| {
        let mut shot = portrait(environment.clone(), volumes);
        shot.camera.pre_exposure = exposure;
        shot.settled()
    };
    let empty = picture(&[]);
    let errors = [0.001, 0.006, 0.05].map(|extinction| {
        picture(&[ellipsoid(CENTER, SIZE, extinction)]).worst_difference(&empty) / empty.mean().max_element()
    });
    assert_at_most(errors.into_iter().fold(0.0, f32::max), 0.01, &format!("{what}, thin to thick {errors:.3?}"));
}

#[test]
fn a_white_volume_is_invisible_in_evenly_lit_space() {
    assert_invisible_in_even_light(vacuum(35.0), "furnace in space");
}

#[test]
fn a_white_volume_is_invisible_between_an_even_sky_and_white_ground() {
    let mut environment = clear_day(35.0);
    let sky = &mut environment.sky;
    [sky.rayleigh.scattering, sky.aerosol.scattering, sky.aerosol.absorption, sky.ozone.absorption] = [[0.0; 3]; 4];
    sky.ground_albedo = [1.0; 3];
    assert_invisible_in_even_light(environment, "furnace over ground");
}

#[test]
fn two_overlapping_volumes_equal_their_sum_in_either_order() {
    let tinted = |extinction, albedo| {
        let mut volume = ellipsoid(CENTER, SIZE, extinction);
        volume.albedo = albedo;
        volume
    };
    let (thin, thick) = (tinted(0.003, [1.0, 0.6, 0.8]), tinted(0.009, [0.8, 1.0, 0.9]));
    let picture = |volumes: &[Volume]| -> Picture { portrait(vacuum(35.0), volumes).settled() };
    let sum = picture(&[tinted(0.012, [0.85, 0.9, 0.875])]);
    let [forward, backward] = [[thin.clone(), thick.clone()], [thick, thin]].map(|pair| picture(&pair));
    assert_at_most(backward.summed_error(&forward), 0.001, "volumes in the other order");
    assert_at_most(forward.summed_error(&sum), 0.01, "two volumes against their sum");
}
