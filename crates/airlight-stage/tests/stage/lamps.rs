//! One set of lamps for fog and surfaces, their shadows, and things that only cast shadows.

use std::f32::consts::PI;

use airlight::{Camera, Fog, Light, Spot, UpAxis};
use airlight_io::Scene;
use airlight_io::model::{self, LightKind, Model, Node};
use airlight_stage::{Casters, Error, Output, Scenery};
use glam::{Vec2, Vec3, vec3};
use proptest::prelude::*;

use crate::rig::*;
use crate::sets::*;

const DARK: &str = "sun.irradiance = [0, 0, 0]";

fn shadowed(position: Vec3, spot: Option<Spot>) -> Light {
    let mut light = Light::new(position.as_dvec3().into(), [1.0; 3]);
    (light.spot, light.shadows) = (spot, true);
    light
}

/// A point light of one unit at the model's origin.
fn bulb(mut model: Model) -> Model {
    let mut node = Node::default();
    node.light = Some(model::Light::new(LightKind::Point, [1.0; 3], 128_000.0));
    model.nodes.push(node);
    model
}

fn with_fog(mut scene: Scene) -> Scene {
    let mut fog = Fog::default();
    (fog.extinction, fog.falloff) = (0.002, 0.01);
    scene.environment.fog = Some(fog);
    scene
}

fn sum(scene: &Scene, camera: &Camera, output: Output) -> f32 {
    shoot(scene, camera, 16, output).iter().map(|pixel| pixel.y).sum()
}

#[test]
fn an_unseen_card_throws_its_shadow_from_a_point_or_a_spot_and_the_wall_has_no_acne() {
    proptest!(seeded(6), |(x in -7f32..7.0, y in -7f32..7.0, is_spot: bool)| {
        // The card is half way to the wall, so its shadow is twice its size.
        let lamp = vec3(x, y, -4.0);
        let card = white(vec![panel(vec3(0.5 * x, 0.5 * y, -7.0), Vec3::X, Vec3::Y)]);
        let mut scene = scene(DARK, [white(vec![wall(10.0, 20.0)]), card]);
        (scene.models[1].shadow_only, scene.stage.shadow_resolution) = (true, 2048);
        scene.environment.lights.push(shadowed(lamp, is_spot.then(|| Spot::new([-x, -y, -6.0], 55.0, 58.0))));
        let shaded = shoot(&scene, &level_view(4.0), 32, Output::Color);
        scene.environment.lights[0].shadows = false;
        for (index, (open, shaded)) in shoot(&scene, &level_view(4.0), 32, Output::Color).into_iter().zip(shaded).enumerate() {
            let place_m = 4.0 * device_point(index, 32);
            let to_lamp = lamp - place_m.extend(-10.0);
            prop_assert!((open.y * PI * to_lamp.length().powi(3) / 6.0 - 1.0).abs() < 0.1, "pixel {index} is {open}");
            match place_m.abs().max_element() {
                ..1.5 => prop_assert_eq!(shaded.y, 0.0),
                2.5.. => prop_assert!(shaded.y > 0.99 * open.y, "pixel {index} is in shadow"),
                _ => {}
            }
        }
    });
}

#[test]
fn a_lamp_shines_through_its_own_housing_but_not_out_of_a_room() {
    let seen = |half_m: f32, light_shadows| {
        let mut scene =
            scene(DARK, [white(vec![wall(10.0, 20.0)]), bulb(white(cuboid(Vec3::ZERO, Vec3::splat(half_m))))]);
        (scene.models[1].shadow_only, scene.models[1].light_shadows) = (true, light_shadows);
        sum(&scene, &level_view(15.0), Output::Color)
    };
    assert!(seen(1.0, false) > 0.0 && seen(0.2, true) > 0.99 * seen(1.0, false));
    assert_eq!(seen(1.0, true), 0.0);
}

#[test]
fn a_models_lamp_glows_in_fog_as_the_environments_does_and_walls_keep_that_in() {
    let camera = camera(20.0 * Vec3::Z, 0.0, 0.0, perspective(60.0));
    let room = || white(cuboid(Vec3::ZERO, Vec3::ONE));
    let [mut own, mut placed] = [room(), bulb(room())].map(|model| with_fog(scene(DARK, [model])));
    let mut light = Light::new([0.0; 3], [1.0; 3]);
    light.radius = 0.01;
    own.environment.lights.push(light);
    (own.models[0].shadow_only, placed.models[0].shadow_only) = (true, true);
    let glow = sum(&own, &camera, Output::Inscatter);
    assert!(glow > 0.0 && (sum(&placed, &camera, Output::Inscatter) / glow - 1.0).abs() < 1e-3);
    placed.models[0].light_shadows = true;
    let left = sum(&placed, &camera, Output::Inscatter) / glow;
    assert!(left < 0.35, "{left} of the glow is left");
}

