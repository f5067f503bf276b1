//! How models take light, in a vacuum where it can be worked out by hand.

use std::f32::consts::PI;

use airlight::Fog;
use airlight_io::model::{AlphaMode, Image, Light, LightKind, Material, Model, Node, Texture, Transform};
use airlight_stage::Output;
use glam::{Vec3, vec3};

use crate::rig::*;
use crate::sets::*;

const LUX_PER_UNIT: f32 = 128_000.0;
const DARK: &str = "sun.irradiance = [0, 0, 0]";

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, share: f32) {
    assert!(found.distance(expected) <= share * expected.length() + 1e-9, "{found}, not {expected}");
}

#[test]
fn a_matt_surface_follows_lamberts_law_and_a_rough_metal_gains_no_light() {
    let mut paint = Material::default();
    paint.base_color = [0.8, 0.5, 0.2, 1.0];
    for elevation in [0.0, 30.0, 60f32] {
        let sun = format!("sun = {{ azimuth = 180, elevation = {elevation}, irradiance = [2, 2, 2] }}");
        let seen = |material| {
            shoot(&scene(&sun, [model(vec![wall(5.0, 1.0)], material)]), &level_view(0.5), 1, Output::Color)[0]
        };
        let lambert = vec3(0.8, 0.5, 0.2) * 2.0 * elevation.to_radians().cos() / PI;
        assert_near(seen(paint.clone()), lambert, 0.04);
        // At a roughness of 1, GGX is 1 / (2 pi (n.l + n.v)).
        let mut metal = paint.clone();
        metal.metallic = 1.0;
        assert_near(seen(metal), lambert / (2.0 + 2.0 * elevation.to_radians().cos()), 0.01);
    }
}

