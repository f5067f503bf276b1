//! Animation, skins and morph targets.

use super::writer::*;
use crate::assert_near;
use glam::{Mat4, Quat, Vec3};
use serde_json::json;

#[test]
fn each_interpolation_gives_its_curve_and_holds_its_ends() {
    let along_x = |values: &[f32]| values.iter().flat_map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>();
    let mut file = Gltf::triangle();
    file.animate(0, "translation", "STEP", &[1.0, 3.0], &along_x(&[1.0, 27.0]));
    file.animate(0, "translation", "LINEAR", &[1.0, 3.0], &along_x(&[1.0, 27.0]));
    // The values and slopes of t³, which a cubic spline must reproduce.
    file.animate(0, "translation", "CUBICSPLINE", &[1.0, 3.0], &along_x(&[99.0, 1.0, 3.0, 27.0, 27.0, 99.0]));
    let model = file.read().unwrap();
    for (animation, expected) in [1.0, 7.5, 3.375].into_iter().enumerate() {
        let found = [0.0, 1.5, 9.0].map(|time_s| bounds(&model, &[(animation, time_s)])[0]);
        assert_near(found, [1.0, expected, 27.0], 1e-5);
    }
}

#[test]
fn rotations_take_the_shorter_arc_at_an_even_pace() {
    let mut file = Gltf::triangle();
    let keys = [Quat::IDENTITY, -Quat::from_rotation_y(120f32.to_radians())].map(|turn| turn.to_array());
    file.animate(0, "rotation", "LINEAR", &[0.0, 4.0], keys.as_flattened());
    assert_near(bounds(&file.read().unwrap(), &[(0, 1.0)]), [0.0, 0.0, -0.5, 0.75f64.sqrt(), 2.0, 0.0], 1e-4);
}

/// Its tip has a morph target that raises it by 1, and hangs half on a joint at height 1. The animations turn that
/// joint by a right angle, and set the target's weight to 2.
pub fn rigged_triangle() -> Gltf {
    let mut file = Gltf::triangle();
    let joints = file.accessor("VEC4", 5121, &[0, 9, 9, 9, 0, 0, 0, 0, 0, 1, 0, 0]);
    let weights = file.accessor("VEC4", 5121, &[255, 0, 0, 0, 255, 0, 0, 0, 100, 100, 0, 0]);
    let binds = [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_Y)].map(|matrix| matrix.to_cols_array());
    let (binds, raised) = (file.floats("MAT4", binds.as_flattened()), [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    let target = json!({ "POSITION": file.floats("VEC3", &raised) });
    file.primitive("attributes.JOINTS_0", joints).primitive("attributes.WEIGHTS_0", weights);
    file.primitive("targets", vec![target]).set("skins", json!([{ "joints": [1, 2], "inverseBindMatrices": binds }]));
    // A skinned node's own transform must be ignored.
    let skinned = json!({ "mesh": 0, "skin": 0, "translation": [50, 0, 0] });
    file.set("nodes", json!([skinned, { "children": [2] }, { "translation": [0, 1, 0] }]))
        .set("scenes.0.nodes", [0, 1]);
    file.animate(2, "rotation", "LINEAR", &[1.0], &Quat::from_rotation_x(90f32.to_radians()).to_array());
    file.animate(0, "weights", "LINEAR", &[0.0, 2.0], &[0.0, 2.0]);
    file
}

#[test]
fn vertices_are_morphed_and_then_skinned() {
    let model = rigged_triangle().read().unwrap();
    let tip =
        |playing: &[_]| model.pose(playing).deform(&model, 0, &model.meshes[0].primitives[0]).unwrap().positions[2];
    assert_near(bounds(&model, &[]), [0.0, 0.0, 0.0, 1.0, 2.0, 0.0], 1e-5);
    assert_near(tip(&[(1, 1.0)]), [0.0, 3.0, 0.0], 1e-5);
    assert_near(tip(&[(0, 1.0)]), [0.0, 1.5, 0.5], 1e-5);
    assert_near(tip(&[(0, 1.0), (1, 2.0)]), [0.0, 2.5, 1.5], 1e-5);
    assert_near(
        bounds(&rigged_triangle().set("meshes.0.weights", [0.5]).read().unwrap(), &[]),
        [0.0, 0.0, 0.0, 1.0, 2.5, 0.0],
        1e-5,
    );
}
