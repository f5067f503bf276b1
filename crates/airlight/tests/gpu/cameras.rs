//! Projections, axes, units and origins.

use airlight::wgpu30::{Composite, Image, View};
use airlight::{Camera, Depth, Environment, UpAxis, WorldShape};
use airlight_reference::{Ray, Sampling};
use glam::camera::rh::proj::directx;
use glam::{DVec3, Mat3, Mat4, Vec2, Vec3};
use wgpu30::TextureFormat;

use crate::harness::{GPU, Picture, Shot, blank, camera, clear_day, look, misty_day, perspective, read, tracer};

fn single_scattering_mist() -> Environment {
    let mut environment = misty_day(25.0);
    environment.sky.multiple_scattering = false;
    environment
}

#[track_caller]
fn assert_matches_each_ray(camera: Camera, farthest: f32) {
    let shot =
        Shot::new(&single_scattering_mist(), camera, [9, 7]).with_depth(|x, y| farthest / (1 + (x + 2 * y) % 5) as f32);
    shot.transmittance().assert_matches(&shot.traced_transmittance(), 0.02, "transmittance");
    shot.inscatter().assert_matches(&shot.traced_inscatter(Sampling::single_scattering()), 0.02, "inscatter");
}

#[test]
fn an_off_centre_rolled_view_matches_each_ray() {
    let rotation = look(20.0, 5.0) * Mat3::from_rotation_z(0.6);
    assert_matches_each_ray(camera(300.0, rotation, directx::frustum(-0.2, 0.9, -0.3, 0.1, 1.0, 1e4)), 700.0);
}

#[test]
fn a_left_handed_view_matches_each_ray() {
    let mirror = Vec3::new(1.0, 1.0, -1.0);
    let projection = directx::perspective(1.0, 1.3, 0.5, 1e4) * Mat4::from_scale(mirror);
    assert_matches_each_ray(camera(300.0, look(20.0, 5.0) * Mat3::from_diagonal(mirror), projection), 500.0);
}

#[test]
fn orthographic_views_match_each_ray() {
    let projection = directx::orthographic(-300.0, 500.0, -150.0, 200.0, 1.0, 1e4);
    assert_matches_each_ray(camera(200.0, look(70.0, 0.0), projection), 1500.0);
    assert_matches_each_ray(camera(700.0, look(200.0, -35.0), projection), 950.0);
}

#[test]
fn media_can_start_at_the_near_plane() {
    let (environment, near, far) = (single_scattering_mist(), 4800.0, 4990.0);
    let overhead = camera(5000.0, look(0.0, -90.0), directx::orthographic(-50.0, 50.0, -50.0, 50.0, near, 6000.0));
    let shot = Shot::new(&environment, overhead.with_media_start(near), [3, 3]).with_depth(|_, _| far);
    let (tracer, length) = (tracer(&environment), f64::from(far - near));
    let clipped = |x, y| Ray { origin: shot.ray(x, y).at(near.into()), ..shot.ray(x, y) };
    let dimmed = Picture::from_fn(shot.size, |x, y| tracer.transmittance(clipped(x, y), length).as_vec3().extend(1.0));
    let added = Picture::from_fn(shot.size, |x, y| {
        tracer.radiance(clipped(x, y), Some(length), Sampling::single_scattering()).mean.as_vec3().extend(1.0)
    });
    shot.transmittance().assert_matches(&dimmed, 0.002, "transmittance");
    shot.inscatter().assert_matches(&added, 0.02, "inscatter");
}

fn scenery() -> Shot {
    Shot::new(&misty_day(15.0), perspective(60.0, 10.0, 5.0, 70.0), [16, 12]).with_scenery(8000.0)
}

#[test]
fn a_z_up_world_in_centimetres_looks_the_same() {
    let y_up = scenery();
    let z_from_y = Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y);
    let mut z_up = y_up.clone().with_depth(|x, y| 100.0 * y_up.depth.at(x, y).x);
    (z_up.environment.space.up, z_up.environment.space.metres_per_unit) = (UpAxis::Z, 0.01);
    z_up.camera.position = (z_from_y.as_dmat3() * DVec3::from(y_up.camera.position) * 100.0).into();
    z_up.camera.world_from_view =
        (z_from_y * Mat3::from_cols_array_2d(&y_up.camera.world_from_view)).to_cols_array_2d();
    z_up.render_afresh().assert_matches(&y_up.render(), 0.005, "Z-up");
}