#[test]
fn textures_stand_upright_and_are_srgb_and_normal_maps_follow_a_mirror() {
    let mut model = white(vec![wall(5.0, 1.0)]);
    let corners = vec![[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [188, 188, 188, 255]];
    model.images = vec![Image::new(2, 2, corners), Image::new(1, 1, vec![[204, 179, 215, 255]])];
    let mut squares = Texture::new(0);
    squares.sampler.nearest = true;
    (model.materials[0].base_color_texture, model.materials[0].normal_texture) = (Some(squares), Some(Texture::new(1)));
    let mut scene = scene("", [model]);
    let albedo = shoot(&scene, &level_view(1.0), 8, Output::Albedo);
    for (index, color) in [(9, Vec3::X), (14, Vec3::Y), (49, Vec3::Z), (54, Vec3::splat(0.503))] {
        assert_near(albedo[index], color, 0.01);
    }
    for side in [1.0, -1.0] {
        scene.models[0].scale[0] = side;
        let normal = 2.0 * shoot(&scene, &level_view(0.5), 1, Output::Normals)[0] - 1.0;
        assert_near(normal, vec3(0.6 * side as f32, 0.404, 0.686).normalize(), 0.01);
    }
}

#[test]
fn a_mask_cuts_holes_in_depth() {
    let mut model = white(vec![wall(5.0, 1.0)]);
    model.meshes[0].primitives[0].colors = [0.0, 1.0, 1.0, 0.0].map(|alpha| [1.0, 1.0, 1.0, alpha]).into();
    model.materials[0].alpha_mode = AlphaMode::Mask(0.75);
    let depths = shoot(&scene("", [model]), &level_view(1.0), 8, Output::Depth);
    assert_eq!(
        depths[..8].iter().map(|depth| depth.x < 6.0).collect::<Vec<_>>(),
        [0, 1, 2, 3, 4, 5, 6, 7].map(|x| x >= 6)
    );
}

/// A black wall that gives off `radiance`.
fn glowing(distance_m: f32, radiance: Vec3, alpha: Option<f32>) -> Model {
    let mut glow = Material::default();
    (glow.base_color, glow.emissive) = ([0.0, 0.0, 0.0, alpha.unwrap_or(1.0)], (LUX_PER_UNIT * radiance).into());
    glow.alpha_mode = if alpha.is_some() { AlphaMode::Blend } else { AlphaMode::Opaque };
    model(vec![wall(distance_m, 50.0)], glow)
}

#[test]
fn blended_surfaces_are_sorted_and_each_is_fogged_at_its_own_distance() {
    let panes = [
        (100.0, Vec3::X, Some(0.5)),
        (200.0, Vec3::Y, Some(0.25)),
        (300.0, Vec3::Z, None),
        (400.0, Vec3::ONE, Some(1.0)),
    ];
    for order in [[0, 1, 2, 3], [3, 2, 1, 0], [1, 3, 0, 2]] {
        let mut scene = scene(DARK, order.map(|at| glowing(panes[at].0, panes[at].1, panes[at].2)));
        let mut fog = Fog::default();
        (fog.extinction, fog.falloff) = (0.002, 0.0);
        scene.environment.fog = Some(fog);
        let seen = shoot(&scene, &camera(Vec3::ZERO, 0.0, 0.0, perspective(1.0)), 1, Output::Color)[0];
        assert_near(seen, vec3(0.5, 0.5 * 0.25, 0.5 * 0.75) * vec3(-0.2, -0.4, -0.6).exp(), 0.01);
    }
}

/// A white wall 10 m north, lit by a copy of `light` at each of `places_m`.
fn lit_wall(light: Light, places_m: &[Vec3]) -> Vec<Vec3> {
    let (mut model, mut lamp) = (white(vec![wall(10.0, 20.0)]), Node::default());
    (lamp.light, lamp.instances) = (Some(light), places_m.iter().map(|&place| Transform::at(place.into())).collect());
    model.nodes.push(lamp);
    shoot(&scene(DARK, [model]), &camera(Vec3::ZERO, 0.0, 0.0, perspective(60.0)), 32, Output::Color)
}

#[test]
fn lamps_fall_off_with_the_square_of_distance_within_their_range_and_cone() {
    let on_wall = |index| (device_point(index, 32) * 30f32.to_radians().tan()).extend(-1.0) * 10.0;
    let (color, candela) = (vec3(1.0, 0.5, 0.25), 5000.0);
    let lambert = |to_lamp: Vec3| color * candela / LUX_PER_UNIT / PI * to_lamp.z / to_lamp.length().powi(3);

    // More than fit in one word of a tile's mask.
    let places_m: Vec<_> = (0..40).map(|at| vec3((at % 8) as f32 - 5.0, (at / 8) as f32, -9.0)).collect();
    let mut bulb = Light::new(LightKind::Point, color.into(), candela);
    bulb.range_m = Some(2.5);
    for (index, seen) in lit_wall(bulb, &places_m).into_iter().enumerate() {
        let window = |to_lamp: Vec3| lambert(to_lamp) * (1.0 - (to_lamp.length() / 2.5).powi(4)).max(0.0);
        assert_near(seen, places_m.iter().map(|&place| window(place - on_wall(index))).sum(), 0.05);
    }

    let spot = Light::new(LightKind::Spot { inner_rad: 0.2, outer_rad: 0.4 }, color.into(), candela);
    for (index, seen) in lit_wall(spot, &[Vec3::ZERO]).into_iter().enumerate() {
        match on_wall(index).angle_between(Vec3::NEG_Z) {
            ..0.2 => assert_near(seen, lambert(-on_wall(index)), 0.05),
            0.4.. => assert_eq!(seen, Vec3::ZERO),
            _ => assert!(seen.x > 0.0 && seen.x < lambert(-on_wall(index)).x),
        }
    }
    let beam = Light::new(LightKind::Directional, color.into(), candela);
    assert_near(lit_wall(beam, &[Vec3::ZERO])[0], lambert(Vec3::Z), 0.05);
}

#[test]
fn of_too_many_lamps_the_nearest_stay() {
    let bulb = Light::new(LightKind::Point, [1.0; 3], 5000.0);
    // The others are behind the wall.
    let mut places_m: Vec<_> = (0..2100).map(|at| vec3(0.0, 0.0, -100.0 - at as f32)).collect();
    places_m.push(vec3(0.0, 0.0, -5.0));
    assert_eq!(lit_wall(bulb, &places_m), lit_wall(bulb, &places_m[2100..]));
}

#[test]
fn a_scene_scales_a_models_lights_and_glow() {
    let (mut model, mut lamp) = (white(vec![wall(1.0, 1.0)]), Node::default());
    lamp.light = Some(Light::new(LightKind::Point, [1.0, 0.0, 0.0], 1000.0));
    model.nodes.push(lamp);
    model.materials[0].emissive = [0.0, 1000.0, 0.0];
    let mut scene = scene(DARK, [model]);
    let plain = shoot(&scene, &level_view(0.5), 1, Output::Color)[0];
    (scene.models[0].lights, scene.models[0].emission) = (3.0, 5.0);
    assert!(plain.x > 0.0 && plain.y > 0.0);
    assert_near(shoot(&scene, &level_view(0.5), 1, Output::Color)[0], plain * vec3(3.0, 5.0, 1.0), 0.002);
}

#[test]
fn a_light_from_behind_shows_on_leaves_and_on_unlit_surfaces_alone() {
    let seen = |translucency, unlit| {
        let mut model = white(vec![wall(5.0, 1.0)]);
        (model.materials[0].translucency, model.materials[0].unlit) = (translucency, unlit);
        shoot(&scene("sun = { azimuth = 0, elevation = 30 }", [model]), &level_view(0.5), 1, Output::Color)[0]
    };
    assert_eq!(seen(0.0, false), Vec3::ZERO);
    assert_near(seen(0.4, false), Vec3::splat(0.4 * 30f32.to_radians().cos() / PI), 0.02);
    assert_near(seen(0.0, true), Vec3::splat(0.5 / PI), 0.01);
}
