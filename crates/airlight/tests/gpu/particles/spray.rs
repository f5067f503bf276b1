//! Spray, and particles at the water's surface.

use airlight::{Environment, Precipitation, Splash, Wake, Water};

use super::{EYE, alone, ball, northward};
use crate::harness::{Picture, Shot};

/// Flat water, `below` metres under the cameras.
fn over_water(mut environment: Environment, below: f64) -> Environment {
    let mut water = Water::default();
    (water.level, water.wind_speed) = (EYE - below, 0.0);
    environment.waters.push(water);
    environment
}

/// What particles hide of the upper half of the picture, and the highest row in which they do, counted from its middle.
fn above_the_horizon(shot: &Shot) -> (f32, u32) {
    let left = shot.transmittance();
    let row = |up: u32| (0..64).map(|x| 1.0 - left.at(x, 31 - up).x).sum::<f32>();
    ((0..32).map(row).sum(), (0..32).rev().find(|up| row(*up) > 0.02).map_or(0, |up| up + 1))
}

fn splashing(speed: f32, time_s: f64) -> Shot {
    let (mut environment, mut splash) = (over_water(alone([]), 0.2), Splash::default());
    (splash.position, splash.time, splash.speed) = ([0.0, EYE - 0.2, -6.0], 10.0, speed);
    environment.splashes.push(splash);
    Shot { time_s, ..northward(&environment, 60.0, 64) }
}

#[test]
fn a_splash_throws_spray_that_rises_no_higher_than_it_fell_from_and_falls_back() {
    let [before, early, high, after] =
        [9.9, 10.1, 10.45, 14.0].map(|time_s| above_the_horizon(&splashing(8.0, time_s)));
    assert_eq!([before, after], [(0.0, 0); 2]);
    let pixel_m = 6.0 * 30f32.to_radians().tan() / 32.0;
    assert!(early.0 > 0.0 && high.1 > early.1, "{early:?}, {high:?}");
    assert!((0.5..8.0 * 8.0 / (2.0 * 9.81)).contains(&(high.1 as f32 * pixel_m)), "{high:?}");
    assert!(above_the_horizon(&splashing(4.0, 10.45)).1 < high.1);

    let mut dry = splashing(8.0, 10.45);
    dry.environment.waters[0].level -= 50.0;
    assert_eq!(above_the_horizon(&dry), (0.0, 0));
}

#[test]
fn spray_hides_as_much_from_near_and_far_and_follows_its_seed() {
    let near = splashing(8.0, 10.45);
    let mut far = Shot {
        camera: northward(&near.environment, 2.0 * (0.1 * 30f32.to_radians().tan()).atan().to_degrees(), 64).camera,
        ..near.clone()
    };
    far.camera.position[2] = 54.0;
    let ratio = above_the_horizon(&far).0 / above_the_horizon(&near).0;
    assert!((0.8..1.25).contains(&ratio), "{ratio}");
    let mut other = near.clone();
    other.environment.splashes[0].seed = 1;
    assert_ne!(above_the_horizon(&other), above_the_horizon(&near));
}

#[test]
fn only_a_fast_bow_throws_spray() {
    let [slow, fast] = [2.0, 12.0].map(|speed| {
        let (mut environment, mut wake) = (over_water(alone([]), 0.4), Wake::default());
        (wake.position, wake.velocity) = ([0.0, EYE - 0.4, -10.0], [speed, 0.0, 0.0]);
        environment.wakes.push(wake);
        above_the_horizon(&Shot { time_s: 1e9, ..northward(&environment, 60.0, 64) }).0
    });
    assert!(slow == 0.0 && fast > 1.0, "{slow}, {fast}");
}

#[test]
fn no_rain_or_smoke_shows_under_water_or_from_under_it() {
    let mut rain = Precipitation::rain(50.0);
    rain.veil = 0.0;
    let seen = |below: f64, rain: Option<&Precipitation>, smoke_height: Option<f64>| -> Picture {
        let smoke = smoke_height.map(|height| {
            let mut smoke = ball(6.0, 1.0);
            smoke.position[1] += height;
            smoke
        });
        let mut environment = over_water(alone(smoke), below);
        environment.precipitation = rain.cloned();
        northward(&environment, 60.0, 64).transmittance()
    };
    let mut unseen = rain.clone();
    unseen.gain = 0.0;
    seen(-0.5, Some(&rain), Some(2.0)).assert_matches(&seen(-0.5, Some(&unseen), None), 1e-6, "from under water");
    seen(0.5, None, Some(-2.0)).assert_matches(&seen(0.5, None, None), 1e-6, "smoke under water");
    assert!(seen(0.5, Some(&rain), None).mean().x < seen(0.5, Some(&unseen), None).mean().x, "no rain over water");
}
