//! Wakes, splashes and rain on the water.

use airlight::{Environment, Precipitation, Splash, Wake, Water, WorldShape};
use glam::{DVec2, DVec3};

use super::sea::{drawn_points, surface_at};
use crate::harness::{Dice, Picture, Shot, assert_at_most, clear_day, perspective};

const GRAVITY: f64 = 9.81;

/// Flat water at height 0.
fn calm() -> Environment {
    let (mut environment, mut water) = (clear_day(30.0), Water::default());
    (environment.space.shape, water.wind_speed) = (WorldShape::Flat, 0.0);
    environment.waters.push(water);
    environment
}

/// Heading north, through `place` in metres east and north.
fn boat(place: DVec2, speed: f32) -> Wake {
    let mut wake = Wake::default();
    (wake.position, wake.velocity) = ([place.x, 0.0, -place.y], [0.0, 0.0, -speed]);
    wake
}

/// The same, having come round a centre `radius` metres to its east.
fn turning(place: DVec2, speed: f32, radius: f64) -> Wake {
    let mut wake = boat(place, speed);
    let before =
        |seconds: u32| place + radius * (DVec2::X - DVec2::from_angle(f64::from(seconds) * f64::from(speed) / radius));
    wake.trail = (1..=32).map(before).map(|place| [place.x, 0.0, -place.y]).collect();
    wake
}

fn stone(place: DVec2, time: f64) -> Splash {
    let mut splash = Splash::default();
    (splash.position, splash.time) = ([place.x, 0.0, -place.y], time);
    splash
}

fn with(wakes: impl IntoIterator<Item = Wake>, splashes: impl IntoIterator<Item = Splash>) -> Environment {
    let mut environment = calm();
    environment.wakes.extend(wakes);
    environment.splashes.extend(splashes);
    environment
}

/// The height at metres east and north.
fn heights(environment: &Environment, time_s: f64) -> impl Fn(f64, f64) -> f64 + use<> {
    let surface = surface_at(environment, time_s);
    move |east, north| surface.at([east, 0.0, -north]).unwrap().position[1]
}

fn steps(from: f64, to: f64, count: u32) -> impl Iterator<Item = f64> + Clone {
    (0..count).map(move |step| from + (to - from) * f64::from(step) / f64::from(count))
}

/// Where a curve passes through zero.
fn zeros(places: impl Iterator<Item = f64>, curve: impl Fn(f64) -> f64) -> Vec<f64> {
    let samples: Vec<_> = places.map(|place| (place, curve(place))).collect();
    samples.windows(2).filter(|pair| pair[0].1 * pair[1].1 < 0.0).map(|pair| pair[0].0).collect()
}

fn highest(values: impl Iterator<Item = f64>) -> f64 {
    values.map(f64::abs).fold(0.0, f64::max)
}

