//! Clouds through time: still, drifting, blending and flown through.

use airlight::wgpu30::{Composite, View};
use airlight::{Camera, CloudKind, Environment, VolumeShape};
use glam::camera::rh::proj::directx;
use glam::{Mat3, Vec2, Vec4};
use wgpu30::TextureFormat;

use crate::harness::{
    GPU, Picture, Shot, assert_at_most, blank, camera, clear_day, ellipsoid, fill, look, perspective, read, vacuum,
    with_layer, with_timeline,
};

const FRAME_S: f64 = 1.0 / 60.0;

fn fair_weather() -> Shot {
    Shot::new(&with_layer(clear_day(40.0), CloudKind::Cumulus, 0.45), perspective(2.0, 150.0, 30.0, 40.0), [48, 48])
}

/// The greatest change between frames, once the picture has had time to settle.
fn flicker(step_s: f64) -> f32 {
    let mut shot = fair_weather();
    with_timeline(&fair_weather().environment, |world, view| {
        let mut last = shot.settle(world, view);
        let changes = (0..12).map(|_| {
            shot.time_s += step_s;
            let picture = shot.play(world, view);
            std::mem::replace(&mut last, picture).relative_rmse(&last)
        });
        changes.skip(4).fold(0.0, f32::max)
    })
}

#[test]
fn frozen_clouds_do_not_flicker() {
    assert_at_most(flicker(0.0), 0.005, "change between frozen frames");
}

#[test]
fn slowly_growing_clouds_do_not_flicker() {
    assert_at_most(flicker(FRAME_S), 0.02, "change between frames as time passes");
}

#[test]
fn wind_carries_clouds_and_changes_without_a_jump() {
    let mut shot = fair_weather().in_flight();
    let layer = &mut shot.environment.cloud_layers[0];
    (layer.wind_speed, layer.wind_direction, layer.evolution) = (10.0, 270.0, 0.0);
    shot.environment.space.shape = airlight::WorldShape::Flat;
    with_timeline(&shot.environment.clone(), |world, view| {
        let start = shot.play(world, view);
        (shot.time_s, shot.camera.position[0]) = (1000.0, 10e3);
        let carried = shot.play(world, view);
        assert_at_most(carried.summed_error(&start), 0.01, "clouds followed downwind");

        let layer = &mut shot.environment.cloud_layers[0];
        (layer.wind_speed, layer.wind_direction) = (25.0, 200.0);
        shot.time_s += FRAME_S;
        let turned = shot.play(world, view);
        assert_at_most(turned.summed_error(&carried), 0.02, "the frame after the wind changed");
        shot.time_s += 60.0;
        assert!(shot.play(world, view).summed_error(&turned) > 0.1, "the new wind moves nothing");
    });
}

#[test]
fn a_blend_of_two_skies_has_no_pop_at_its_ends_or_in_its_middle() {
    let shot = fair_weather().in_flight().with_sharp_clouds();
    let mut grey = with_layer(clear_day(25.0), CloudKind::Stratus, 0.9);
    grey.volumes.push(ellipsoid([200.0, 250.0, 350.0], [150.0; 3], 0.03));
    // The least change picks other samples in some pixels. Pooling keeps that noise from passing for a pop.
    let at = |share| Shot { environment: shot.environment.blend(&grey, share), ..shot.clone() }.settled().shrunk(3);
    let steps = [0.0, 0.499, 0.998].map(|share| at(share + 0.002).summed_error(&at(share)));
    assert!(at(1.0).summed_error(&at(0.0)) > 0.2, "the skies are too alike to show a pop");
    assert_at_most(steps.into_iter().fold(0.0, f32::max), 0.02, &format!("steps of a blend {steps:.4?}"));
}

/// At 250 m/s through a broken deck, rolling at 90 degrees a second.
fn pilot(frame: u32, start: [f64; 3]) -> Camera {
    let time_s = f64::from(frame) * FRAME_S;
    let rotation = look(0.0, 0.0) * Mat3::from_rotation_z((90.0 * time_s as f32).to_radians());
    let mut camera = camera(0.0, rotation, directx::perspective_infinite_reverse(0.7, 1.0, 0.1));
    camera.position = [start[0], start[1], start[2] - 250.0 * time_s];
    camera
}

