//! Bloom and the sun's flare.

use airlight::wgpu30::{Post, View};
use airlight::{Bloom, Camera, Error};
use glam::{Vec3, Vec4};
use proptest::prelude::*;
use wgpu30::TextureFormat::Rgba16Float;

use crate::harness::{
    Film, GPU, Picture, Shot, assert_at_most, assert_close, blank, clear_day, config, ellipsoid, marched, perspective,
    vacuum, with_world,
};

fn bloom(strength: f32, spread: f32) -> Film {
    let mut bloom = Bloom::default();
    (bloom.strength, bloom.spread) = (strength, spread);
    Film::new(|settings| settings.bloom = Some(bloom))
}

fn wall(size: [u32; 2], color: impl Fn(u32, u32) -> Vec3) -> Shot {
    let shot = Shot::new(&vacuum(30.0), perspective(0.0, 0.0, 0.0, 60.0), size);
    shot.with_depth(|_, _| 5.0).with_color(|x, y| color(x, y).extend(1.0))
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn bloom_keeps_the_energy_of_a_highlight_anywhere_and_leaves_a_flat_colour_flat(
        size in [20u32..200, 20u32..200],
        place in [prop_oneof![Just(0.0), 0f32..1.0, Just(0.999)], prop_oneof![Just(0.0), 0f32..1.0, Just(0.999)]],
        spread in 0f32..1.0,
    ) {
        let lit = [0, 1].map(|axis| (place[axis] * size[axis] as f32) as u32);
        let shot = wall(size, |x, y| Vec3::new(f32::from([x, y] == lit) * 3e5, 0.7, 0.0));
        // In a thumbnail the glow is hardly smoother than the pixels that sample it.
        let bloomed = bloom(if size[0].min(size[1]) < 50 { 0.1 } else { 0.5 }, spread).of(&shot);
        let kept = bloomed.mean() / shot.color.mean();
        prop_assert!((kept.x - 1.0).abs() < 0.01, "{kept}");
        prop_assert!(bloomed.colors().all(|(.., color)| (color.y - 0.7).abs() < 0.004 && color.x >= 0.0));
        prop_assert!(bloomed.at(lit[0], lit[1]).x < 2.8e5);
    }
}

#[test]
fn the_glow_is_round_falls_steadily_and_has_one_size_at_any_resolution() {
    let glow = |side: u32| {
        let is_lit = |at: u32| (side * 34 / 70..side * 36 / 70).contains(&at);
        bloom(0.1, 0.5).of(&wall([side; 2], |x, y| Vec3::splat(f32::from(is_lit(x) && is_lit(y))))).shrunk(side / 70)
    };
    let (small, large) = (glow(140), glow(560));
    assert!((37..64).all(|x| large.at(x + 1, 35).x < large.at(x, 35).x));
    assert_close(large.rgb(40, 40), large.rgb(42, 37), 0.1, "along a diagonal");
    assert_close(small.rgb(42, 35), large.rgb(42, 35), 0.1, "at a quarter of the size");
}

fn sunward() -> Camera {
    perspective(2.0, 30.0, 25.0, 60.0)
}

/// What the flare adds.
fn flare(shot: &Shot) -> Picture {
    Film::new(|settings| settings.flare = Some(Default::default())).of(shot).minus(&Film::new(|_| ()).of(shot))
}

#[test]
fn the_flare_lies_on_the_sun_and_geometry_clouds_and_air_dim_it() {
    let open = Shot::new(&vacuum(30.0), sunward(), [64, 64]).in_flight();
    let whole = flare(&open);
    let (x, y, _) = whole.colors().max_by(|a, b| a.2.y.total_cmp(&b.2.y)).unwrap();
    let toward = Vec3::from(open.environment.space.direction(40.0, 30.0)).as_dvec3();
    assert_at_most(open.ray(x, y).direction.angle_between(toward).to_degrees() as f32, 1.0, "degrees from the sun");

    let share = |shot: &Shot| flare(shot).mean() / whole.mean();
    assert_eq!(share(&open.clone().with_depth(|_, _| 50.0)), Vec3::ZERO, "behind a wall");
    let fence = open.clone().with_depth(|x, _| (x % 2 * 50) as f32);
    assert_close(share(&fence), Vec3::splat(0.5), 0.15, "behind a fence");
    let haze = ellipsoid((toward * 1000.0).into(), [1000.0; 3], 1e-3);
    for volume in [haze.clone(), marched(haze)] {
        let mut veiled = open.clone();
        veiled.environment.volumes.push(volume);
        assert_close(share(&veiled), Vec3::splat((-1f32).exp()), 0.05, "behind an optical depth of 1");
    }
    let daylit = Shot { environment: clear_day(30.0), ..open.clone() };
    assert_close(share(&daylit), daylit.environment.sunlight([0.0, 2.0, 0.0]).into(), 0.02, "through the air");
    assert_eq!(share(&Shot { camera: perspective(2.0, 220.0, -30.0, 60.0), ..open }), Vec3::ZERO, "behind the camera");
}

#[test]
fn the_flare_fades_as_the_sun_leaves_the_picture() {
    let brightness = |step| {
        flare(&Shot::new(&vacuum(0.0), perspective(2.0, 14.0 - f64::from(step) / 4.0, 0.0, 60.0), [48; 2])).mean().y
    };
    let levels: Vec<_> = (0..20).map(brightness).collect();
    assert!(levels[0] > 0.0 && levels[19] == 0.0, "{levels:?}");
    assert!(levels.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.15 * levels[0]), "{levels:?}");
}

#[test]
fn an_effect_that_needs_depth_asks_for_it() {
    let shot = wall([8, 8], |_, _| Vec3::ONE);
    let (mut view, [source, target]) = (View::new(&GPU.renderer), [(); 2].map(|()| blank(shot.size, Rgba16Float)));
    shot.render_in(&mut view);
    let post = Post::new(&source, &target)
        .with_settings(Film::new(|settings| settings.flare = Some(Default::default())).settings);
    let error = GPU.submit(|encoder| GPU.renderer.post(encoder, &mut view, &post)).unwrap_err();
    assert!(matches!(error, Error::Texture { role: "depth", .. }), "{error}");

    let mut film = Film::new(|settings| settings.motion_blur = Some(Default::default()));
    film.motion = Some(Picture::from_fn([4, 4], |_, _| Vec4::ZERO));
    let error = with_world(&shot.environment, |world| film.play(&shot, world, &mut view)).unwrap_err();
    assert!(matches!(error, Error::Texture { role: "motion", .. }), "{error}");
}
