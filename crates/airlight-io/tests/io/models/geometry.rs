//! Containers, accessors, compression and the tree of nodes.

use super::writer::*;
use crate::{assert_near, seeded};
use airlight_io::model::{Lens, LightKind, Model};
use glam::{Mat4, Quat, Vec3};
use proptest::prelude::*;
use serde_json::json;
use std::{f32::consts::FRAC_1_SQRT_2, path::Path};

#[test]
fn every_container_gives_the_same_model() {
    let file = Gltf::triangle();
    let model = file.read().unwrap();
    assert_eq!((corners(&model), model.triangles()), (TRIANGLE.to_vec(), 1));
    assert_eq!(model.meshes[0].primitives[0].normals, [[0.0, 0.0, 1.0]; 3]);

    for line_end in ["\r\n", "\r"] {
        let saved = format!("\u{feff}{}{line_end}", file.text(None).replace('\n', line_end));
        assert_eq!(read(saved.as_bytes()).unwrap(), model);
    }
    assert_eq!(file.clone().set("accessors.0.count", 3.0).read().unwrap(), model);
    for uri in ["my%20data/%E2%9D%A4.bin", "my data\\❤.bin"] {
        let beside = |path: &Path| {
            assert_eq!(path, Path::new("my data/❤.bin"));
            Ok(file.binary.clone())
        };
        assert_eq!(Model::read_gltf(file.text(Some(uri)).as_bytes(), &beside).unwrap(), model);
    }
}

#[test]
fn interleaved_quantised_and_sparse_accessors_give_their_values() {
    let mut file = Gltf::triangle();
    let rows = [[9, 0, 0, 0], [9, i16::MAX, 0, i16::MIN], [9, 0, -16384, 0]];
    let bytes: Vec<_> = rows.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
    let view = file.view(&bytes);
    let quantised = json!({ "bufferView": view, "byteOffset": 2, "type": "VEC3", "componentType": 5122, "count": 3 });
    file.set("accessors.0", quantised).set("bufferViews.1.byteStride", 8);
    assert_eq!(corners(&file.read().unwrap())[3..8], [32767.0, 0.0, -32768.0, 0.0, -16384.0]);
    let normalised = corners(&file.set("accessors.0.normalized", true).read().unwrap());
    assert_near::<5>(<[f32; 5]>::try_from(&normalised[3..8]).unwrap(), [1.0, 0.0, -1.0, 0.0, -0.5], 1e-4);

    let mut file = Gltf::triangle();
    let (indices, values) = (file.view(&[2]), file.floats("VEC3", &[5.0, 6.0, 7.0]) + 1);
    let indices = json!({ "bufferView": indices, "componentType": 5121 });
    file.set("accessors.0.sparse", json!({ "count": 1, "indices": indices, "values": { "bufferView": values } }));
    assert_eq!(corners(&file.read().unwrap()), [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 5.0, 6.0, 7.0]);
    file.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_eq!(corners(&file.read().unwrap()), [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 5.0, 6.0, 7.0]);
}

#[test]
fn strips_and_fans_keep_their_front_and_lines_are_left_out_with_a_warning() {
    for (mode, order) in [(4, &[0, 1, 2, 0, 2, 3][..]), (5, &[0, 1, 3, 2]), (6, &[0, 1, 2, 3])] {
        let mut file = Gltf::triangle();
        let square = file.floats("VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
        let indices = file.accessor("SCALAR", 5121, order);
        file.primitive("attributes.POSITION", square).primitive("indices", indices).primitive("mode", mode);
        assert_eq!(file.read().unwrap().meshes[0].primitives[0].normals, [[0.0, 0.0, 1.0]; 6], "mode {mode}");
    }
    let lines = Gltf::triangle().primitive("mode", 1).read().unwrap();
    assert_eq!((lines.triangles(), lines.warnings), (0, vec!["points and lines are not drawn".into()]));
}

pub fn draco_triangle() -> Gltf {
    use draco_core::{DataType, EncoderBuffer, FaceIndex, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute};
    let (mut file, mut mesh, mut positions) = (Gltf::triangle(), Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 3);
    positions.buffer_mut().write(0, &file.binary);
    mesh.add_attribute(positions);
    mesh.set_num_faces(1);
    mesh.set_face(FaceIndex(0), [0_u32, 1, 2].map(Into::into));
    let (mut encoder, mut packed) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&draco_core::EncoderOptions::new(), &mut packed).unwrap();
    let draco = json!({ "bufferView": file.view(packed.data()), "attributes": { "POSITION": 0 } });
    file.set("accessors.0", json!({ "type": "VEC3", "componentType": 5126, "count": 3 }));
    file.primitive("extensions.KHR_draco_mesh_compression", draco);
    file.set("extensionsRequired", ["KHR_draco_mesh_compression"]).clone()
}

