//! Beds, the depth of water, and what floats on it.

use airlight::WaterSurface;
use airlight_io::model::{AlphaMode, Material};
use airlight_io::{AntiAliasing, Scene};
use airlight_stage::{Error, Output, Scenery, Terrain};
use glam::Vec3;

use crate::rig::*;
use crate::sets::*;

/// It rises 1 in 20 to the east, through height 0 at the origin.
fn beach() -> Terrain {
    bare_land([101, 41], [2.0; 2], |column, _| 0.1 * (column as f32 - 50.0))
}

fn updated(last: &Scenery, scene: &Scene) -> Scenery {
    last.updated::<Error>(scene, |_| Ok(beach())).unwrap()
}

/// Depths from 10 m straight above a place, in a picture `side_m` wide.
fn from_above(scene: &Scene, place: Vec3, side_m: f32, times_s: &[f64]) -> Vec<Vec<f32>> {
    let (mut stage, camera) = (shared_stage(), camera(place + 10.0 * Vec3::Y, 0.0, -90.0, orthographic([side_m; 2])));
    set(&mut stage, scene, Some(&beach()));
    let depths = |&time_s: &f64| pixels(&mut stage, &frame(scene, &camera, 9, Output::Depth).with_time(time_s));
    times_s.iter().map(depths).map(|pixels| pixels.iter().map(|pixel| pixel.x).collect()).collect()
}

#[test]
fn a_bed_has_the_heights_of_the_ground_and_is_kept() {
    let text = "[[water]]\nswell = {}\nbed = { center = [-10, 5], size = [120, 40] }\n[terrain]\n";
    let [fresh, eroded] = ["", "erosion = 24"].map(|erosion| {
        let mut scene = scene(&format!("{text}{erosion}"), []);
        let scenery = updated(&Scenery::default(), &scene);
        let heights = |scenery: &Scenery, scene: &Scene| {
            scenery.with_bed(&scene.environment).waters[0].bed.clone().unwrap().heights.unwrap()
        };
        let map = heights(&scenery, &scene);
        let [columns, rows] = map.size();
        for (at, &height_m) in map.heights().iter().enumerate() {
            let east_m = -70.0 + 120.0 * (at % columns) as f64 / (columns - 1) as f64;
            let south_m = -25.0 + 40.0 * (at / columns) as f64 / (rows - 1) as f64;
            assert!((scenery.ground_m(east_m, south_m).unwrap() - f64::from(height_m)).abs() < 1e-3);
        }
        scene.environment.sun.elevation = 3.0;
        assert!(!scenery.is_slow_to_update(&scene) && heights(&updated(&scenery, &scene), &scene) == map);
        map
    });
    assert!(fresh.heights().iter().zip(eroded.heights()).any(|(before, after)| (before - after).abs() > 0.05));
}

#[test]
fn depth_is_that_of_the_water_where_it_covers_the_ground() {
    let depths = &from_above(&scene("[[water]]\nwind_speed = 0\n[terrain]", []), Vec3::ZERO, 72.0, &[0.0])[0];
    for (at, depth_m) in depths.iter().enumerate() {
        let ground_m = 36.0 * device_point(at, 9).x / 20.0;
        assert!((depth_m - (10.0 - ground_m.max(0.0))).abs() < 0.02, "{at}: {depth_m}");
    }
}

