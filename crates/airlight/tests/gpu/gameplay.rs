//! The controls that are not physical, and the distance beyond which a host may cull.

use airlight::{Depth, Environment, Fog, Haze, HazeMeasure, HostBindings, RampStop};
use glam::{Vec3, Vec4};

use crate::harness::{Picture, Shot, assert_close, clear_day, evaluate, misty_day, perspective};

/// One pixel for each distance, all along nearly the same level ray.
fn range(environment: &Environment, distances: &[f32]) -> Shot {
    Shot::new(environment, perspective(2.0, 100.0, 0.5, 0.01), [distances.len() as u32, 1])
        .with_depth(|x, _| distances[x as usize])
}

fn vacuum_with_haze(start: f32, end: f32, color: Option<[f32; 3]>) -> Environment {
    let (mut environment, mut haze) = (clear_day(30.0), Haze::default());
    (haze.start, haze.end, haze.color) = (start, end, color);
    (environment.sky.enabled, environment.haze) = (false, Some(haze));
    environment
}

#[test]
fn max_opacity_scales_the_fogs_opacity_and_light() {
    let mut environment = misty_day(30.0);
    environment.sky.enabled = false;
    let distances = [10.0, 300.0, 2000.0, 20e3];
    let full = range(&environment, &distances);
    environment.fog.as_mut().unwrap().max_opacity = 0.6;
    let capped = range(&environment, &distances);
    let (dimmed, added) = (full.transmittance(), full.inscatter());
    capped.transmittance().assert_matches(
        &Picture::from_fn(full.size, |x, y| 1.0 - 0.6 * (1.0 - dimmed.at(x, y))),
        0.001,
        "opacity",
    );
    capped.inscatter().assert_matches(&Picture::from_fn(full.size, |x, y| 0.6 * added.at(x, y)), 0.01, "light");
}

#[test]
fn fog_of_no_opacity_leaves_the_air_to_dim_a_target() {
    let mut environment = misty_day(30.0);
    environment.fog.as_mut().unwrap().max_opacity = 0.0;
    let clear = range(&clear_day(30.0), &[2000.0, 30e3]).traced_transmittance();
    range(&environment, &[2000.0, 30e3]).transmittance().assert_matches(&clear, 0.005, "air alone");
}

#[test]
fn visibility_leaves_a_twentieth_of_the_contrast() {
    let mut environment = clear_day(30.0);
    (environment.sky.enabled, environment.fog) = (false, Some(Fog::from_visibility(800.0, 0.0)));
    assert_close(range(&environment, &[800.0]).transmittance().mean(), Vec3::splat(0.05), 0.001, "at the visibility");
}

#[test]
fn a_fog_ramp_is_hit_at_its_distances_on_transparents_too() {
    let mut environment = misty_day(30.0);
    environment.sky.enabled = false;
    let distances = [40.0, 100.0, 300.0, 500.0, 2000.0, 9000.0];
    let plain = range(&environment, &distances).inscatter();
    let (near, middle, far) = (Vec3::new(1.0, 0.2, 0.2), Vec3::new(0.2, 2.0, 0.4), Vec3::new(0.1, 0.3, 1.0));
    environment.fog.as_mut().unwrap().ramp =
        [(100.0, near), (500.0, middle), (2000.0, far)].map(|(at, tint)| RampStop::new(at, tint.into())).into();

    let shot = range(&environment, &distances);
    let positions: Vec<_> =
        (0..).zip(distances).map(|(x, distance)| [shot.ray(x, 0).direction.as_vec3() * distance; 2]).collect();
    let bindings = HostBindings::new(0, 2).with_light(false).with_reflection(false);
    let (opaque, transparent) =
        (shot.inscatter(), evaluate(&shot, &bindings, "airlight_inscatter(airlight_transport(a))", &positions));
    for (x, tint) in (0..).zip([near, near, near.midpoint(middle), middle, far, far]) {
        assert_close(opaque.rgb(x, 0), plain.rgb(x, 0) * tint, 0.01, "opaque");
        assert_close(transparent[x as usize], plain.rgb(x, 0) * tint, 0.01, "transparent");
    }
}

