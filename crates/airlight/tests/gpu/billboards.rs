//! The `low` quality's sprites and impostors show the same scene as the march, and never pop.

use airlight::{Camera, Cloud, CloudKind, Environment, Output, Quality, QualityLevel, UpAxis};
use glam::camera::rh::proj::directx;
use glam::{DVec3, Mat3, Vec3, Vec4};

use crate::harness::{
    Picture, Shot, assert_at_most, camera, clear_day, ellipsoid, look, panorama, perspective, puff, with_layer,
    with_timeline,
};

/// All tests have one layer and some bodies, so that they share their shaders.
fn weather(kind: CloudKind, coverage: f32) -> Environment {
    let mut environment = with_layer(clear_day(30.0), kind, coverage);
    let mut cloud = Cloud::default();
    cloud.position = [0.0, 600.0, -1500.0];
    environment.clouds.push(cloud);
    environment
}

fn with_volumes(mut environment: Environment) -> Environment {
    let mut smoke = ellipsoid([-800.0, 600.0, -1500.0], [700.0; 3], 0.02);
    smoke.grid = Some(puff().0);
    environment.volumes =
        vec![smoke, crate::harness::marched(ellipsoid([750.0, 600.0, -1500.0], [500.0, 300.0, 400.0], 0.004))];
    environment
}

fn low(environment: &Environment, camera: Camera, size: [u32; 2]) -> Shot {
    Shot { quality: Quality::new(QualityLevel::Low), ..Shot::new(environment, camera, size) }.with_sharp_clouds()
}

fn high(shot: &Shot) -> Shot {
    Shot { quality: Quality::default(), ..shot.clone() }.with_sharp_clouds().in_flight()
}