#[test]
fn rebasing_the_origin_in_mid_flight_changes_nothing() {
    let (mut view, home) = (View::new(&GPU.renderer), scenery());
    let expected = home.render_in(&mut view);
    for shift in [DVec3::new(10e3, -2e3, 500.0), DVec3::new(6400e3, 6400e3, -6400e3)] {
        let mut moved = home.clone();
        moved.environment.space.origin = shift.into();
        moved.camera.position = (DVec3::from(home.camera.position) + shift).into();
        moved.render_in(&mut view).assert_matches(&expected, 0.005, &format!("moved by {shift}"));
    }
}

#[test]
fn a_flat_world_is_the_same_far_from_its_origin() {
    let mut shot = scenery();
    shot.environment.space.shape = WorldShape::Flat;
    let expected = shot.render();
    (shot.camera.position[0], shot.camera.position[2]) = (6400e3, -10e3);
    shot.render_afresh().assert_matches(&expected, 0.005, "6,400 km east");
}

#[test]
fn a_round_world_is_the_same_a_quarter_of_the_way_round() {
    let mut home = scenery();
    home.environment.sun.azimuth = 90.0;
    // At a point due east by 90 degrees, up is +X, and a sun 15 degrees high is 75 below the origin's horizon.
    let (turn, radius) =
        (Mat3::from_cols(Vec3::NEG_Y, Vec3::X, Vec3::Z), f64::from(home.environment.sky.planet_radius));
    let mut away = home.clone();
    away.environment.sun.elevation = -75.0;
    away.camera.position = [radius + home.camera.position[1], -radius, 0.0];
    away.camera.world_from_view = (turn * Mat3::from_cols_array_2d(&home.camera.world_from_view)).to_cols_array_2d();
    away.render_afresh().assert_matches(&home.render(), 0.005, "a quarter turn");
}

#[test]
fn pre_exposure_scales_all_light() {
    let plain = scenery();
    let mut exposed = plain.clone().with_color(|x, y| plain.color.at(x, y) * 300.0);
    exposed.camera.pre_exposure = 300.0;
    let expected = plain.render();
    exposed.render().assert_matches(
        &Picture::from_fn(plain.size, |x, y| expected.at(x, y) * 300.0),
        0.003,
        "pre-exposed",
    );
}

#[test]
fn the_sun_stays_put_in_jittered_viewports_that_change_size() {
    let mut environment = clear_day(30.0);
    (environment.sun.disc, environment.sun.angular_diameter) = (true, 1.0);
    let [color, depth, target] = [TextureFormat::Rgba32Float, TextureFormat::R32Float, TextureFormat::Rgba32Float]
        .map(|format| blank([128, 128], format));
    let (mut view, rotation) = (View::new(&GPU.renderer), look(42.0, 28.5));
    for (origin, size, jitter) in
        [([0, 0], [128, 128], [0.0, 0.0]), ([31, 7], [64, 64], [0.45, -0.4]), ([5, 60], [97, 51], [-0.45, 0.3])]
    {
        let pixels = Vec2::from(size.map(|side: u32| side as f32));
        let shift = Mat4::from_translation((2.0 * Vec2::from(jitter) / pixels).extend(0.0));
        let projection = shift * directx::perspective_infinite_reverse(0.15, pixels.x / pixels.y, 0.1);
        let part = |texture| Image::new(texture).with_viewport(origin, size);
        let composite = Composite::new(part(&color), part(&depth), Depth::Reversed).with_target(part(&target));
        Shot::new(&environment, camera(2.0, rotation, projection), size).draw(&mut view, composite).unwrap();

        let picture = read(&target, 0).crop(origin, size);
        let moments: Vec3 = picture
            .colors()
            .map(|(x, y, color)| Vec3::new(x as f32 + 0.5, y as f32 + 0.5, 1.0) * (color.x - 10.0).max(0.0))
            .sum();
        let clip = projection.project_point3(rotation.transpose() * Vec3::from(environment.sun_direction()));
        let (found, expected) = (moments.truncate() / moments.z, Vec2::new(1.0 + clip.x, 1.0 - clip.y) * 0.5 * pixels);
        assert!(found.distance(expected) < 0.2, "the sun is at {found}, not {expected}");
    }
}
