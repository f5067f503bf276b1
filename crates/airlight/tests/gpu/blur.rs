//! Motion blur.

use airlight::wgpu30::{Image, Post, View};
use airlight::{Camera, CloudKind, Depth, MotionBlur, Signal};
use glam::camera::rh::proj::directx;
use glam::{Mat3, Vec2, Vec3, Vec4};
use proptest::prelude::*;
use wgpu30::TextureFormat::{Rgba8UnormSrgb, Rgba16Float, Rgba32Float};

use crate::harness::{
    Block, Blocks, Film, GPU, Picture, Shot, assert_at_most, assert_close, camera, config, fill, painted, panorama,
    perspective, read, texture, vacuum, with_layer, with_timeline, with_world,
};

const WALL_M: f32 = 10.0;

fn film(shutter_angle: f32) -> Film {
    let mut blur = MotionBlur::default();
    (blur.shutter_angle, blur.longest) = (shutter_angle, 1.0);
    Film::new(|settings| settings.motion_blur = Some(blur))
}

/// A wall before a camera for which one metre on it is ten pixels.
fn wall(size: [u32; 2], color: impl Fn(u32, u32) -> f32) -> Shot {
    let [width, height] = size.map(|side| side as f32);
    let lens = directx::perspective_infinite_reverse(2.0 * (0.05 * height / WALL_M).atan(), width / height, 0.1);
    let shot = Shot::new(&vacuum(30.0), camera(0.0, Mat3::IDENTITY, lens), size).with_depth(|_, _| WALL_M);
    Shot { depth_kind: Depth::Linear, ..shot.with_color(|x, y| Vec3::splat(color(x, y)).extend(1.0)) }
}

/// With a previous camera from which the wall has moved right and down by `pixels`.
fn sliding(mut film: Film, shot: &Shot, pixels: Vec2) -> Film {
    let mut before = shot.camera.clone();
    before.position = [0.1 * f64::from(pixels.x), -0.1 * f64::from(pixels.y), 0.0];
    film.previous = Some((before, 0.04));
    film
}

/// The sum of a picture, the middle of its light, and the length of the even streak that is as widely spread along `way`.
fn measure(picture: &Picture, way: Vec2) -> (f32, Vec2, f32) {
    let weighted = || picture.colors().map(|(x, y, color)| (Vec2::new(x as f32, y as f32), color.x));
    let sum: f32 = weighted().map(|(_, weight)| weight).sum();
    let middle = weighted().map(|(place, weight)| place * weight).sum::<Vec2>() / sum;
    let variance = weighted().map(|(place, weight)| (place - middle).dot(way).powi(2) * weight).sum::<f32>() / sum;
    (sum, middle, (12.0 * variance).sqrt())
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn a_point_becomes_a_streak_of_the_right_length_and_keeps_its_energy(
        length in prop_oneof![2f32..9.0, 9f32..64.0, 64f32..120.0],
        bearing in 0f32..6.3,
        shutter_angle in 90f32..360.0,
        format in prop::sample::select(vec![Rgba16Float, Rgba32Float]),
    ) {
        let (shot, way) = (wall([130, 127], |x, y| f32::from([x, y] == [64, 63]) * 100.0), Vec2::from_angle(bearing));
        let film = Film { formats: [format, Rgba32Float], ..film(shutter_angle) };
        let blurred = sliding(film, &shot, way * length * 360.0 / shutter_angle).of(&shot);
        let (sum, middle, found) = measure(&blurred, way);
        prop_assert!((sum - 100.0).abs() < 1.0, "energy {sum}");
        prop_assert!(middle.distance(Vec2::new(64.0, 63.0)) < 0.1, "middle {middle}");
        prop_assert!((found - length).abs() < 1.0, "length {found}");
        prop_assert!(measure(&blurred, way.perp()).2 < 2.5, "it is wider than a line");
    }
}

#[test]
fn three_passes_leave_no_gap_in_a_streak_of_500_pixels() {
    let shot = wall([520, 500], |x, y| f32::from([x, y] == [260, 7]) * 500.0);
    let blurred = sliding(film(360.0), &shot, Vec2::new(500.0, 0.0)).of(&shot);
    assert_at_most((measure(&blurred, Vec2::X).2 - 500.0).abs(), 1.0, "error in length");
    assert_at_most((15..505).map(|x| (blurred.at(x, 7).x - 1.0).abs()).fold(0.0, f32::max), 0.08, "ripple");
}