/// Errors against converged stills: the worst in flight, that after a cut which the view is not told of, and that
/// of the same frame after a reset.
fn flight_errors(flight: bool) -> [f32; 3] {
    let environment = with_layer(clear_day(40.0), CloudKind::Stratocumulus, 0.6);
    let mut view = View::new(&GPU.renderer);
    let still = |camera: &Camera| Shot::new(&environment, camera.clone(), [64, 64]).settled();
    let draw = |camera: &Camera, view: &mut View| {
        let mut shot = Shot::new(&environment, camera.clone(), [64, 64]);
        shot.quality.flight = flight;
        shot.render_in(view)
    };
    let flown = (0..9).filter_map(|frame| {
        let camera = pilot(frame, [0.0, 1450.0, 0.0]);
        let found = draw(&camera, &mut view);
        (frame % 4 == 0 && frame > 0).then(|| found.relative_rmse(&still(&camera)))
    });
    let (flown, elsewhere) = (flown.fold(0.0, f32::max), pilot(40, [5000.0, 1700.0, 3000.0]));
    let (cut, expected) = (draw(&elsewhere, &mut view), still(&elsewhere));
    view.reset();
    [flown, cut.relative_rmse(&expected), draw(&elsewhere, &mut view).relative_rmse(&expected)]
}

#[test]
fn every_frame_of_a_fast_flight_is_like_a_still_in_flight_mode() {
    let [flown, cut, _] = flight_errors(true);
    assert_at_most(flown.max(cut), 0.05, &format!("flight mode, flying {flown:.3} and after a cut {cut:.3}"));
}

/// With a quarter of the marches it is blurrier than the flight mode, but no worse than with no history at all.
#[test]
fn history_leaves_no_ghost_in_a_fast_flight() {
    let [flown, cut, afresh] = flight_errors(false);
    assert_at_most(flown, 0.15, "flying with history");
    assert_at_most(cut / afresh, 1.1, &format!("after a cut {cut:.3}, against a reset"));
}

#[test]
fn thin_struts_have_no_halo_against_clouds_in_a_pan() {
    let (mut sky, mut view) = (fair_weather(), View::new(&GPU.renderer));
    sky.size = [72, 72];
    let sky = Shot::new(&sky.environment, sky.camera, sky.size);
    // Each pixel's distance from the nearest strut, which moves a pixel a frame.
    let gap = |frame: u32, x: u32, y: u32| [(x + frame) % 18, (y + 5) % 18].map(|at| at.min(18 - at)).into_iter().min();
    let (mut shot, mut found) = (sky.clone(), None);
    for frame in 0..10 {
        shot.camera = perspective(2.0, 150.0 + 0.55 * f64::from(frame), 30.0, 40.0);
        shot = shot.with_depth(|x, y| if gap(frame, x, y) == Some(0) { 30.0 } else { 0.0 });
        found = Some(shot.render_in(&mut view));
    }
    let clouds = Shot { camera: shot.camera.clone(), ..sky }.with_sharp_clouds().settled();
    let struts = Shot { environment: clear_day(40.0), ..shot }.render();
    let expected =
        Picture::from_fn(clouds.size, |x, y| if gap(9, x, y) == Some(0) { &struts } else { &clouds }.at(x, y));
    let errors = found.unwrap().minus(&expected);
    let [near, elsewhere] = [true, false].map(|near| {
        let chosen = errors.colors().filter(|&(x, y, _)| (gap(9, x, y) <= Some(2)) == near);
        let sizes: Vec<_> = chosen.map(|(.., error)| error.abs().element_sum()).collect();
        sizes.iter().sum::<f32>() / sizes.len() as f32
    });
    assert_at_most(near / elsewhere, 2.0, "error beside struts against that elsewhere");
}

const HOSTS_VALUE: f32 = 0.75;

