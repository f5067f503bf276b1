//! Materials, textures and tangents.

use super::writer::*;
use crate::{assert_near, fixtures::*};
use airlight_io::model::{AlphaMode, Wrap};
use serde_json::json;
use std::f32::consts::FRAC_PI_2;

pub fn painted_triangle() -> Gltf {
    let mut file = Gltf::triangle();
    file.paint(&png_of([2, 1], png::ColorType::Rgb, png::BitDepth::Eight, &[10, 20, 30, 40, 50, 60]));
    file
}

#[test]
fn factors_and_modes_are_read_and_default_as_the_specification_says() {
    let plain = Gltf::triangle().read().unwrap().materials.remove(0);
    assert_eq!((plain.base_color, plain.metallic, plain.roughness), ([1.0; 4], 1.0, 1.0));

    let mut file = painted_triangle();
    file.set("materials.0.alphaMode", "MASK").set("materials.0.doubleSided", true);
    file.set("materials.0.emissiveFactor", [1.0, 0.5, 0.0])
        .set("materials.0.pbrMetallicRoughness.roughnessFactor", 0.25);
    file.set("materials.0.extensions.KHR_materials_emissive_strength.emissiveStrength", 4);
    let material = file.read().unwrap().materials.remove(0);
    assert_eq!((material.alpha_mode, material.double_sided), (AlphaMode::Mask(0.5), true));
    assert_eq!((material.emissive, material.roughness), ([4.0, 2.0, 0.0], 0.25));
}

#[test]
fn images_of_every_depth_become_rgba() {
    let mut webp = Vec::new();
    image_webp::WebPEncoder::new(&mut webp).encode(&[1, 2, 3, 4], 1, 1, image_webp::ColorType::Rgba8).unwrap();
    let grey_alpha = png_of([1, 1], png::ColorType::GrayscaleAlpha, png::BitDepth::Eight, &[7, 9]);
    let one_bit = png_of([1, 1], png::ColorType::Grayscale, png::BitDepth::One, &[0x80]);
    let deep = grey_16_png([1, 1], &[0x8080]);
    for (bytes, texel) in
        [(webp, [1, 2, 3, 4]), (grey_alpha, [7, 7, 7, 9]), (one_bit, [255; 4]), (deep, [128, 128, 128, 255])]
    {
        let mut file = Gltf::triangle();
        file.paint(&bytes);
        assert_eq!(file.read().unwrap().images[0].texels, [texel]);
    }
    assert_eq!(painted_triangle().read().unwrap().images[0].texels, [[10, 20, 30, 255], [40, 50, 60, 255]]);
}

#[test]
fn a_texture_keeps_its_sampler_its_transform_and_its_uv_set() {
    let (mut file, usage) = (painted_triangle(), "materials.0.pbrMetallicRoughness.baseColorTexture");
    let far_set = file.floats("VEC2", &[0.5; 6]);
    let transform = json!({ "offset": [3, 4], "rotation": FRAC_PI_2, "scale": [2, 1], "texCoord": 3 });
    file.set(&format!("{usage}.extensions.KHR_texture_transform"), transform)
        .primitive("attributes.TEXCOORD_3", far_set);
    file.set("samplers", json!([{ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728 }])).set("textures.0.sampler", 0);
    let model = file.read().unwrap();
    let texture = model.materials[0].base_color_texture.unwrap();
    assert_eq!((texture.sampler.wrap, texture.sampler.nearest), ([Wrap::Clamp, Wrap::Mirror], true));
    assert_eq!(model.meshes[0].primitives[0].uvs[texture.uv_set], [[0.5; 2]; 3]);
    let columns: [f32; 6] = texture.image_from_uv.as_flattened().try_into().unwrap();
    assert_near(columns, [0.0, -2.0, 1.0, 0.0, 3.0, 4.0], 1e-6);
}

#[test]
fn missing_tangents_follow_the_uvs_mirrored_or_not() {
    let mut file = painted_triangle();
    file.set("materials.0.normalTexture.index", 0);
    assert_near(file.read().unwrap().meshes[0].primitives[0].tangents[0], [1.0, 0.0, 0.0, 1.0], 1e-6);
    let mirrored = file.floats("VEC2", &[1.0, 1.0, 0.0, 1.0, 1.0, 0.0]);
    let model = file.primitive("attributes.TEXCOORD_0", mirrored).read().unwrap();
    assert_near(model.meshes[0].primitives[0].tangents[0], [-1.0, 0.0, 0.0, -1.0], 1e-6);
    assert_eq!(model.images.len(), 1, "an image that is used twice is decoded once");
}

#[test]
fn specular_glossiness_tells_gold_from_paint() {
    let convert = |diffuse: [f32; 4], specular: [f32; 3]| {
        let glossy = json!({ "diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.75 });
        let materials = json!([{ "extensions": { "KHR_materials_pbrSpecularGlossiness": glossy } }]);
        let material =
            Gltf::triangle().primitive("material", 0).set("materials", materials).read().unwrap().materials.remove(0);
        [material.base_color[0], material.base_color[2], material.metallic, material.roughness]
    };
    assert_near(convert([0.0, 0.0, 0.0, 1.0], [1.0, 0.77, 0.34]), [1.0, 0.34, 1.0, 0.25], 0.01);
    assert_near(convert([0.6, 0.1, 0.1, 1.0], [0.04; 3]), [0.6, 0.1, 0.0, 0.25], 0.01);
}