#[test]
fn a_still_frame_is_unchanged_and_the_last_frame_stands_for_the_previous_camera() {
    let shot = wall([40, 24], |x, y| ((x * 7 + y * 13) % 11) as f32);
    let motionless = Film { motion: Some(Picture::from_fn(shot.size, |_, _| Vec4::ZERO)), ..film(180.0) };
    assert_eq!(motionless.of(&shot), shot.color);
    with_world(&shot.environment, |world| {
        let (view, given) = (&mut View::new(&GPU.renderer), sliding(film(180.0), &shot, Vec2::new(9.0, 3.0)));
        let before = Shot { camera: given.previous.clone().unwrap().0, ..shot.clone() };
        assert_eq!(film(180.0).play(&before, world, view).unwrap(), shot.color);
        let bytes = view.gpu_bytes();
        assert_eq!(film(180.0).play(&before, world, view).unwrap(), shot.color);
        assert_eq!(view.gpu_bytes(), bytes);
        film(180.0).play(&shot, world, view).unwrap().assert_matches(&given.of(&shot), 1e-3, "from history");
        assert!(view.gpu_bytes() > bytes, "the still frames made the blur's textures");
    });
}

#[test]
fn a_moving_camera_blurs_like_the_mean_of_64_sub_frames() {
    let blocks = Blocks::room(Vec3::new(14.0, 6.0, 30.0)).and([Block::new([1.5, -1.0, -7.0], [1.5, 4.0, 1.5])]);
    let paint =
        |point: Vec3| Vec3::new(5.0 * point.x, 7.0 * point.y + point.z, 4.0 * point.z).map(|phase| 1.05 + phase.sin());
    let path = |share: f64| {
        let mut camera = perspective(0.3 * share, 7.0 * share, -2.0 * share, 60.0);
        (camera.position[0], camera.position[2]) = (0.5 * share, -0.8 * share);
        painted(&Shot::new(&vacuum(30.0), camera, [160, 160]), &blocks, paint)
    };
    let frames: Vec<_> = (0..64).map(|index| path(0.5 * ((f64::from(index) + 0.5) / 64.0 - 0.5))).collect();
    let mean = Picture::from_fn([160; 2], |x, y| frames.iter().map(|frame| frame.color.at(x, y)).sum::<Vec4>() / 64.0);
    let shot = path(0.0);
    let blurred = Film { previous: Some((path(-1.0).camera, 0.04)), ..film(180.0) }.of(&shot);

    let is_clear = |x, y| frames.iter().all(|frame| (frame.depth.at(x, y).x / shot.depth.at(x, y).x - 1.0).abs() < 0.2);
    let clear = |picture: &Picture| {
        Picture::from_fn([144; 2], |x, y| picture.at(x + 8, y + 8) * f32::from(is_clear(x + 8, y + 8)))
    };
    assert!(clear(&shot.color).summed_error(&clear(&mean)) > 0.15, "the scene hardly moves");
    assert_at_most(clear(&blurred).summed_error(&clear(&mean)), 0.05, "away from occlusion edges");
    assert_at_most(blurred.summed_error(&mean), 0.06, "everywhere");
}

/// A square of 20 pixels at 2 m before the wall. The square is red, and the wall green.
fn square() -> (Shot, impl Fn(u32, u32) -> bool + Copy) {
    let is_inside = |x: u32, y: u32| (38..58).contains(&x) && (22..42).contains(&y);
    let shot = wall([96, 64], |_, _| 0.0).with_depth(|x, y| if is_inside(x, y) { 2.0 } else { WALL_M });
    (shot.with_color(|x, y| if is_inside(x, y) { Vec4::X } else { Vec4::Y }.with_w(1.0)), is_inside)
}

#[test]
fn a_moving_object_streaks_past_its_edges_and_uncovers_what_is_behind() {
    let (shot, is_inside) = square();
    for pixels in [5, 16, 30, 56] {
        let motion = Picture::from_fn(shot.size, |x, y| Vec4::X * f32::from(is_inside(x, y)) * pixels as f32 / 96.0);
        let blurred = Film { motion: Some(motion), ..film(360.0) }.of(&shot);
        let expected = Picture::from_fn(shot.size, |x, y| {
            let [from, to] = [-0.5, 0.5].map(|side| (x as f32 + 0.5 + side * pixels as f32).clamp(38.0, 58.0));
            Vec4::Y.lerp(Vec4::X, (to - from) / pixels as f32 * f32::from(is_inside(40, y)))
        });
        assert_at_most(blurred.worst_difference(&expected), 0.04, &format!("a streak of {pixels} pixels"));
        assert_close(blurred.mean(), shot.color.mean(), 0.01, "energy");
    }
}

#[test]
fn a_background_never_bleeds_over_what_is_masked_or_stands_still_before_it() {
    let (shot, is_inside) = square();
    let motion = Picture::from_fn(shot.size, |x, y| Vec4::new(0.3, 0.1, 0.0, 0.0) * f32::from(!is_inside(x, y)));
    let mut masked = sliding(film(360.0), &shot, Vec2::new(-25.0, 9.0));
    assert!(masked.of(&shot).worst_difference(&shot.color) > 0.5);
    masked.settings.motion_blur.as_mut().unwrap().sharp_within = 3.0;
    for film in [masked, Film { motion: Some(motion), ..film(360.0) }] {
        assert_at_most(film.of(&shot).worst_difference(&shot.color), 1e-4, "change");
    }
}

