//! Bolts and their flashes.

use airlight::{Cloud, Environment, HostBindings, Lightning, Volume};
use glam::Vec3;

use super::{EYE, alone, northward};
use crate::harness::{Shot, assert_at_most, evaluate, misty_day, perspective};

fn struck(mut environment: Environment) -> Shot {
    let mut lightning = Lightning::new([0.0, EYE - 500.0, -2000.0], 0.0);
    (lightning.height, lightning.color) = (Some(800.0), [1.0; 3]);
    environment.lightning.push(lightning);
    northward(&environment, 50.0, 48)
}

fn light_at(shot: &Shot, time_s: f64) -> f32 {
    Shot { time_s, ..shot.clone() }.render().mean().y
}

#[test]
fn the_channel_gives_its_candela_at_any_resolution_and_branches_add_to_it() {
    let branched = struck(alone([]));
    let mut bare = branched.clone();
    bare.environment.lightning[0].branching = 0.0;
    let mut far = bare.environment.clone();
    far.lightning[0].position[2] = -40e3;
    // Irradiance on the film, over the area of the picture one metre from the eye.
    let expected = 1e9 / 128_000.0 / 40e3f32.powi(2) / (2.0 * 1.5f32.to_radians().tan()).powi(2);
    for side in [24, 96] {
        let found = northward(&far, 3.0, side).render().mean().y;
        assert_at_most((found / expected - 1.0).abs(), 0.05, "error of a bolt's light");
    }
    let lit = |shot: &Shot| shot.render().colors().filter(|(.., color)| color.y > expected).count();
    assert!(lit(&branched) > lit(&bare) * 5 / 4, "{} and {}", lit(&branched), lit(&bare));
}

#[test]
fn a_flash_flickers_with_its_strokes_and_repeats_at_its_interval() {
    let mut shot = northward(&struck(alone([])).environment, 90.0, 4);
    let light: Vec<_> = (-1..=24).map(|frame| light_at(&shot, f64::from(frame) / 60.0 + 1e-6)).collect();
    let peaks = light.windows(3).filter(|near| near[1] > 1.2 * near[0] && near[1] > near[2]).count();
    assert_eq!((light[0], peaks, light[25]), (0.0, 3, 0.0), "{light:?}");

    let lightning = &mut shot.environment.lightning[0];
    (lightning.interval, lightning.spread, lightning.candela) = (Some(1.0), 300.0, 1e11);
    let lit = (0..25).filter(|fifth| light_at(&shot, 1000.1 + 0.2 * f64::from(*fifth)) > 0.0).count();
    assert_eq!(lit, 10, "five flashes of 0.4 s");
}

#[test]
fn geometry_and_cloud_hide_a_bolt() {
    let open = struck(alone([]));
    assert_eq!(open.clone().with_depth(|_, _| 1000.0).render().mean(), Vec3::ZERO);

    let mut cloud = Volume::default();
    (cloud.center, cloud.size, cloud.extinction) = ([0.0, EYE, -500.0], [2000.0, 2000.0, 100.0], 0.03);
    cloud.albedo = [0.0; 3];
    let mut veiled = open.clone();
    veiled.environment.volumes.push(cloud);
    let left = veiled.settled().mean().y / open.render().mean().y;
    assert_at_most((left.ln() + 3.0).abs(), 0.2, "error of the optical depth before a bolt");
}

#[test]
fn a_flash_lights_fog_cloud_and_ground_from_outside_the_picture() {
    let aside = |environment| {
        let mut shot = struck(environment);
        shot.environment.sun.irradiance = [0.0; 3];
        shot.environment.lightning[0].position = [1500.0, 0.0, -1000.0];
        northward(&shot.environment, 20.0, 4)
    };
    let mut cloudy = alone([]);
    let mut cloud = Cloud::default();
    cloud.position = [0.0, EYE, -1000.0];
    cloudy.clouds.push(cloud);
    for (shot, what) in [(aside(misty_day(20.0)), "fog"), (aside(cloudy).in_flight(), "cloud")] {
        let [lit, after] = [0.0, 0.4].map(|time_s| light_at(&shot, time_s));
        assert!(lit > 1e-5 && after == 0.0, "{what}: {lit}, and then {after}");
    }

    // Five lamps share three times the channel's light, about 1,700 m from the point.
    let lamps = (0..5).map(|lamp| format!("airlight_light_irradiance({lamp}u, a)")).collect::<Vec<_>>().join(" + ");
    let bindings = HostBindings::new(0, 2).with_reflection(false).with_transport(false);
    let ground = evaluate(&aside(alone([])), &bindings, &lamps, &[[Vec3::new(0.0, -100.0, -1000.0); 2]])[0].y;
    assert_at_most((ground / (3e9 / 128_000.0 / 1700f32.powi(2)) - 1.0).abs(), 0.3, "error of the light on the ground");
}

#[test]
fn a_flash_is_finite_with_the_eye_in_it_and_leaves_nothing_one_frame_after_it_ends() {
    let mut shot = northward(&struck(misty_day(20.0)).environment, 90.0, 12);
    shot.camera = perspective(EYE, 0.0, 80.0, 90.0);
    let lightning = &mut shot.environment.lightning[0];
    (lightning.position, lightning.candela) = (shot.camera.position, 1e11);
    let before = Shot { time_s: -0.1, ..shot.clone() }.render();
    let during = shot.render();
    assert!(during.is_finite() && during.mean().y > before.mean().y, "{}", during.mean());
    assert!(light_at(&shot, 0.39).is_finite());
    assert_eq!(Shot { time_s: 0.39 + 1.0 / 60.0, ..shot }.render(), before);
}