#[test]
fn the_environments_lamps_light_bare_terrain_in_any_space() {
    let (terrain, mut stage) = (bare_land([8, 8], [30.0; 2], |_, _| 0.0), shared_stage());
    let mut seen = |height_m: f64, is_z_up: bool| {
        let mut scene = scene(&format!("{DARK}\n[terrain]"), []);
        let (mut camera, mut position) = (camera(Vec3::Y, 0.0, -90.0, perspective(1.0)), [0.0, height_m, 0.0]);
        if is_z_up {
            (scene.environment.space.up, scene.environment.space.metres_per_unit) = (UpAxis::Z, 0.01);
            (camera, position) =
                (crate::rig::camera(100.0 * Vec3::Z, 0.0, 0.0, perspective(1.0)), [0.0, 0.0, 100.0 * height_m]);
        }
        scene.environment.lights.push(Light::new(position, [1.0; 3]));
        set(&mut stage, &scene, Some(&terrain));
        pixels(&mut stage, &frame(&scene, &camera, 1, Output::Color))[0].y
    };
    let ratios = Vec2::new(seen(10.0, false), seen(10.0, true)) / seen(5.0, false);
    assert!(ratios.abs_diff_eq(Vec2::splat(0.25), 0.005), "{ratios}");
}

#[test]
fn a_lamps_maps_are_redrawn_only_when_it_moves() {
    let mut scene = scene(DARK, [white(vec![wall(10.0, 20.0)])]);
    let beam = |x| shadowed(x * Vec3::X, Some(Spot::new([0.0, 0.0, -1.0], 0.0, 30.0)));
    scene.environment.lights = vec![beam(0.0), beam(1.0), beam(2.0)];
    let mut stage = shared_stage();
    set(&mut stage, &scene, None);
    let mut triangles = |scene: &Scene| {
        pixels(&mut stage, &frame(scene, &level_view(4.0), 4, Output::Color));
        stage.statistics().shadow_triangles
    };
    assert!(triangles(&scene) >= 6 && triangles(&scene) == 0);
    // It also becomes the least important.
    scene.environment.lights[0] = beam(3.0);
    assert_eq!([triangles(&scene), triangles(&scene)], [2, 0]);
}

#[test]
fn an_unseen_roof_shadows_fog_as_a_drawn_one_does() {
    let roof = white(vec![panel(vec3(0.0, 30.0, -50.0), 60.0 * Vec3::X, 60.0 * Vec3::NEG_Z)]);
    let mut scene = with_fog(scene("sun.elevation = 90", [roof, white(vec![wall(90.0, 20.0)])]));
    // Maps shadow only the direct light.
    scene.environment.sky.multiple_scattering = false;
    let camera = camera(Vec3::ZERO, 0.0, 0.0, perspective(10.0));
    let drawn = sum(&scene, &camera, Output::Inscatter);
    scene.models[0].shadow_only = true;
    assert_eq!(sum(&scene, &camera, Output::Inscatter), drawn);
    assert_eq!(
        shoot(&scene, &crate::rig::camera(Vec3::ZERO, 0.0, 90.0, perspective(1.0)), 1, Output::Depth)[0].x,
        BACKGROUND_M
    );
    scene.models.remove(0);
    let open = sum(&scene, &camera, Output::Inscatter);
    assert!(open > 5.0 * drawn, "{open} in the open, and {drawn} under the roof");
}

#[test]
fn casters_give_the_library_maps_for_the_lights_that_matter_most() {
    let mut scene = scene("", [white(vec![wall(10.0, 20.0)])]);
    scene.environment.lights = (0..20).map(|at| shadowed(vec3(0.0, 0.0, at as f32 - 20.0), None)).collect();
    let (mut casters, camera, (device, queue)) = (Casters::new(&GPU.0), level_view(4.0), &*GPU);
    let mut draw = |scenery: &Scenery| {
        let mut encoder = device.create_command_encoder(&Default::default());
        casters.set_scenery(queue, scenery).unwrap();
        casters.draw(&mut encoder, &frame(&scene, &camera, 8, Output::Color)).unwrap();
        queue.submit([encoder.finish()]);
        let lights =
            casters.light_shadows().map_or(Vec::new(), |shadows| shadows.maps.iter().map(|map| map.0).collect());
        (casters.shadow_maps().is_some(), lights)
    };
    let nearest: Vec<usize> = (12..20).rev().flat_map(|light| [light; 6]).collect();
    assert_eq!(draw(&Scenery::default().updated::<Error>(&scene, |_| unreachable!()).unwrap()), (true, nearest));
    assert_eq!(draw(&Scenery::default()), (false, Vec::new()));
}
