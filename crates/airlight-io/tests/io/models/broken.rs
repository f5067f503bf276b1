//! A broken file names its broken part, and no file makes the reader panic.

use super::{geometry::*, materials::painted_triangle, motion::rigged_triangle, writer::*};
use crate::{fixtures::*, seeded};
use airlight_io::model::{Model, ModelError};
use glam::Vec3;
use proptest::{prelude::*, sample::Index};
use serde_json::{Value, json};
use std::sync::LazyLock;

static FILES: LazyLock<[Gltf; 4]> =
    LazyLock::new(|| [rigged_triangle(), painted_triangle(), draco_triangle(), meshopt_triangle()]);

#[track_caller]
fn assert_says(result: Result<Model, ModelError>, words: &str) {
    let message = result.expect_err(words).to_string();
    assert!(message.contains(words), "`{message}` does not say `{words}`");
}

#[test]
fn a_lacking_extension_is_refused_by_name_only_if_it_is_required() {
    let (mut file, names) = (Gltf::triangle(), ["KHR_texture_basisu", "KHR_materials_unlit", "ACME_fur"]);
    assert_eq!(
        file.set("extensionsUsed", names).read().unwrap().warnings,
        ["ACME_fur is ignored", "KHR_texture_basisu is ignored"]
    );
    assert_says(file.set("extensionsRequired", names).read(), "it requires KHR_texture_basisu, ACME_fur, which");
}

#[test]
fn each_mistake_names_its_part() {
    let [rigged, painted, draco, meshopt] = &*FILES;
    let cases = [
        (rigged, "asset.version", json!("1.0"), "it is glTF 1.0"),
        (rigged, "scene", json!(4), "scene: refers to scenes[4], but there are 1"),
        (rigged, "nodes.0.mesh", json!(7), "nodes[0]: refers to meshes[7]"),
        (rigged, "nodes.0.mesh", json!(-1), "nodes[0].mesh: -1 is not a whole number"),
        (rigged, "nodes.1.scale", json!([1, 2]), "nodes[1].scale: invalid length 2"),
        (rigged, "nodes.1.translation", json!([1e60, 0, 0]), "nodes[1]: its transform is not finite"),
        (rigged, "nodes.2.children", json!([1]), "the nodes form a cycle"),
        (rigged, "nodes.0.children", json!([2]), "nodes[2]: it is a child of nodes[0] and of nodes[1]"),
        (rigged, "accessors.0.count", json!(4), "accessors[0]: its count of 4 runs past the 36 bytes"),
        (rigged, "accessors.0.type", json!("VEC2"), "accessors[0]: its type is `VEC2`"),
        (rigged, "accessors.0.componentType", json!(1), "accessors[0]: 1 is not a componentType"),
        (rigged, "accessors.1.count", json!(2), "its JOINTS_0, accessors[1], has 2 elements for 3 vertices"),
        (rigged, "bufferViews.0.byteOffset", json!(4000), "bufferViews[0]: its 36 bytes from 4000 run past"),
        (rigged, "bufferViews.0.byteStride", json!(8), "accessors[0]: its elements of 12 bytes overlap"),
        (rigged, "buffers.0.byteLength", json!(9000), "buffers[0]: its data is cut short"),
        (rigged, "buffers.0.uri", json!("gone.bin"), "buffers[0]: cannot read gone.bin"),
        (rigged, "buffers.0.uri", json!("C:\\me\\a.bin"), "only paths relative to the model"),
        (rigged, "buffers.0.uri", json!("data:;base64,@@"), "buffers[0]: its data URI is not base64"),
        (rigged, "skins.0.joints", json!([1]), "nodes[0]: meshes[0] uses joint 1, but skins[0] has 1"),
        (
            rigged,
            "animations.1.samplers.0.interpolation",
            json!("CUBICSPLINE"),
            "animations[1].samplers[0]: its 2 keys need 6",
        ),
        (painted, "materials.0.alphaMode", json!("CLIP"), "materials[0]: `CLIP` is not an alphaMode"),
        (painted, "textures.0.source", json!(1), "textures[0]: refers to images[1]"),
        (painted, "images.0.bufferView", json!(0), "images[0]: it is not a PNG"),
        (painted, "images.0", json!({ "uri": "wood.png" }), "images[0]: cannot read wood.png"),
        (painted, "bufferViews.1.byteLength", json!(45), "images[0]: "),
        (draco, "bufferViews.1.byteLength", json!(20), "meshes[0].primitives[0]: its Draco data"),
        (
            meshopt,
            "bufferViews.0.extensions.EXT_meshopt_compression.count",
            json!(99),
            "bufferViews[0]: its meshopt data",
        ),
    ];
    for (file, path, value, words) in cases {
        assert_says(file.clone().set(path, value).read(), words);
    }
    let mut file = Gltf::triangle();
    let (indices, nan) = (file.accessor("SCALAR", 5121, &[0, 1, 3]), file.floats("VEC3", &[f32::NAN; 9]));
    assert_says(file.clone().primitive("indices", indices).read(), "accessors[1], reach 3, but it has 3 vertices");
    assert_says(file.primitive("attributes.POSITION", nan).read(), "accessors[2]: its element 0 holds NaN");
    assert_says(read(b"solid cube"), "not glTF");
}