#[test]
fn a_wake_fills_kelvins_wedge_with_waves_that_keep_up_with_the_hull() {
    for speed in [2.5, 3.5] {
        let height = heights(&with([boat(DVec2::ZERO, speed)], []), 0.0);
        let wavelength = std::f64::consts::TAU * f64::from(speed * speed) / GRAVITY;
        let at_angle = |degrees: f64| {
            let behind = steps(50.0, 50.0 + 2.0 * wavelength, 80);
            highest(behind.map(|behind| height(behind * degrees.to_radians().tan(), 2.5 - behind)))
        };
        let peak = steps(0.0, 40.0, 160).max_by(|a, b| at_angle(*a).total_cmp(&at_angle(*b))).unwrap();
        // As in Airy's function, the highest waves are a little inside the edge.
        assert!((16.0..19.5).contains(&peak) && at_angle(peak) > 0.02, "{} m at {peak} degrees", at_angle(peak));
        assert_at_most((at_angle(25.0) / at_angle(peak)) as f32, 0.05, "waves outside the wedge");
        let crossings = zeros(steps(15.0, 60.0, 2000), |behind| height(0.0, -behind));
        let found = 2.0 * (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f64;
        assert_at_most((found / wavelength - 1.0).abs() as f32, 0.02, "error of the transverse wavelength");
        assert!(height(0.0, 2.3) > 0.02, "no bow wave");
    }
}

#[test]
fn a_wake_follows_its_trail_without_seams_and_a_straight_trail_changes_nothing() {
    let bent = heights(&with([turning(DVec2::ZERO, 4.0, 30.0)], []), 0.0);
    let round = |radius: f64, angle: f64| bent(30.0 - radius * angle.cos(), -radius * angle.sin());
    assert!(highest(steps(1.5, 2.0, 50).map(|angle| round(30.0, angle))) > 0.01, "no waves on the trail");
    assert_eq!(highest(steps(60.0, 70.0, 50).map(|behind| bent(-15.0, -behind))), 0.0);
    for radius in [20.0, 30.0, 40.0] {
        let jump = highest(steps(0.0, 3.0, 6000).map(|angle| round(radius, angle + 5e-4) - round(radius, angle)));
        assert_at_most(jump as f32, 0.01, "step over 2 cm of the wake");
    }
    let [plain, trailed] =
        [boat(DVec2::ZERO, 4.0), turning(DVec2::ZERO, 4.0, 1e9)].map(|wake| heights(&with([wake], []), 0.0));
    let change =
        highest(steps(-5.0, 130.0, 500).map(|behind| plain(0.3 * behind, -behind) - trailed(0.3 * behind, -behind)));
    assert_at_most(change as f32, 1e-3, "change with a straight trail");
}

#[test]
fn a_hull_at_rest_sends_rings_outward_and_one_in_the_air_none() {
    let mut environment = with([boat(DVec2::ZERO, 0.0)], []);
    let [now, soon] = [1e9, 1e9 + 0.05].map(|time_s| heights(&environment, time_s));
    assert!(highest(steps(2.0, 5.0, 50).map(|east| now(east, 0.0))) > 0.003);
    assert!((now(3.0, 4.0) - now(-5.0, 0.0)).abs() < 1e-5, "the rings are not round");
    let outward = |east: f64| (now(east, 0.0) - soon(east, 0.0)) * (now(east + 0.01, 0.0) - now(east, 0.0));
    assert!(steps(2.0, 8.0, 200).map(outward).sum::<f64>() > 0.0, "the rings run inward");
    environment.wakes[0].position[1] = 20.0;
    assert_eq!(heights(&environment, 0.0)(3.0, 0.0), 0.0);
}

#[test]
fn a_splashs_rings_obey_the_dispersion_relation() {
    let environment = with([], [stone(DVec2::ZERO, 0.0)]);
    let nearest = |zeros: &[f64], to: f64| {
        let pair = zeros.windows(2).find(|pair| pair[1] > to).unwrap();
        (0.5 * (pair[0] + pair[1]), std::f64::consts::PI / (pair[1] - pair[0]))
    };
    let now = heights(&environment, 6.0);
    for around in [2.0, 3.5] {
        let (radius, wavenumber) = nearest(&zeros(steps(1.0, 6.0, 5000), |east| now(east, 0.0)), around);
        let group_speed = 0.5 * (GRAVITY / wavenumber).sqrt();
        assert_at_most((radius / 6.0 / group_speed - 1.0).abs() as f32, 0.03, "error of the group speed");
        let crossings = zeros(steps(5.4, 6.6, 240), |time_s| heights(&environment, time_s)(radius, 0.0));
        let frequency = nearest(&crossings, 6.0).1;
        assert_at_most((frequency / (GRAVITY * wavenumber).sqrt() - 1.0).abs() as f32, 0.03, "error of the frequency");
    }
}

#[test]
fn the_water_is_still_before_a_splash_and_long_after_unless_it_repeats() {
    let mut environment = with([], [stone(DVec2::ZERO, 100.0)]);
    let stir = |environment: &Environment, time_s| {
        let height = heights(environment, time_s);
        highest(steps(0.0, 30.0, 600).map(|east| height(east, 0.0)))
    };
    assert_eq!([99.9, 130.0].map(|time_s| stir(&environment, time_s)), [0.0; 2]);
    let first = stir(&environment, 101.0);
    assert!(first > 0.01 && stir(&environment, 108.0) < 0.3 * first, "{first}");
    environment.splashes[0].period = Some(40.0);
    assert_eq!(stir(&environment, 61.0), 0.0);
    assert!((stir(&environment, 101.0 + 4e8) - first).abs() < 1e-5);
}

/// The greatest difference between the heights that are drawn and those that are asked for, and the greatest height.
fn drawn_against_asked(shot: &Shot) -> [f32; 2] {
    let (points, asked) = (drawn_points(shot), heights(&shot.environment, shot.time_s));
    assert_eq!(points.len() as u32, shot.size[0] * shot.size[1]);
    let error = highest(points.iter().map(|point| point.y - asked(point.x, -point.z)));
    [error as f32, highest(points.iter().map(|point| point.y)) as f32]
}

/// From 10 m up, onto a few metres of water round `place`.
fn overlooking(environment: &Environment, place: DVec2, fov: f32) -> Shot {
    let mut camera = perspective(10.0, 0.0, -60.0, fov);
    camera.position = [place.x, 10.0, 10.0 / 3f64.sqrt() - place.y];
    Shot::new(environment, camera, [96; 2])
}

#[test]
fn what_is_drawn_agrees_with_the_queries_far_from_the_origin_and_late() {
    for (place, time_s) in [(DVec2::ZERO, 0.0), (DVec2::new(6.4e6, -3e6), 1e9)] {
        let wakes = [turning(place + DVec2::new(-1.0, 9.0), 4.0, 25.0), boat(place + DVec2::new(4.0, 0.0), 0.0)];
        let splashes = [stone(place, time_s - 0.3), stone(place + DVec2::ONE, time_s - 2.0)];
        let environment = with(wakes, splashes);
        for look in [DVec2::ZERO, DVec2::new(0.0, 10.0), DVec2::new(-2.0, -8.0)] {
            // Waves under six pixels long are not drawn in full, so the pixels are 2.5 cm wide.
            let [error, most] = drawn_against_asked(&Shot { time_s, ..overlooking(&environment, place + look, 12.0) });
            assert!(most > 0.08, "the water is only {most} m high");
            assert_at_most(error, 0.01, "metres between the drawn and the asked height");
        }
    }
}

#[test]
fn any_trail_and_splash_leave_a_finite_surface() {
    let mut dice = Dice::new(7);
    for case in 0..200 {
        let mut wake = boat(DVec2::ZERO, [0.0, 0.03, 4.0, 100.0][case % 4]);
        let mut scale = |low: f32, high: f32| low * (high / low).powf(dice.between(0.0, 1.0) as f32);
        (wake.length, wake.width) = (scale(0.05, 500.0), scale(0.05, 100.0));
        let mut splash = stone(DVec2::ZERO, -f64::from(scale(1e-6, 100.0)));
        (splash.radius, splash.speed) = (scale(0.005, 20.0), scale(1e-3, 100.0));
        splash.period = (case % 3 == 0).then(|| scale(0.1, 1e6));
        let (stride, mut place) = (scale(1e-3, 1e3), DVec3::ZERO);
        for _ in 0..case % 33 {
            // It rests, turns about and jumps.
            let step = DVec3::new(dice.between(-1.0, 1.0), 0.0, dice.between(-0.3, 1.0));
            place += step * f64::from(stride) * dice.between(0.0, 3.0).floor();
            wake.trail.push(place.into());
        }
        let bound = f64::from(2.0 * (wake.width + 10.0 * splash.radius));
        let height = heights(&with([wake], [splash]), 0.0);
        for away in steps(-3.0, 8.0, 100).map(f64::exp).chain([0.0]) {
            let found = height(away * dice.between(-0.5, 0.5), -away);
            assert!(found.abs() < bound, "case {case}: {found} m");
        }
    }
}

/// How much neighbouring pixels differ, over their mean.
fn grain(picture: &Picture) -> f32 {
    let pixels = (0..95).flat_map(|x| (0..96).map(move |y| (x, y)));
    pixels.map(|(x, y)| (picture.at(x, y).y - picture.at(x + 1, y).y).abs()).sum::<f32>()
        / (95.0 * 96.0 * picture.mean().y)
}

#[test]
fn a_fast_hull_leaves_white_water_that_fades_and_a_slow_one_none() {
    let brightness = |speed, behind: f64| {
        let environment = with([boat(DVec2::new(0.0, behind), speed)], []);
        overlooking(&environment, DVec2::ZERO, 5.0).render().mean().x
    };
    let [plain, slow, fresh, old] =
        [(0.0, 100.0), (0.5, 5.0), (6.0, 5.0), (6.0, 120.0)].map(|(speed, behind)| brightness(speed, behind));
    assert!(fresh > 5.0 * plain && old < 0.5 * fresh && slow < 1.5 * plain, "{plain}, {slow}, {fresh}, {old}");
}

#[test]
fn rain_dimples_near_water_and_dulls_far_water_and_snow_does_neither() {
    let under = |precipitation: Option<Precipitation>, height: f64, toward_sun: bool| {
        let mut environment = calm();
        environment.sun.disc = true;
        environment.precipitation = precipitation.map(|mut falling| {
            (falling.gain, falling.veil) = (0.0, 0.0);
            falling
        });
        // Just beside the sun's mirror image, or well away from it.
        let camera = perspective(height, if toward_sun { 50.0 } else { 200.0 }, -30.0, 12.0);
        Shot::new(&environment, camera, [96; 2]).render()
    };
    let falls = [None, Some(Precipitation::snow(5.0)), Some(Precipitation::rain(1.0)), Some(Precipitation::rain(25.0))];
    let [dry, snow, light, heavy] = falls.clone().map(|falling| grain(&under(falling, 1.0, false)));
    assert!(snow < 1.01 * dry + 1e-6 && light > 3.0 * dry && heavy > 1.5 * light, "{dry}, {snow}, {light}, {heavy}");
    let [dry, .., heavy] = falls.map(|falling| under(falling, 100.0, true));
    assert!(heavy.mean().y > 1.5 * dry.mean().y, "the sun's image is no wider in rain");
    assert_at_most(grain(&heavy), 0.05, "grain of rings that are smaller than a pixel");
}
