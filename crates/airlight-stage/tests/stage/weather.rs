//! Snow on models and land, displaced models, and the sketch look.

use std::sync::Arc;

use airlight_io::Scene;
use airlight_io::model::{Maps, Material, Model};
use airlight_stage::Output;
use airlight_surface::Map;
use glam::{Vec3, vec3};

use crate::rig::*;
use crate::sets::*;

const SIDE: usize = 64;

/// From above, with north up. It sees 2 m to each side.
fn from_above(scene: &Scene, output: Output) -> Vec<Vec3> {
    shoot(scene, &camera(10.0 * Vec3::Y, 0.0, -90.0, orthographic([4.0; 2])), SIDE as u32, output)
}

fn red_box(text: &str) -> Scene {
    let mut red = Material::default();
    red.base_color = [0.5, 0.0, 0.0, 1.0];
    scene(text, [model(cuboid(Vec3::ZERO, Vec3::ONE), red)])
}

/// The pixels of the box's top, which has moved east by so many.
fn top(picture: &[Vec3], east: usize) -> Vec<Vec3> {
    (20..44).flat_map(|row| &picture[row * SIDE + 20 + east..][..24]).copied().collect()
}

#[test]
fn snow_moves_with_a_model_and_turns_with_one_that_holds_it() {
    let mut scene = red_box("frost.snow = 0.25");
    let first = top(&from_above(&scene, Output::Albedo), 0);
    assert!(first.iter().any(|color| color.y > 0.7) && first.iter().any(|color| color.y < 0.1));
    scene.models[0].position[0] = 0.5;
    assert!(first.iter().zip(top(&from_above(&scene, Output::Albedo), 8)).all(|(a, b)| a.abs_diff_eq(b, 0.01)));

    scene.environment.frost.as_mut().unwrap().snow = 1.0;
    scene.models[0].roll = 180.0;
    assert!(top(&from_above(&scene, Output::Albedo), 8).iter().all(|color| color.y > 0.7));
    scene.models[0].holds_snow = Some(1.0);
    assert!(top(&from_above(&scene, Output::Albedo), 8).iter().all(|color| color.y == 0.0));
}

#[test]
fn snow_covers_level_land() {
    let (scene, mut stage) = (scene("frost.snow = 1\n[terrain]", []), shared_stage());
    set(&mut stage, &scene, Some(&bare_land([8; 2], [10.0; 2], |_, _| 50.0)));
    let above = camera(60.0 * Vec3::Y, 0.0, -90.0, orthographic([4.0; 2]));
    assert!(
        pixels(&mut stage, &frame(&scene, &above, 8, Output::Albedo)).iter().all(|color| color.min_element() > 0.7)
    );
}

#[test]
fn heights_in_texel_widths_displace_a_model_and_open_no_cracks() {
    let mut maps = Maps::default();
    let height = |column: f32| 2.0 * (std::f32::consts::TAU * column / 64.0).sin();
    maps.heights = Some(Map::new([64; 2], (0..64 * 64).map(|at| height((at % 64) as f32 + 0.5)).collect()).unwrap());
    let displaced = |mut model: Model| {
        model.apply_maps(&maps).unwrap();
        scene("", [model])
    };
    let mut floor = displaced(Model::square());
    floor.models[0].scale = [4.0; 3];
    for (at, depth) in from_above(&floor, Output::Depth).iter().enumerate() {
        assert!((10.0 - depth.x - height((at % SIDE) as f32 + 0.5) / 16.0).abs() < 3e-3, "{depth} at {at}");
    }

    let cube = Arc::clone(displaced(white(cuboid(Vec3::ZERO, Vec3::ONE))).models[0].model.get().unwrap());
    let mut edges = std::collections::HashMap::new();
    for primitive in &cube.meshes[0].primitives {
        for corners in primitive.indices.as_chunks::<3>().0 {
            let places = corners.map(|at| (Vec3::from(primitive.positions[at as usize]) * 1e4).round().as_ivec3());
            for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                *edges.entry((places[from], places[to])).or_insert(0) += 1;
                *edges.entry((places[to], places[from])).or_insert(0) -= 1;
            }
        }
    }
    assert!(edges.len() > 1000 && edges.values().all(|balance| *balance == 0));
}

#[test]
fn a_sketch_has_outlines_and_a_grain_that_moves_with_the_model() {
    let mut scene = red_box("stage.look = 'sketch'\nsun.elevation = 60");
    let before = from_above(&scene, Output::Color);
    scene.models[0].position[0] = 0.5;
    let after = from_above(&scene, Output::Color);
    let apart = |east| {
        top(&before, 0).iter().zip(top(&after, east)).skip(8).step_by(24).map(|(a, b)| a.distance(b)).sum::<f32>()
    };
    assert!(apart(8) < 0.1 * apart(0), "{} with the model and {} on the screen", apart(8), apart(0));
    let darkest = |columns: std::ops::Range<usize>| {
        (24..40)
            .map(|row| {
                before[row * SIDE..][columns.clone()]
                    .iter()
                    .map(|color| color.dot(vec3(1.0, 0.0, 0.0)))
                    .fold(1.0, f32::min)
            })
            .sum::<f32>()
    };
    assert!(darkest(16..20) < 0.7 * darkest(30..34));
}
