//! KHR_materials_pbrSpecularGlossiness, which older downloads use, as metallic-roughness.
//!
//! The conversion is the one that Khronos published with the extension: the metalness that gives the same brightness
//! of diffuse and specular light, and then the base colour.

use super::{error::Result, images::Images, json::SpecularGlossiness, materials::fraction};
use crate::{
    model::{Image, Material, Texture},
    plate::srgb,
};
use glam::{Vec3, Vec4};

/// The reflectance of what is not metal.
const DIELECTRIC: f32 = 0.04;

pub(super) fn convert(
    json: &SpecularGlossiness,
    [diffuse_map, specular_map]: [Option<Texture>; 2],
    images: &mut Images,
    part: &str,
) -> Result<Material> {
    let diffuse = Vec4::from(json.diffuse_factor.unwrap_or([1.0; 4]).map(fraction));
    let specular = Vec3::from(json.specular_factor.unwrap_or([1.0; 3]).map(fraction));
    let specular = specular.extend(json.glossiness_factor.map_or(1.0, fraction));
    let Some(layout) = diffuse_map.or(specular_map) else {
        let (base_color, metallic) = metallic_form(diffuse, specular);
        let roughness = 1.0 - specular.w;
        return Ok(Material { base_color: base_color.into(), metallic, roughness, ..Material::default() });
    };
    let Image { width, height, .. } = images.list[layout.image];
    (0..2).try_for_each(|_| images.admit(width, height, part))?;

    let linear: [f32; 256] = std::array::from_fn(|code| srgb::decode(code as f32 / 255.0));
    let sample = |map: Option<Texture>, at: usize| {
        let Some(image) = map.map(|map| &images.list[map.image]) else { return Vec4::ONE };
        let texel = image.texels[at / width * image.height / height * image.width + at % width * image.width / width];
        Vec3::from([0, 1, 2].map(|channel| linear[usize::from(texel[channel])])).extend(f32::from(texel[3]) / 255.0)
    };
    let byte = |value: f32| (value * 255.0).round() as u8;
    let texels = |at| {
        let specular = specular * sample(specular_map, at);
        let (color, metallic) = metallic_form(diffuse * sample(diffuse_map, at), specular);
        let color = color.truncate().map(srgb::encode).extend(color.w);
        (color.to_array().map(byte), [1.0, 1.0 - specular.w, metallic, 1.0].map(byte))
    };
    let (colors, metals) = (0..width * height).map(texels).unzip();
    let [base_color_texture, metallic_roughness_texture] = [colors, metals].map(|texels| {
        images.list.push(Image::new(width, height, texels));
        Some(Texture { image: images.list.len() - 1, ..layout })
    });
    Ok(Material { base_color_texture, metallic: 1.0, metallic_roughness_texture, ..Material::default() })
}

/// The base colour and the metalness.
fn metallic_form(diffuse: Vec4, specular: Vec4) -> (Vec4, f32) {
    let brightness = |color: Vec3| (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt();
    let (matte, shine) = (diffuse.truncate(), specular.truncate());
    let matte = matte * (1.0 - shine.max_element()) / (1.0 - DIELECTRIC);
    let (b, c) = (brightness(matte) + brightness(shine) - 2.0 * DIELECTRIC, DIELECTRIC - brightness(shine));
    let metallic =
        if c >= 0.0 { 0.0 } else { fraction(((b * b - 4.0 * DIELECTRIC * c).sqrt() - b) / (2.0 * DIELECTRIC)) };
    let from_matte = matte / (1.0 - metallic).max(1e-4);
    let from_shine = (shine - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-4);
    (from_matte.lerp(from_shine, metallic * metallic).map(fraction).extend(diffuse.w), metallic)
}
