//! The shadows of models, and what else they keep from the light.

use airlight::{Fog, Moon};
use airlight_io::ShadowFilter;
use airlight_io::model::{AlphaMode, Model};
use airlight_stage::Output;
use glam::{Vec2, Vec3, vec3};
use proptest::prelude::*;

use crate::rig::*;
use crate::sets::*;

const FILTERS: [ShadowFilter; 2] = [ShadowFilter::Pcf, ShadowFilter::Variance];

/// A level square that faces up.
fn slab(middle: Vec3, half_m: f32) -> Model {
    white(vec![panel(middle, half_m * Vec3::X, half_m * Vec3::NEG_Z)])
}

#[test]
fn a_roof_shadows_the_terrain_away_from_the_sun_or_the_moon() {
    let scene = scene("[terrain]", [slab(10.0 * Vec3::Y, 4.0)]);
    let terrain = bare_land([8, 8], [30.0; 2], |_, _| 0.0);
    // It is below the roof.
    let camera = camera(5.0 * Vec3::Y, 0.0, -90.0, orthographic([64.0; 2]));
    proptest!(seeded(8), |(azimuth in 0f32..360.0, elevation in 25f32..80.0, by_moon: bool)| {
        let (mut scene, mut stage) = (scene.clone(), shared_stage());
        let environment = &mut scene.environment;
        if by_moon {
            let mut moon = Moon::default();
            (moon.azimuth, moon.elevation, moon.phase_angle) = (azimuth, elevation, Some(0.0));
            (environment.moon, environment.sun.irradiance) = (Some(moon), [0.0; 3]);
        } else {
            (environment.sun.azimuth, environment.sun.elevation) = (azimuth, elevation);
        }
        set(&mut stage, &scene, Some(&terrain));
        let [open, shaded] = [ShadowFilter::Off, ShadowFilter::Pcf].map(|filter| {
            scene.stage.shadows = filter;
            pixels(&mut stage, &frame(&scene, &camera, 64, Output::Color))
        });
        let middle_m = -10.0 / elevation.to_radians().tan() * Vec2::new(azimuth.to_radians().sin(), azimuth.to_radians().cos());
        for (index, (open, shaded)) in open.into_iter().zip(shaded).enumerate() {
            match (32.0 * device_point(index, 64) - middle_m).abs().max_element() {
                ..3.0 => assert!(shaded.y < 0.1 * open.y, "pixel {index} is lit"),
                5.0.. => assert!(shaded.y > 0.99 * open.y, "pixel {index} is in shadow"),
                _ => {}
            }
        }
    });
}

#[test]
fn a_hill_shadows_a_model_up_to_the_right_height() {
    let terrain = bare_land([65, 17], [20.0; 2], |x, _| if x >= 52 { 400.0 } else { 0.0 });
    let tower = white(cuboid(200.0 * Vec3::Y, vec3(5.0, 200.0, 5.0)));
    let scene = scene("sun = { azimuth = 90, elevation = 26.565 }\n[terrain]", [tower]);
    let mut stage = shared_stage();
    set(&mut stage, &scene, Some(&terrain));
    // The cliff is 400 m east, so its shadow reaches 200 m up.
    let [low, high] = [170.0, 230.0].map(|height_m| {
        let camera = camera(vec3(20.0, height_m, 0.0), 270.0, 0.0, perspective(1.0));
        pixels(&mut stage, &frame(&scene, &camera, 1, Output::Color))[0].y
    });
    assert!(high > 0.25 && low < 0.01, "{low} and {high}");
}

/// A wide floor under a lattice of small tiles, lit from the side.
fn pergola() -> airlight_io::Scene {
    let tile = |at: usize| slab(vec3((at % 7) as f32 * 1.13 - 3.0, 4.0, (at / 7) as f32 * 0.97 - 3.0), 0.3);
    scene("sun = { azimuth = 140, elevation = 65 }", (0..49).map(tile).chain([slab(Vec3::ZERO, 2000.0)]))
}

#[test]
fn shadows_do_not_shimmer_as_the_camera_moves_and_turns() {
    const SIDE: usize = 48;
    let (mut scene, mut stage) = (pergola(), shared_stage());
    // Texels are several times as wide as the camera's steps, and no multiple of them.
    let (height_m, pixel_m) = (3.0, 6.0 * 30f32.to_radians().tan() / SIDE as f32);
    for filter in FILTERS {
        scene.stage.shadows = filter;
        set(&mut stage, &scene, None);
        let mut view = |[east, south]: [usize; 2], azimuth_deg| {
            let eye = vec3(east as f32 * pixel_m, height_m, south as f32 * pixel_m);
            let camera = camera(eye, azimuth_deg, -90.0, perspective(60.0));
            pixels(&mut stage, &frame(&scene, &camera, SIDE as u32, Output::Cascades))
        };
        let first = view([0, 0], 0.0);
        let in_penumbra = first.iter().filter(|pixel| (0.3..0.85).contains(&pixel.x)).count();
        assert!(in_penumbra > SIDE * SIDE / 10, "only {in_penumbra} pixels could shimmer");
        for step in 1..12 {
            let ([east, south], is_turned) = ([step, step / 2], step % 2 == 0);
            let mut moved = view([east, south], if is_turned { 180.0 } else { 0.0 });
            if is_turned {
                moved.reverse();
            }
            for (x, y) in (0..SIDE - south).flat_map(|y| (0..SIDE - east).map(move |x| (x, y))) {
                let change = moved[y * SIDE + x].distance(first[(y + south) * SIDE + x + east]);
                assert!(change < 0.01, "{filter:?} changed by {change} at step {step}");
            }
        }
    }
}