#[test]
fn a_raft_rides_the_swell_and_rests_on_the_beach() {
    let raft = || white(cuboid(Vec3::ZERO, Vec3::new(1.0, 0.5, 1.0)));
    let mut scene =
        scene("[[water]]\nwind_speed = 0\nswell = { height = 1.5, period = 6 }\n[terrain]", [raft(), raft()]);
    for (model, east_m) in scene.models.iter_mut().zip([-80.0, 60.0]) {
        (model.float, model.position) = (true, [east_m, 0.0, 0.0]);
    }
    let (times_s, mut surface) = ([1.0, 2.5, 4.0], WaterSurface::default());
    for (time_s, depths) in times_s.into_iter().zip(from_above(&scene, -80.0 * Vec3::X, 1.5, &times_s)) {
        surface.update(&scene.environment, time_s).unwrap();
        for at in [36, 40, 44] {
            let water_m = surface.at([-80.0 + 0.75 * f64::from(device_point(at, 9).x), 0.0, 0.0]).unwrap().position[1];
            assert!((9.5 - f64::from(depths[at]) - water_m).abs() < 0.03, "{time_s} s: {} over {water_m}", depths[at]);
        }
    }
    let top_m = 10.0 - from_above(&scene, 60.0 * Vec3::X, 1.5, &[1.0])[0][40];
    assert!((3.7..4.0).contains(&top_m), "{top_m}");
}

#[test]
fn a_river_carries_a_raft_to_the_same_place_whichever_frames_came_before() {
    let course = "[{ position = [0, 0, 50], speed = 0.5 }, { position = [0, 0, -50], speed = 0.5 }]";
    let mut scene =
        scene(&format!("[[water]]\nwind_speed = 0\ncourse = {course}"), [white(cuboid(Vec3::ZERO, Vec3::splat(0.5)))]);
    (scene.models[0].float, scene.models[0].drift) = (true, true);
    let depths = from_above(&scene, 5.05 * Vec3::NEG_Z, 4.0, &[10.1, 0.0, 3.3, 10.1]);
    assert!((depths[0][40] - 9.5).abs() < 0.1 && (depths[1][40] - 10.0).abs() < 0.1, "{depths:?}");
    assert_eq!(depths[0], depths[3]);
}

#[test]
fn anti_aliasing_keeps_up_with_the_waves() {
    let mut scene = scene("[[water]]\nwind_speed = 6\n[terrain]", [white(Vec::new())]);
    let (mut stage, camera) = (shared_stage(), camera(Vec3::new(-40.0, 3.0, 0.0), 0.0, -60.0, perspective(30.0)));
    let mut at = |scene: &Scene, steps: std::ops::RangeInclusive<u32>| {
        set(&mut stage, scene, Some(&beach()));
        let draw =
            |step| pixels(&mut stage, &frame(scene, &camera, 48, Output::Color).with_time(f64::from(step) / 60.0));
        steps.map(draw).collect::<Vec<_>>().pop().unwrap()
    };
    let (earlier, sharp) = (at(&scene, 0..=0), at(&scene, 12..=12));
    scene.stage.anti_aliasing = Some(AntiAliasing::Temporal);
    let error = |other: &[Vec3]| other.iter().zip(&sharp).map(|(a, b)| a.distance(*b)).sum::<f32>();
    let (lag, change) = (error(&at(&scene, 0..=12)), error(&earlier));
    assert!(lag < 0.6 * change, "{lag} of {change}");
}

#[test]
fn a_blended_wall_is_as_dim_under_water_as_an_opaque_one() {
    let camera = camera(Vec3::new(-80.0, -2.0, 0.0), 0.0, 0.0, perspective(20.0));
    let [opaque, blended] = [AlphaMode::Opaque, AlphaMode::Blend].map(|alpha_mode| {
        let mut material = Material::default();
        material.alpha_mode = alpha_mode;
        let mut scene =
            scene("sun.azimuth = 180\n[[water]]\nwind_speed = 0\n[terrain]", [model(vec![wall(5.0, 1.5)], material)]);
        scene.models[0].position = camera.position;
        let mut stage = shared_stage();
        set(&mut stage, &scene, Some(&beach()));
        pixels(&mut stage, &frame(&scene, &camera, 5, Output::Color))[12]
    });
    assert!(opaque.x < 0.3 * opaque.z && blended.distance(opaque) < 0.1 * opaque.length(), "{opaque} {blended}");
}