fn luminance(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// The share of each pixel that clouds leave open.
fn openness(shot: &Shot) -> Picture {
    let through = |shot: Shot| Shot { output: Output::Transmittance, ..shot }.render_afresh();
    let (cloudy, clear) = (through(shot.clone()), through(Shot { environment: clear_day(30.0), ..shot.clone() }));
    Picture::from_fn(shot.size, |x, y| Vec4::splat(cloudy.rgb(x, y).x / clear.rgb(x, y).x))
}

#[test]
fn cover_and_brightness_agree_with_the_march() {
    let cases = [
        ("cumulus and bodies", with_volumes(weather(CloudKind::Cumulus, 0.4)), perspective(60.0, 0.0, 35.0, 65.0)),
        ("stratus", weather(CloudKind::Stratus, 0.7), panorama(60.0)),
        ("cirrus", weather(CloudKind::Cirrus, 0.7), perspective(60.0, 120.0, 70.0, 60.0)),
        ("stratocumulus from above", weather(CloudKind::Stratocumulus, 0.5), perspective(2400.0, 0.0, -50.0, 60.0)),
        ("from orbit", weather(CloudKind::Cumulus, 0.4), perspective(400e3, 0.0, -90.0, 4.0)),
    ];
    for (what, environment, camera) in cases {
        let shot = low(&environment, camera, [64, 64]);
        let (found, expected) = (shot.render_afresh(), high(&shot).render_afresh());
        let clear = Shot { environment: clear_day(30.0), ..shot.clone() }.render_afresh();
        let gain = luminance(found.mean()) / luminance(expected.mean());
        assert_at_most((gain - 1.0).abs(), 0.15, &format!("{what}: brightness"));
        let [error, unclouded] = [found, clear].map(|picture| picture.shrunk(4).summed_error(&expected.shrunk(4)));
        assert_at_most(error / unclouded, 0.55, &format!("{what}: error against that of no clouds"));
    }

    let shot = low(&with_volumes(weather(CloudKind::Cumulus, 0.4)), perspective(60.0, 0.0, 35.0, 65.0), [64, 64]);
    let shot = shot.with_depth(|_, _| 100e3);
    let (found, expected) = (openness(&shot), openness(&high(&shot)));
    assert!((0.2..0.8).contains(&expected.mean().x), "the sky is partly covered: {}", expected.mean());
    assert_at_most((found.mean().x - expected.mean().x).abs(), 0.06, "cover");
    let misplaced = found.shrunk(4).summed_error(&expected.shrunk(4)) * expected.mean().x;
    assert_at_most(misplaced, 0.1, "cover, place by place");
}

#[test]
fn nothing_pops_on_a_flight_into_a_cloud() {
    let mut environment = weather(CloudKind::Cumulus, 0.4);
    environment.cloud_layers[0].wind_speed = 20.0;
    let mut shot = low(&environment, perspective(600.0, 0.0, 0.0, 70.0), [48, 48]);
    let pictures: Vec<_> = with_timeline(&environment, |world, view| {
        let mut frame = |index: u32| {
            // Turning brings new panels into the ring.
            shot.camera = perspective(600.0, f64::from(index) - 30.0, 10.0, 70.0);
            shot.camera.position[2] = -850.0 - 12.0 * f64::from(index);
            shot.time_s = f64::from(index) / 20.0;
            shot.environment.cloud_layers[0].coverage = 0.4 + 0.0005 * index as f32;
            shot.play(world, view)
        };
        (0..44).map(&mut frame).collect()
    });
    let contrast =
        |picture: &Picture| picture.summed_error(&Picture::from_fn(picture.size, |_, _| picture.mean().extend(1.0)));
    assert!(contrast(&pictures[0]) > 0.2, "the flight starts in the open: {}", contrast(&pictures[0]));
    assert_at_most(contrast(&pictures[43]), 0.1, "it ends in the cloud, where the contrast is");

    // The view itself changes steadily. A pop is a step that lies outside those before and after it.
    let means: Vec<_> = pictures.iter().map(|picture| luminance(picture.mean()).ln()).collect();
    let steps: Vec<_> = means.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let beyond = |steps: &[f32]| (steps[1] - steps[1].clamp(steps[0].min(steps[2]), steps[0].max(steps[2]))).abs();
    let pop = steps.windows(3).map(beyond).fold(0.0, f32::max);
    assert_at_most(pop, 0.02, "the worst pop in mean luminance");
}

#[test]
fn impostors_are_repainted_without_a_pop_and_follow_a_change_of_weather() {
    let environment = weather(CloudKind::Cumulus, 0.4);
    let mut shot = low(&environment, perspective(60.0, 150.0, 8.0, 14.0), [40, 40]);
    with_timeline(&environment, |world, view| {
        let means: Vec<_> = (0..10).map(|_| luminance(shot.play(world, view).mean())).collect();
        let pop = means.windows(2).map(|pair| (pair[1] / pair[0] - 1.0).abs()).fold(0.0, f32::max);
        assert!(pop > 0.0, "panels were repainted");
        assert_at_most(pop, 0.02, "the worst step in mean luminance");

        let before = shot.play(world, view).shrunk(4);
        shot.environment.cloud_layers[0].seed += 1;
        let (after, expected) = (shot.play(world, view).shrunk(4), shot.render_afresh().shrunk(4));
        assert_at_most(after.summed_error(&expected) / before.summed_error(&expected), 0.2, "left of the old sky");
    });
}

#[test]
fn backlit_thin_edges_outshine_the_core() {
    let mut environment = weather(CloudKind::Cumulus, 0.001);
    (environment.sun.azimuth, environment.sun.elevation) = (0.0, 20.0);
    let shot = low(&environment, perspective(60.0, 0.0, 20.0, 32.0), [64, 64]);
    let (picture, open) = (shot.render_afresh(), openness(&shot.clone().with_depth(|_, _| 3e3)));
    let mut clear_sky = environment.clone();
    clear_sky.clouds[0].position[2] = 1500.0;
    let clear = Shot { environment: clear_sky, ..shot }.render_afresh();
    let mean = |picture: &Picture, openness: std::ops::Range<f32>| {
        let chosen = picture.colors().filter(|&(x, y, _)| openness.contains(&open.rgb(x, y).x));
        let values: Vec<_> = chosen.map(|(.., color)| luminance(color)).collect();
        assert!(values.len() > 20, "{} pixels in {openness:?}", values.len());
        values.iter().sum::<f32>() / values.len() as f32
    };
    let (edge, core) = (mean(&picture, 0.05..0.7), mean(&picture, 0.0..1e-3));
    assert_at_most(core / edge, 0.5, "the core against the edge");
    assert_at_most(mean(&clear, 0.05..0.7) / edge, 0.5, "the sky against the edge");
}

#[test]
fn geometry_hides_the_clouds_behind_it_and_sinks_softly_into_them() {
    let mut environment = weather(CloudKind::Cumulus, 0.6);
    environment.clouds[0].extinction = 0.01;
    // Each row is a wall, further than the last, and the last are in the middle of the placed cloud.
    let shot = low(&environment, perspective(600.0, 0.0, 0.0, 2.0), [4, 64]);
    let open = openness(&shot.with_depth(|_, y| 900.0 + 12.0 * y as f32));
    let rows: Vec<_> = (0..64).map(|y| open.rgb(2, y).x).collect();
    assert!(rows[0] > 0.999 && rows[63] < 0.2, "{rows:?}");
    assert_at_most(rows.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max), 0.2, "the steepest step");

    let shot = low(&environment, perspective(60.0, 0.0, 15.0, 30.0), [24, 24]);
    let open = openness(&shot.with_depth(|x, _| if x < 12 { 500.0 } else { 100e3 }));
    assert_at_most(1.0 - open.crop([0, 0], [12, 24]).mean().x, 0.005, "cloud over a near wall");
    assert_at_most(open.crop([12, 0], [12, 24]).mean().x, 0.5, "open sky beside it");
}