#[test]
fn a_small_file_that_asks_for_too_much_is_refused() {
    let endless = |shape, count: u32| json!({ "type": shape, "componentType": 5126, "count": count });
    assert_says(Gltf::triangle().set("accessors.0", endless("VEC3", u32::MAX)).read(), "accessors[0]: its size takes");

    let mut file = Gltf::triangle();
    let (places, primitive) =
        (file.push("accessors", endless("VEC3", 10_000)), file.json["meshes"][0]["primitives"][0].clone());
    file.set("nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION", places);
    assert_says(
        file.set("meshes.0.primitives", vec![primitive; 2000]).read(),
        "nodes[0]: its size takes the model past the limit of 16 million",
    );

    // Every node that bends a mesh needs a copy of it.
    let mut file = Gltf::triangle();
    file.set("accessors.0", endless("VEC3", 30_000)).primitive("targets", json!([{ "POSITION": 0 }]));
    file.set("nodes", vec![json!({ "mesh": 0 }); 2000]).set("scenes", json!([]));
    assert_says(file.read(), "past the limit of 2 GiB");

    // And the time to add every target to that copy.
    let mut file = Gltf::triangle();
    file.set("accessors.0", endless("VEC3", 3000)).primitive("targets", vec![json!({}); 1000]);
    file.set("nodes", vec![json!({ "mesh": 0 }); 1000]).set("scenes", json!([]));
    assert_says(file.read(), "past the limit of 2 GiB");

    let mut file = Gltf::triangle();
    file.set("cameras", json!([{ "name": "a".repeat(100_000), "perspective": { "yfov": 1 } }]));
    file.set("nodes", vec![json!({ "camera": 0 }); 1000]).set("scenes", json!([]));
    assert_says(file.read(), "64 MiB of cameras' names");

    let mut file = Gltf::triangle();
    file.paint(&png_of([70_000, 1], png::ColorType::Grayscale, png::BitDepth::Eight, &[0; 70_000]));
    assert_says(file.read(), "70000");
}

/// Does all that a renderer would with it.
fn assert_usable(model: &Model) {
    for primitive in model.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        let count = primitive.positions.len();
        assert!(primitive.indices.iter().all(|&index| (index as usize) < count));
        assert!(primitive.positions.iter().all(|&position| Vec3::from(position).is_finite()));
        assert!(
            primitive.normals.len() == count
                && primitive.normals.iter().all(|&normal| Vec3::from(normal).is_normalized())
        );
        let lists = [primitive.uvs[0].len(), primitive.joints.len(), primitive.weights.len()];
        assert!(lists.iter().all(|length| [0, count].contains(length)));
        if let Some(image) =
            model.materials[primitive.material].base_color_texture.map(|texture| &model.images[texture.image])
        {
            assert_eq!(image.texels.len(), image.width * image.height);
        }
    }
    let playing: Vec<_> = (0..model.animations.len()).map(|animation| (animation, 0.7)).collect();
    assert_eq!(model.pose(&playing).bounds(model).is_some(), model.triangles() > 0);
}

fn paths(json: &Value, prefix: &str) -> Vec<String> {
    let children: Vec<_> = match json {
        Value::Object(entries) => entries.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(entries) => entries.iter().enumerate().map(|(index, child)| (index.to_string(), child)).collect(),
        _ => Vec::new(),
    };
    let with_own =
        |(step, child)| [vec![format!("{prefix}{step}")], paths(child, &format!("{prefix}{step}."))].concat();
    children.into_iter().flat_map(with_own).collect()
}

#[test]
fn any_value_in_any_place_is_survived() {
    let values = json!([0, 1, 2, 3, 5, 5121, 5126, 4294967295u32, -1, 1e38, 1e300, "VEC4", "weights", null, [], {}]);
    for file in &*FILES {
        for (path, value) in paths(&file.json, "")
            .iter()
            .flat_map(|path| values.as_array().unwrap().iter().map(move |value| (path, value)))
        {
            file.clone().set(path, value.clone()).read().iter().for_each(assert_usable);
        }
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn changed_bytes_are_survived(changes: [(Index, u8); 2], anywhere: bool) {
        for file in &*FILES {
            let mut bytes = file.glb();
            let first = if anywhere { 0 } else { bytes.len() - file.binary.len() };
            changes.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes[first..]) = *byte);
            read(&bytes).iter().for_each(assert_usable);
        }
    }

    #[test]
    fn a_file_cut_short_says_so(length: Index) {
        for bytes in [FILES[0].glb(), FILES[0].text(None).into_bytes()] {
            assert_says(read(&bytes[..4 + length.index(bytes.len() - 4)]), "cut short");
        }
    }
}