#[test]
fn the_sky_moves_only_with_a_turn_and_clouds_with_their_wind() {
    let motion = |shot: &Shot, before: Camera| {
        let film = Film { signal: Signal::Motion, previous: Some((before, 2.0)), ..film(180.0) };
        with_timeline(&shot.environment, |world, view| film.play(shot, world, view).unwrap()).at(8, 8).truncate()
    };
    let sky = Shot::new(&vacuum(30.0), perspective(2.0, 0.0, 0.0, 90.0), [17, 17]);
    assert_at_most(motion(&sky, perspective(500.0, 0.0, 0.0, 90.0)).length(), 1e-5, "after a climb");
    let turned = Vec3::X * -0.5 * 3f32.to_radians().tan();
    assert_close(motion(&sky, perspective(2.0, -3.0, 0.0, 90.0)), turned, 0.01, "after a turn");

    let mut overcast = with_layer(vacuum(30.0), CloudKind::Stratus, 1.0);
    let layer = &mut overcast.cloud_layers[0];
    (layer.base, layer.top, layer.wind_speed, layer.wind_direction) = (Some(2000.0), Some(2200.0), 20.0, 270.0);
    let upward = Shot::new(&overcast, perspective(0.0, 0.0, 90.0, 90.0), [17, 17]).in_flight();
    assert_close(motion(&upward, upward.camera.clone()), Vec3::X * 0.5 * 40.0 / 2070.0, 0.05, "in a west wind");
}

#[test]
fn a_streak_crosses_a_panoramas_seam_and_an_ordinary_picture_keeps_its_level() {
    let shot = Shot::new(&vacuum(30.0), panorama(0.0), [72, 36]).with_depth(|_, _| 5.0);
    let shot = shot.with_color(|x, _| Vec3::splat(f32::from(x == 0)).extend(1.0));
    let mut before = panorama(0.0);
    before.world_from_view = Mat3::from_rotation_y(35f32.to_radians()).to_cols_array_2d();
    let blurred = Film { previous: Some((before, 0.04)), formats: [Rgba8UnormSrgb; 2], ..film(360.0) }.of(&shot);
    assert_close(blurred.rgb(70, 18), Vec3::splat(1.0 / 7.0), 0.1, "beyond the seam");
    assert_close(blurred.mean(), shot.color.mean(), 0.02, "energy");
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn all_effects_give_the_same_in_a_viewport_of_several_samples_and_clean_bad_values(
        size in [prop_oneof![Just(1u32), 2u32..40], prop_oneof![Just(1u32), 2u32..40]],
        origin in [0u32..5, 0u32..5],
        pixels in [-30f32..30.0, -30f32..30.0],
    ) {
        let value = |x: u32, y: u32| [0.3, 2.0, f32::NAN, 0.0, 40.0, -1.0, 0.7][(x * 3 + y * 5) as usize % 7];
        let mut shot = wall(size, value).with_depth(|x, y| 3.0 + ((x / 7 + y / 5) % 3) as f32 * 4.0);
        (shot.environment.sun.azimuth, shot.environment.sun.elevation) = (0.0, 0.0);
        let mut film = sliding(film(180.0), &shot, pixels.into());
        (film.settings.bloom, film.settings.flare) = (Some(Default::default()), Some(Default::default()));
        let expected = film.of(&shot);

        let whole = [0, 1].map(|axis| size[axis] + 8);
        let [color, depth, target] = [(Rgba16Float, 4), (Rgba16Float, 4), (Rgba32Float, 1)].map(|(format, samples)| texture(whole, format, samples, 1));
        for (texture, picture) in [(&color, &shot.color), (&depth, &shot.depth)] {
            let within = |x: u32, y: u32| [x.wrapping_sub(origin[0]), y.wrapping_sub(origin[1])];
            fill(texture, 0, |x, y, _| match within(x, y) {
                [x, y] if x < size[0] && y < size[1] => picture.at(x, y),
                _ => Vec4::splat(999.0),
            });
        }
        let part = |texture| Image::new(texture).with_viewport(origin, size);
        let mut post = Post::new(part(&color), part(&target)).with_depth(part(&depth), Depth::Linear).with_signal(Signal::Radiance);
        (post.settings, post.previous) = (film.settings, film.previous);
        let mut view = View::new(&GPU.renderer);
        shot.render_in(&mut view);
        GPU.submit(|encoder| GPU.renderer.post(encoder, &mut view, &post)).unwrap();
        let found = read(&target, 0).crop(origin, size);
        prop_assert!(found.is_finite() && found.worst_difference(&expected) < 0.3, "{}", found.worst_difference(&expected));
    }
}