#[test]
fn a_z_up_world_has_the_same_billboards() {
    let y_up = low(&weather(CloudKind::Cumulus, 0.4), perspective(60.0, 0.0, 25.0, 60.0), [144, 144]);
    let (mut z_up, z_from_y) = (y_up.clone(), Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y));
    z_up.environment.space.up = UpAxis::Z;
    for position in [&mut z_up.camera.position, &mut z_up.environment.clouds[0].position] {
        *position = (z_from_y.as_dmat3() * DVec3::from(*position)).into();
    }
    z_up.camera.world_from_view = (z_from_y * look(0.0, 25.0)).to_cols_array_2d();
    // The lattices differ, so the sprites do too, but not the clouds that they make.
    assert_at_most(z_up.render_afresh().shrunk(18).summed_error(&y_up.render_afresh().shrunk(18)), 0.1, "Z-up");
}

#[test]
fn odd_cameras_and_sizes_give_finite_light() {
    let environment = with_volumes(weather(CloudKind::Cumulus, 0.6));
    let off_centre = directx::frustum(0.02, 0.1, -0.01, 0.08, 0.1, 1e5);
    let mut in_smoke = perspective(600.0, 0.0, 0.0, 90.0);
    in_smoke.position = environment.volumes[0].center;
    let cases = [
        (perspective(60.0, 0.0, 30.0, 60.0), [1, 1]),
        (perspective(1500.0, 0.0, 90.0, 170.0), [131, 3]),
        (perspective(60.0, 0.0, 5.0, 0.01), [3, 67]),
        (perspective(-50.0, 0.0, -90.0, 60.0), [9, 9]),
        (perspective(36e6, 0.0, -90.0, 20.0), [17, 17]),
        (panorama(1500.0), [33, 17]),
        (in_smoke, [9, 9]),
        (camera(60.0, look(0.0, 0.0), off_centre), [17, 9]),
        (camera(5e3, look(0.0, -90.0), directx::orthographic(-4e3, 4e3, -4e3, 4e3, 0.0, 1e4)), [16, 16]),
    ];
    // One view takes them all, so that each inherits the buffers of the last.
    with_timeline(&environment, |world, view| {
        for (camera, size) in cases {
            let picture = low(&environment, camera.clone(), size).play(world, view);
            let sane = picture.colors().all(|(.., color)| color.min_element() >= 0.0 && color.max_element() < 10.0);
            assert!(picture.is_finite() && sane && picture.mean().y > 0.0, "{camera:?} at {size:?}");
        }
    });
}
