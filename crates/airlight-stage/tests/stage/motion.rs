//! Motion vectors, and temporal anti-aliasing.

use airlight::Projection;
use airlight_io::model::{Material, Model};
use airlight_stage::Output;
use glam::{Vec2, Vec3, vec3};

use crate::rig::*;
use crate::sets::*;

const SIDE: u32 = 32;

#[test]
fn motion_vectors_follow_the_camera() {
    let (scene, mut stage) = (scene("", [white(vec![wall(8.0, 4.0)])]), shared_stage());
    set(&mut stage, &scene, None);
    let mut motion = |lens: Projection, eye, azimuth_deg| {
        stage.cut();
        let cameras = [camera(Vec3::ZERO, 0.0, 0.0, lens.clone()), camera(eye, azimuth_deg, 0.0, lens)];
        let [first, second] = cameras.map(|camera| pixels(&mut stage, &frame(&scene, &camera, SIDE, Output::Motion)));
        assert!(first.iter().all(|pixel| pixel.distance(Vec3::splat(0.5)) < 1e-4), "a cut is not motion");
        // The wall, and the sky at the picture's left edge.
        [16 * 32 + 16, 16 * 32].map(|index| 32.0 * (second[index].truncate() - 0.5))
    };
    // At the wall, a metre is two pixels.
    let [wall, sky] = motion(perspective(90.0), vec3(1.0, 0.5, 0.0), 0.0);
    assert!(wall.distance(Vec2::new(-2.0, 1.0)) < 0.01 && sky.length() < 0.01, "{wall} and {sky}");
    for turned in motion(Projection::Equirectangular, Vec3::ZERO, -22.5) {
        assert!(turned.distance(2.0 * Vec2::X) < 0.01, "{turned}");
    }
}

/// A slanted bar that glows dimly, 1.3 m wide from left to right.
fn bar() -> Model {
    let mut glow = Material::default();
    (glow.base_color, glow.emissive) = ([0.0, 0.0, 0.0, 1.0], [0.01 * 128_000.0; 3]);
    model(vec![panel(5.0 * Vec3::NEG_Z, 0.65 * Vec3::X, vec3(7.0, 40.0, 0.0))], glow)
}

#[test]
fn edges_settle_to_their_coverage_and_leave_no_trail() {
    let scene = scene("sun.irradiance = [0, 0, 0]\nstage.anti_aliasing = 'temporal'", [bar()]);
    let mut stage = shared_stage();
    set(&mut stage, &scene, None);
    // A pixel is half a metre wide.
    let error = |picture: &[Vec3], east_m: f32| {
        let errors = picture.iter().enumerate().map(|(index, pixel)| {
            let place_m = 8.0 * device_point(index, SIDE) + east_m * Vec2::X;
            let samples = (0..256).map(|sample| place_m + 0.25 * device_point(sample, 16));
            let covered = samples.filter(|at| (at.x - at.y * 7.0 / 40.0).abs() < 0.65).count();
            (pixel.x / 0.01 - covered as f32 / 256.0).abs()
        });
        errors.sum::<f32>() / SIDE as f32
    };
    let mut draw = |east_m: f32, pre_exposure| {
        let camera = camera(east_m * Vec3::X, 0.0, 0.0, orthographic([16.0; 2])).with_pre_exposure(pre_exposure);
        let picture = pixels(&mut stage, &frame(&scene, &camera, SIDE, Output::Color));
        (error(&picture.iter().map(|pixel| pixel / pre_exposure).collect::<Vec<_>>(), east_m), stage.is_settled())
    };
    let (aliased, is_settled) = draw(0.0, 1.0);
    assert!(!is_settled);
    let (settled, is_settled) = (0..40).map(|_| draw(0.0, 1.0)).last().unwrap();
    assert!(is_settled && settled < 0.25 * aliased, "{settled} against {aliased}");
    let (exposed, _) = draw(0.0, 4.0);
    assert!(exposed < 0.25 * aliased, "{exposed} against {aliased}");
    let (moving, is_settled) = (1..20).map(|step| draw(0.21 * step as f32, 4.0)).last().unwrap();
    assert!(!is_settled && moving < 0.7 * aliased, "{moving} against {aliased}");
}
