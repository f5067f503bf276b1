//! Where the land is.

use std::cell::RefCell;

use airlight::{Camera, Environment, Projection, UpAxis};
use airlight_io::TerrainSettings;
use airlight_stage::Terrain;
use glam::{Mat3, Vec3};
use proptest::proptest;

use crate::rig::*;

/// Different at every sample, and not symmetric.
fn rough_m(column: usize, row: usize) -> f32 {
    ((column * 7919 + row * row * 31 + column * row) % 97) as f32
}

#[test]
fn every_sample_is_at_its_value_with_row_zero_to_the_north() {
    let terrain = bare_land([41, 23], [30.0, 20.0], rough_m);
    let mut stage = stage_with(Some(&terrain));
    // Three pixels to a sample, of which the middle one is exactly over it.
    let camera = camera(500.0 * Vec3::Y, 0.0, -90.0, orthographic([41.0 * 30.0, 23.0 * 20.0]));
    let depths = depths(&mut stage, &vacuum(), &camera, [41 * 3, 23 * 3]);
    for (column, row) in (1..22).flat_map(|row| (1..40).map(move |column| (column, row))) {
        let height_m = 500.0 - depths[(3 * row + 1) * 41 * 3 + 3 * column + 1];
        assert!((height_m - rough_m(column, row)).abs() < 0.2, "{height_m} m at column {column}, row {row}");
        let on_cpu_m = terrain.height_m(30.0 * (column as f64 - 20.0), 20.0 * (row as f64 - 11.0));
        assert_eq!(on_cpu_m, Some(rough_m(column, row)));
    }
    assert_eq!(depths[0], BACKGROUND_M, "the land ends at its outermost samples");
    assert_eq!(terrain.height_m(601.0, 0.0), None);
}

#[test]
fn levels_of_detail_leave_no_cracks() {
    // A single sheet seen from above, so that any crack shows the background.
    let stage = RefCell::new(stage_with(Some(&bare_land([1500, 1300], [10.0, 10.0], |x, z| 0.05 * rough_m(x, z)))));
    proptest!(seeded(10), |(east in -900f32..900.0, south in -900f32..900.0, azimuth in 0f32..360.0)| {
        let camera = camera(Vec3::new(east, 1300.0, south), azimuth, -56.0, perspective(70.0));
        let depths = depths(&mut stage.borrow_mut(), &vacuum(), &camera, [192, 192]);
        assert_eq!(depths.iter().filter(|&&depth| depth == BACKGROUND_M).count(), 0);
    });
}

#[test]
fn a_panorama_sees_a_slope_in_every_direction() {
    let rise = Vec3::new(0.2, 0.0, -0.1);
    let terrain =
        bare_land([201, 201], [50.0, 50.0], |x, z| 50.0 * rise.dot(Vec3::new(x as f32 - 100.0, 0.0, z as f32 - 100.0)));
    let camera = camera(100.0 * Vec3::Y, 30.0, 0.0, Projection::Equirectangular);
    let depths = depths(&mut stage_with(Some(&terrain)), &vacuum(), &camera, [256, 128]);
    for (index, &depth_m) in depths.iter().enumerate() {
        let azimuth = (30.0 + 360.0 * ((index % 256) as f32 + 0.5) / 256.0 - 180.0).to_radians();
        let elevation = (90.0 - 180.0 * ((index / 256) as f32 + 0.5) / 128.0).to_radians();
        let ray = Vec3::new(azimuth.sin() * elevation.cos(), elevation.sin(), -azimuth.cos() * elevation.cos());
        let descent = rise.dot(ray) - ray.y;
        if descent > 0.3 {
            assert!((depth_m * descent / 100.0 - 1.0).abs() < 0.05, "{depth_m} m along {ray}");
        } else if descent < -0.03 {
            assert_eq!(depth_m, BACKGROUND_M, "along {ray}");
        }
    }
}

#[test]
fn a_shifted_z_up_world_in_centimetres_sees_the_same_land() {
    let mut stage = stage_with(Some(&bare_land([64, 64], [100.0, 100.0], rough_m)));
    let y_up = camera(Vec3::new(200.0, 900.0, -300.0), 70.0, -60.0, perspective(40.0));
    let expected = depths(&mut stage, &vacuum(), &y_up, [32, 32]);

    let mut environment = vacuum();
    (environment.space.up, environment.space.metres_per_unit) = (UpAxis::Z, 0.01);
    environment.space.origin = [1e9, 0.0, 0.0];
    let rotation = Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y) * Mat3::from_cols_array_2d(&y_up.world_from_view);
    let z_up = Camera::new([1e9 + 2e4, 3e4, 9e4], rotation.to_cols_array_2d(), perspective(40.0));
    for (depth_m, expected_m) in depths(&mut stage, &environment, &z_up, [32, 32]).iter().zip(expected) {
        assert!(expected_m < 2000.0 && (depth_m - expected_m).abs() < 0.5, "{depth_m} m, not {expected_m}");
    }
}

#[test]
fn procedural_mountains_have_a_valley_at_the_origin_and_no_edge() {
    let settings = TerrainSettings::default();
    let terrain = Terrain::procedural(&settings).unwrap();
    assert!(terrain.height_m(0.0, 0.0).unwrap() < 1.0);
    assert_eq!(
        terrain.height_m(5000.0, -2500.0),
        terrain.height_m(5000.0 - settings.size, 2.0 * settings.size - 2500.0)
    );

    let mut stage = stage_with(Some(&terrain));
    let camera = camera(Vec3::new(9000.0, 3000.0, -31_000.0), 0.0, 0.0, Projection::Equirectangular);
    let depths = depths(&mut stage, &Environment::default(), &camera, [512, 256]);
    // From 3 km up the planet's horizon dips by 1.8 degrees, which is less than three rows.
    assert!(depths[131 * 512..].iter().all(|&depth_m| depth_m < BACKGROUND_M));
    assert!(depths[..128 * 512].iter().all(|&depth_m| depth_m == BACKGROUND_M));
    assert!(depths.iter().any(|depth_m| (50e3..BACKGROUND_M).contains(depth_m)));
}