#[test]
fn a_neutral_ramp_changes_nothing() {
    let mut shot = Shot::new(&misty_day(30.0), perspective(20.0, 0.0, 5.0, 60.0), [12, 8]).with_scenery(9000.0);
    let plain = shot.render();
    shot.environment.fog.as_mut().unwrap().ramp = vec![RampStop::new(10.0, [1.0; 3]), RampStop::new(700.0, [1.0; 3])];
    shot.render().assert_matches(&plain, 1e-4, "white ramp");
}

#[test]
fn haze_rises_evenly_from_start_to_end_with_its_ramp() {
    let mut environment = vacuum_with_haze(100.0, 500.0, Some([0.2, 0.4, 0.8]));
    let haze = environment.haze.as_mut().unwrap();
    haze.max_opacity = 0.8;
    haze.ramp = vec![RampStop::new(300.0, [1.0; 3]), RampStop::new(500.0, [2.0, 1.0, 0.5])];
    let found = range(&environment, &[50.0, 100.0, 200.0, 500.0, 4000.0]).with_color(|_, _| Vec4::ONE).render();
    let (plain, tinted) = (Vec3::new(0.2, 0.4, 0.8), Vec3::splat(0.4));
    for (x, (opacity, color)) in (0..).zip([(0.0, plain), (0.0, plain), (0.2, plain), (0.8, tinted), (0.8, tinted)]) {
        assert_close(found.rgb(x, 0), Vec3::ONE.lerp(color, opacity), 0.001, "haze");
    }
}

#[test]
fn haze_can_follow_raw_depth() {
    let mut environment = vacuum_with_haze(0.01, 0.002, Some([1.0; 3]));
    environment.haze.as_mut().unwrap().measure = HazeMeasure::RawDepth;
    let shot = Shot { depth_kind: Depth::Reversed, ..range(&environment, &[0.5, 0.008, 0.004, 0.001]) };
    let expected = [1.0, 0.75, 0.25, 0.0];
    shot.transmittance().assert_matches(
        &Picture::from_fn(shot.size, |x, _| Vec4::splat(expected[x as usize])),
        0.001,
        "raw depth",
    );
}

#[test]
fn geometry_at_the_cull_distance_looks_like_none() {
    let mut hazy = vacuum_with_haze(500.0, 3000.0, None);
    hazy.sky.enabled = true;
    for (environment, highest) in [(hazy, 1e4), (misty_day(30.0), 150.0)] {
        let distance = environment.cull_distance([0.0, 2.0, 0.0], highest).unwrap();
        // From level up to the steepest ray that can still meet geometry there.
        let steepest = ((highest - 2.0) / distance).min(0.5).asin().to_degrees();
        let empty = Shot::new(&environment, perspective(2.0, 100.0, steepest / 2.0, steepest as f32), [3, 8]);
        let wall = empty.clone().with_depth(|_, _| distance as f32).with_color(|_, _| Vec4::splat(0.1));
        assert!(wall.transmittance().colors().all(|(.., through)| through.max_element() <= 0.002));
        wall.render().assert_matches(&empty.render(), 0.02, "culled");
        assert!(
            empty.with_depth(|_, _| 0.6 * distance as f32).transmittance().rgb(1, 0).x > 0.005,
            "{distance} m is wastefully far"
        );
    }
}

#[test]
fn nothing_may_be_culled_when_the_fog_never_closes() {
    let eye = [0.0, 2.0, 0.0];
    assert_eq!(clear_day(30.0).cull_distance(eye, 100.0), None);
    assert_eq!(misty_day(30.0).cull_distance([0.0, 3000.0, 0.0], 3000.0), None);
    let (mut foggy, mut hazy) = (misty_day(30.0), vacuum_with_haze(0.0, 900.0, None));
    foggy.fog.as_mut().unwrap().max_opacity = 0.99;
    hazy.haze.as_mut().unwrap().max_opacity = 0.99;
    assert_eq!([foggy, hazy].map(|environment| environment.cull_distance(eye, 100.0)), [None, None]);
}