#[test]
fn open_slopes_have_no_acne_and_little_light_bleeds_between_casters() {
    let camera = camera(3.0 * Vec3::Y, 0.0, -90.0, perspective(60.0));
    // The upper roof's edge falls in the middle of the lower one's shadow.
    let roofs = [slab(4.0 * Vec3::Y, 5.0), slab(vec3(5.0, 8.0, 0.0), 5.0)];
    for filter in FILTERS {
        let lit_shares = |sun: &str, roofs: &[Model]| {
            let mut scene = scene(sun, roofs.iter().cloned().chain([slab(Vec3::ZERO, 2000.0)]));
            scene.stage.shadows = filter;
            shoot(&scene, &camera, 24, Output::Cascades).into_iter().map(|pixel| (pixel.x / 0.9 - 0.25) / 0.75)
        };
        for elevation in [3, 20, 55, 90] {
            let darkest =
                lit_shares(&format!("sun = {{ azimuth = 37, elevation = {elevation} }}"), &[]).fold(1.0, f32::min);
            assert!(darkest > 0.98, "{filter:?} leaves {darkest} at {elevation} degrees");
        }
        let brightest = lit_shares("sun.elevation = 90", &roofs).fold(0.0, f32::max);
        assert!(brightest < 0.01, "{filter:?} lets {brightest} through");
    }
}

#[test]
fn light_passes_through_the_holes_of_a_mask() {
    let mut roof = slab(4.0 * Vec3::Y, 2.0);
    roof.meshes[0].primitives[0].colors = [0.0, 1.0, 1.0, 0.0].map(|alpha| [1.0, 1.0, 1.0, alpha]).into();
    roof.materials[0].alpha_mode = AlphaMode::Mask(0.5);
    let scene = scene("sun.elevation = 90", [roof, slab(Vec3::ZERO, 5.0)]);
    let seen = shoot(&scene, &camera(Vec3::Y, 0.0, -90.0, perspective(120.0)), 2, Output::Color);
    assert!(seen[0].x > 0.3 && seen[1].x < 0.01, "{seen:?}");
}

#[test]
fn the_library_shadows_fog_with_the_cascades() {
    let mut scene = scene("sun.elevation = 90", [slab(10.0 * Vec3::Y, 60.0), white(vec![wall(40.0, 5.0)])]);
    let mut fog = Fog::default();
    (fog.extinction, fog.falloff) = (0.002, 0.05);
    scene.environment.fog = Some(fog);
    let [open, shaded] = [ShadowFilter::Off, ShadowFilter::Pcf].map(|filter| {
        scene.stage.shadows = filter;
        shoot(&scene, &camera(Vec3::ZERO, 0.0, 0.0, perspective(5.0)), 4, Output::Inscatter)[5].y
    });
    // What goes is the sunlight that is scattered once, through a right angle.
    let phase = (1.0 - 0.49) / (4.0 * std::f32::consts::PI * 1.49f32.powf(1.5));
    let once = (-0.002 / 0.05f32).exp() * phase * (1.0 - (-0.002 * 40f32).exp());
    assert!((open - shaded - once).abs() < 0.1 * once, "{open} less {shaded} is not {once}");
}

#[test]
fn a_sealed_room_with_thin_walls_is_dark_at_noon() {
    let wall = |index: usize| {
        let axis = Vec3::AXES[index / 2];
        cuboid(3.0 * Vec3::Y + [2.05, -2.05][index % 2] * axis, Vec3::splat(2.1) - 2.05 * axis)
    };
    let brightest = |walls: &[usize]| {
        let mut scene = scene("sun.elevation = 70", [white(walls.iter().copied().flat_map(wall).collect())]);
        (scene.environment.sky.enabled, scene.environment.sky.multiple_scattering) = (true, false);
        scene.stage.occlusion = true;
        let camera = camera(vec3(0.3, 3.0, 1.0), 20.0, -15.0, perspective(100.0));
        shoot(&scene, &camera, 32, Output::Color).into_iter().map(Vec3::max_element).fold(0.0, f32::max)
    };
    let [sealed, roofless] = [&[0, 1, 2, 3, 4, 5][..], &[0, 1, 3, 4, 5]].map(brightest);
    assert!(roofless > 0.2 && sealed < 1e-3 * roofless, "{sealed} against {roofless}");
}

#[test]
fn without_terrain_the_planets_ground_takes_the_shadow() {
    let mut scene = scene("sun = { azimuth = 90, elevation = 45 }", [slab(10.0 * Vec3::Y, 4.0)]);
    (scene.environment.sky.enabled, scene.environment.sky.multiple_scattering) = (true, false);
    let mut stage = shared_stage();
    set(&mut stage, &scene, None);
    let camera = camera(5.0 * Vec3::Y, 0.0, -90.0, orthographic([40.0; 2]));
    let [open, shaded] = [ShadowFilter::Off, ShadowFilter::Pcf].map(|filter| {
        scene.stage.shadows = filter;
        pixels(&mut stage, &frame(&scene, &camera, 5, Output::Color))
    });
    // Only the blue light of the sky is left, 8 m to the west.
    let left = shaded[11] / open[11];
    assert!(0.0 < left.x && left.x < 0.5 * left.z && left.z < 0.3, "{left}");
    assert!(shaded[13].distance(open[13]) < 1e-3 * open[13].length());
}
