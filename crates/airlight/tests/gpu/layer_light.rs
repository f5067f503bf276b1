//! The light in cloud layers against the path tracer.

use std::sync::LazyLock;

use airlight::{CloudKind, Environment};
use airlight_reference::{Scene, Volume};
use glam::DVec3;

use crate::harness::{
    Shot, assert_clouds_like_path_tracing, baked_box, baked_deck, clear_day, island, perspective, scene, vacuum,
    with_layer,
};

#[track_caller]
fn assert_stratus_is_like_path_tracing(air: Environment, height: f64, pitch: f64, what: &str) {
    let environment = with_layer(air, CloudKind::Stratus, 1.0);
    let layers = vec![baked_deck(&environment, [500.0, 900.0], 4000.0, [80, 32, 80])];
    let shot = Shot::new(&environment, perspective(height, 0.0, pitch, 50.0), [9, 9]);
    assert_clouds_like_path_tracing(shot, Scene { layers, ..scene(&environment) }, what);
}

#[test]
fn stratus_from_below() {
    assert_stratus_is_like_path_tracing(vacuum(40.0), 2.0, 55.0, "stratus from below");
}

#[test]
fn stratus_from_above() {
    assert_stratus_is_like_path_tracing(vacuum(40.0), 1400.0, -55.0, "stratus from above");
}

#[test]
fn stratus_from_below_with_sky_and_ground() {
    assert_stratus_is_like_path_tracing(clear_day(40.0), 2.0, 55.0, "stratus under the sky");
}

/// A few heaps and nothing else, seen from the ground 8 km to the south.
#[track_caller]
fn assert_cumulus_is_like_path_tracing(sun_azimuth: f32, what: &str) {
    static HEAPS: LazyLock<(Environment, Volume)> = LazyLock::new(|| {
        let mut environment = with_layer(vacuum(35.0), CloudKind::Cumulus, 0.6);
        environment.cloud_layers[0].weather_map = Some(island(5000.0, 5));
        let baked = baked_box(&environment, DVec3::Y * 2200.0, DVec3::new(4700.0, 2000.0, 4700.0), 26.0);
        (environment, baked)
    });
    let (mut environment, baked) = HEAPS.clone();
    environment.sun.azimuth = sun_azimuth;
    // Baking moves edges by some metres, so a single ray may graze a bright rim in only one of the two. Many even out.
    let mut shot = Shot::new(&environment, perspective(2.0, 0.0, 15.0, 20.0), [50, 50]);
    shot.camera.position[2] = 8000.0;
    assert_clouds_like_path_tracing(shot, Scene { volumes: vec![baked], ..scene(&environment) }, what);
}

#[test]
fn cumulus_with_the_sun_behind_the_camera() {
    assert_cumulus_is_like_path_tracing(200.0, "cumulus lit from the front");
}

#[test]
fn cumulus_with_the_sun_to_the_side() {
    assert_cumulus_is_like_path_tracing(100.0, "cumulus lit from the side");
}

#[test]
fn cumulus_with_the_sun_ahead() {
    assert_cumulus_is_like_path_tracing(15.0, "cumulus lit from behind");
}
