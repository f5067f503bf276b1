//! Rain and snow.

use airlight::{CloudKind, CloudLayer, Environment, Exclusion, Precipitation};
use glam::Vec3;

use super::{EYE, alone, hidden, northward};
use crate::harness::{Block, Blocks, Picture, Shot, assert_at_most, clear_day, misty_day};

/// With no veil, so that only drops hide anything, and a wall 4 m away.
fn falling(mut precipitation: Precipitation, side: u32) -> Shot {
    let mut environment = alone([]);
    precipitation.veil = 0.0;
    environment.precipitation = Some(precipitation);
    northward(&environment, 80.0, side).with_depth(|_, _| 4.0)
}

fn downpour() -> Shot {
    falling(Precipitation::rain(50.0), 48)
}

#[test]
fn near_drops_hide_what_marshall_and_palmers_do_at_any_resolution() {
    let expected = 1.7 * 0.5 * std::f32::consts::PI * 8000e-6 / (4.1 * 50f32.powf(-0.21)).powi(3);
    let [coarse, fine] = [32, 96].map(|side| {
        let shot = falling(Precipitation::rain(50.0), side).with_depth(|_, _| 1.7);
        (0..16).map(|second| hidden(&Shot { time_s: second.into(), ..shot.clone() })).sum::<f32>() / 16.0
    });
    assert_at_most((fine / coarse - 1.0).abs(), 0.1, "change with three times the pixels");
    // Those within a hand of the lens fade out.
    assert_at_most((fine / expected - 1.0).abs(), 0.25, "error of the area hidden within 1.7 m");
}

/// How much more a picture changes from left to right than from top to bottom, and along one diagonal than the other.
fn grain(picture: &Picture) -> [f32; 2] {
    let change = |[right, down]: [i32; 2]| -> f32 {
        let inner = (1..47).flat_map(|x| (1..47).map(move |y| (x, y)));
        inner
            .map(|(x, y)| {
                (picture.at(x as u32, y as u32).x - picture.at((x + right) as u32, (y + down) as u32).x).powi(2)
            })
            .sum()
    };
    [change([1, 0]) / change([0, 1]), change([1, -1]) / change([1, 1])]
}

#[test]
fn rain_falls_in_streaks_that_lean_with_the_wind_and_snow_in_flakes() {
    let [upright, _] = grain(&downpour().transmittance());
    let [round, _] = grain(&falling(Precipitation::snow(2.0), 48).transmittance());
    let mut windy = Precipitation::rain(50.0);
    windy.wind_speed = Some(7.0);
    let [_, leaning] = grain(&falling(windy, 48).transmittance());
    assert!(upright > 3.0 && leaning > 3.0 && (0.5..2.0).contains(&round), "{upright}, {leaning}, {round}");
}

#[test]
fn nothing_falls_under_a_roof_but_rain_reaches_a_narrow_street() {
    let among = |blocks: Vec<Block>| {
        let blocks = Blocks(blocks).placed(Default::default(), Vec3::Y * EYE as f32);
        hidden(&Shot { occluders: blocks.occluders(), ..downpour() }) / hidden(&downpour())
    };
    for height in [3.0, 30.0] {
        assert_at_most(among(vec![Block::new([0.0, height, 0.0], [24.0, 0.05, 24.0])]), 0.001, "rain under a roof");
    }
    let walls = [-3.5, 3.5].map(|east| Block::new([east, 0.0, 0.0], [0.2, 30.0, 60.0]));
    assert_at_most(1.0 - among(walls.into()), 0.1, "rain lost between high walls");
}

#[test]
fn nothing_falls_in_an_exclusion() {
    let (mut shot, mut room) = (downpour(), Exclusion::default());
    room.center = shot.camera.position;
    shot.environment.exclusions.push(room);
    assert_eq!(hidden(&shot), 0.0);
    assert!(hidden(&shot.with_depth(|_, _| 0.0)) > 0.0, "no rain outside");
}

#[test]
fn rain_follows_the_cover_and_wind_of_the_clouds_and_stops_above_them() {
    let mut layer = CloudLayer::new(CloudKind::Stratus, 0.25);
    (layer.wind_speed, layer.wind_direction) = (10.0, 45.0);
    let found = Precipitation::default().explicit(&[CloudLayer::new(CloudKind::Cirrus, 1.0), layer]);
    let found = [found.cover, found.top, found.wind_speed, found.wind_direction].map(Option::unwrap);
    assert!(found.iter().zip([0.5, 500.0, 5.0, 45.0]).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?}");

    for (cover, top) in [(0.0, 1000.0), (1.0, EYE as f32 - 5.0)] {
        let mut rain = Precipitation::rain(50.0);
        (rain.cover, rain.top) = (Some(cover), Some(top));
        assert_eq!(hidden(&falling(rain, 48)), 0.0);
    }
}

/// Per metre, on a level sight at the cameras' height.
fn extinction(environment: &Environment) -> f32 {
    -northward(environment, 1.0, 1).with_depth(|_, _| 300.0).transmittance().mean().y.ln() / 300.0
}

#[test]
fn visibility_falls_with_the_rate_in_clear_air_and_in_fog_and_daylight_remains() {
    // Per kilometre, from the size distributions.
    let cases = [
        (clear_day(20.0), Precipitation::rain(25.0), 0.365 * 25f32.powf(0.63)),
        (misty_day(20.0), Precipitation::snow(1.0), 3.34),
    ];
    for (dry, mut precipitation, expected) in cases {
        (precipitation.base, precipitation.gain) = (EYE as f32, 0.0);
        let mut wet = dry.clone();
        wet.precipitation = Some(precipitation);
        let added = 1e3 * (extinction(&wet) - extinction(&dry));
        assert_at_most((added / expected - 1.0).abs(), 0.03, "error of the veil's extinction");
        let [dry, wet] = [dry, wet].map(|environment| northward(&environment, 90.0, 4).render().mean().y);
        assert!(wet > 0.25 * dry, "{wet} in the wet and {dry} in the dry");
    }
}