/// Each byte of a vertex as one group of raw differences, and the triangle as three new vertices.
pub fn meshopt_triangle() -> Gltf {
    let (mut file, mut vertices) = (Gltf::triangle(), vec![0xa0]);
    for column in 0..12 {
        let byte = |vertex: usize| file.binary[12 * vertex + column];
        let changes = [1, 2].map(|vertex| byte(vertex).wrapping_sub(byte(vertex - 1)).cast_signed());
        vertices
            .extend([3, 0].into_iter().chain(changes.map(|change| (change << 1 ^ change >> 7) as u8)).chain([0; 13]));
    }
    vertices.extend([0; 32]);
    let indices = file.accessor("SCALAR", 5123, &[0; 6]);
    let triangles = [&[0xe1, 0xf0][..], &[0; 16]].concat();
    for (view, bytes, stride, mode) in [(0, vertices, 12, "ATTRIBUTES"), (1, triangles, 2, "TRIANGLES")] {
        let (stored, key) = (file.view(&bytes), format!("bufferViews.{view}.extensions.EXT_meshopt_compression"));
        let span = file.json["bufferViews"][stored].clone();
        file.set(&key, span).set(&format!("{key}.byteStride"), stride);
        file.set(&format!("{key}.count"), 3).set(&format!("{key}.mode"), mode);
    }
    file.binary[..36].fill(0);
    file.primitive("indices", indices).set("extensionsRequired", ["EXT_meshopt_compression"]).clone()
}

#[test]
fn compressed_meshes_come_back_as_they_were() {
    assert_eq!(corners(&meshopt_triangle().read().unwrap()), TRIANGLE);
    let draco = draco_triangle().read().unwrap();
    assert_near(bounds(&draco, &[]), [0.0, 0.0, 0.0, 1.0, 2.0, 0.0], 1e-3);
    assert_near(draco.meshes[0].primitives[0].normals[0], [0.0, 0.0, 1.0], 1e-3);
}

#[test]
fn instances_follow_their_parents_and_only_the_scene_is_shown() {
    let mut file = Gltf::triangle();
    let (places, turn) =
        (file.floats("VEC3", &[0.0, 0.0, 0.0, 10.0, 0.0, 0.0]), [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2]);
    file.set("nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION", places);
    file.push("nodes", json!({ "children": [0, 2], "translation": [0, 5, 0], "rotation": turn, "scale": [-2, 1, 1] }));
    file.push("nodes", json!({ "mesh": 0, "extensions": { "KHR_node_visibility": { "visible": false } } }));
    file.push("nodes", json!({ "mesh": 0 }));
    let model = file.set("scenes", json!([{ "nodes": [3] }, { "nodes": [1] }])).set("scene", 1).read().unwrap();
    assert_eq!(model.triangles(), 2);
    assert_near(bounds(&model, &[]), [0.0, 5.0, 0.0, 0.0, 7.0, 22.0], 1e-4);
}

#[test]
fn a_chain_of_a_hundred_thousand_nodes_needs_no_stack() {
    let link = |index: usize| json!({ "children": [index + 1], "translation": [1, 0, 0] });
    let nodes: Vec<_> = (0..100_000).map(link).chain([json!({ "mesh": 0 })]).collect();
    assert_eq!(bounds(&Gltf::triangle().set("nodes", nodes).read().unwrap(), &[])[0], 100_000.0);
}

#[test]
fn lights_and_cameras_keep_their_units() {
    let mut file = Gltf::triangle();
    let spot = json!({ "type": "spot", "intensity": 80, "range": 9, "spot": { "outerConeAngle": 0.5 } });
    file.set("extensions.KHR_lights_punctual.lights", vec![spot])
        .set("nodes.0.extensions.KHR_lights_punctual.light", 0);
    file.set("cameras", json!([{ "name": "top", "orthographic": { "ymag": 3 } }])).set("nodes.0.camera", 0);
    let node = file.read().unwrap().nodes.remove(0);
    let (light, kind) = (node.light.unwrap(), LightKind::Spot { inner_rad: 0.0, outer_rad: 0.5 });
    assert_eq!((light.kind, light.color, light.intensity, light.range_m), (kind, [1.0; 3], 80.0, Some(9.0)));
    assert_eq!((&*node.name, node.camera), ("top", Some(Lens::Orthographic { height_m: 6.0 })));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_matrix_survives_being_taken_apart(turn in [-3f32..3.0, -3f32..3.0, -3f32..3.0], scale in [-4i8..4, -4i8..4, -4i8..4]) {
        let (scale, rotation) = (Vec3::from(scale.map(f32::from)), Quat::from_scaled_axis(turn.into()));
        let matrix = Mat4::from_scale_rotation_translation(scale, rotation, Vec3::new(1.0, 2.0, 3.0));
        let model = Gltf::triangle().set("nodes.0.matrix", matrix.to_cols_array()).read().unwrap();
        prop_assert!(Mat4::from_cols_array_2d(&model.nodes[0].transform.matrix()).abs_diff_eq(matrix, 1e-4));
        prop_assert!(model.warnings.is_empty(), "{:?}", model.warnings);
    }
}