/// The motion vectors and reactive mask after some frames.
fn guides(frames: &[Shot]) -> [Picture; 2] {
    let size = frames[0].size;
    let [target, motion, reactive] = [TextureFormat::Rgba32Float, TextureFormat::Rg16Float, TextureFormat::R8Unorm]
        .map(|format| blank(size, format));
    with_timeline(&frames[0].environment, |world, view| {
        for shot in frames {
            [&motion, &reactive].into_iter().for_each(|guide| fill(guide, 0, |_, _, _| Vec4::splat(HOSTS_VALUE)));
            let [color, depth] = shot.textures(TextureFormat::Rgba32Float, TextureFormat::R32Float);
            let composite = Composite::new(&color, &depth, shot.depth_kind).with_target(&target);
            shot.draw_in(world, view, composite.with_motion(&motion).with_reactive(&reactive)).unwrap();
        }
    });
    [read(&motion, 0), read(&reactive, 0)]
}

/// With a field of view of 90 degrees, and a surface 5 m away in the bottom rows.
fn looking_north(environment: &Environment, azimuth: f64, east_m: f64) -> Shot {
    let mut camera = perspective(0.0, azimuth, 0.0, 90.0);
    camera.position[0] = east_m;
    Shot::new(environment, camera, [15, 15]).with_depth(|_, y| if y > 12 { 5.0 } else { 0.0 }).with_sharp_clouds()
}

#[track_caller]
fn assert_moves(motion: &Picture, [x, y]: [u32; 2], expected: Vec2, what: &str) {
    let found = motion.rgb(x, y).truncate();
    assert!(found.distance(expected) <= 0.05 * expected.length() + 1e-4, "{what} moves by {found}, not {expected}");
}

#[test]
fn guides_follow_sky_and_cloud_and_leave_the_hosts_surfaces_alone() {
    let mut environment = vacuum(40.0);
    let mut wall = ellipsoid([0.0, 0.0, -1005.0], [600.0, 600.0, 10.0], 2.0);
    wall.shape = VolumeShape::Box;
    environment.volumes = vec![wall, ellipsoid([-670.0, 0.0, -1000.0], [300.0; 3], 0.0025)];

    let [motion, reactive] = guides(&[0.0, 40.0].map(|east_m| looking_north(&environment, 0.0, east_m).in_flight()));
    assert_moves(&motion, [7, 7], Vec2::new(-40.0 / 2000.0, 0.0), "a cloud that the camera passes");
    assert_moves(&motion, [7, 1], Vec2::ZERO, "the sky");
    assert_eq!(motion.rgb(7, 14).x, HOSTS_VALUE);
    let [sky, veil, solid, surface] = [[7, 1], [2, 7], [7, 7], [7, 14]].map(|[x, y]| reactive.rgb(x, y).x);
    assert!(sky == 0.0 && (0.5..0.61).contains(&veil) && solid < 0.25, "sky {sky}, veil {veil}, solid {solid}");
    assert!((surface - HOSTS_VALUE).abs() < 0.01, "the host's mask became {surface}");

    let [motion, _] = guides(&[0.0, 2.0].map(|azimuth| looking_north(&vacuum(40.0), azimuth, 0.0)));
    assert_moves(&motion, [7, 7], Vec2::new(-0.5 * 2f32.to_radians().tan(), 0.0), "the sky in a turn");
}

#[test]
fn motion_vectors_follow_the_wind() {
    let mut environment = with_layer(vacuum(40.0), CloudKind::Stratus, 1.0);
    let layer = &mut environment.cloud_layers[0];
    (layer.base, layer.wind_speed, layer.wind_direction) = (Some(5000.0), 100.0, 270.0);
    let overhead = Shot::new(&environment, perspective(0.0, 0.0, 90.0, 90.0), [15, 15]);
    let [motion, _] = guides(&[0.0, 1.0].map(|time_s| Shot { time_s, ..overhead.clone() }));
    // Light is stopped about 100 m above the base.
    assert_moves(&motion, [7, 7], Vec2::new(100.0 / (2.0 * 5100.0), 0.0), "a drifting sheet");
}
