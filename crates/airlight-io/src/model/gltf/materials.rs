//! Materials and their textures, each read when a primitive first uses it.

use super::{
    data::Data,
    error::{Result, broken, entry},
    glossy,
    images::Images,
    json::{self, Whole},
};
use crate::model::{AlphaMode, Material, Sampler, Texture, Wrap};
use std::collections::HashMap;

/// What clear glass still covers, so that it keeps its outline and its highlights.
const GLASS_ALPHA: f32 = 0.2;

/// The `TEXCOORD_n` behind each of a primitive's two UV sets.
pub(super) type UvSets = [Option<usize>; 2];

pub(super) struct Materials {
    pub list: Vec<Material>,
    pub images: Images,
    known: HashMap<Option<usize>, (usize, UvSets)>,
}

/// The textures of one material.
struct Textures<'a> {
    data: &'a Data<'a>,
    images: &'a mut Images,
    part: &'a str,
    uv_sets: UvSets,
}

impl Materials {
    pub fn new() -> Self {
        Self { list: Vec::new(), images: Images::new(), known: HashMap::new() }
    }

    /// The place in `list` of one of the file's materials, or of glTF's default.
    pub fn get(&mut self, data: &Data, index: Option<Whole>, user: &str) -> Result<(usize, UvSets)> {
        let index = index.map(|index| index.0);
        if let Some(&known) = self.known.get(&index) {
            return Ok(known);
        }
        let default = json::Material::default();
        let json = index.map_or(Ok(&default), |index| entry(&data.root.materials, "materials", index, user))?;
        let part = &format!("materials[{}]", index.unwrap_or_default());
        let mut textures = Textures { data, images: &mut self.images, part, uv_sets: [None; 2] };
        self.list.push(material(json, &mut textures)?);
        Ok(*self.known.entry(index).or_insert((self.list.len() - 1, textures.uv_sets)))
    }
}

pub(super) fn fraction(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

fn material(json: &json::Material, textures: &mut Textures) -> Result<Material> {
    let extensions = &json.extensions;
    let mut material = match &extensions.glossy {
        Some(glossy) => {
            let maps = [textures.get(&glossy.diffuse_texture)?, textures.get(&glossy.specular_glossiness_texture)?];
            glossy::convert(glossy, maps, textures.images, textures.part)?
        }
        None => {
            let json = &json.pbr_metallic_roughness;
            Material {
                base_color: json.base_color_factor.unwrap_or([1.0; 4]).map(fraction),
                base_color_texture: textures.get(&json.base_color_texture)?,
                metallic: json.metallic_factor.map_or(1.0, fraction),
                roughness: json.roughness_factor.map_or(1.0, fraction),
                metallic_roughness_texture: textures.get(&json.metallic_roughness_texture)?,
                ..Material::default()
            }
        }
    };
    let mut alpha_mode = match json.alpha_mode.as_deref() {
        None | Some("OPAQUE") => AlphaMode::Opaque,
        Some("MASK") => AlphaMode::Mask(json.alpha_cutoff.unwrap_or(0.5).clamp(0.0, 2.0)),
        Some("BLEND") => AlphaMode::Blend,
        Some(other) => return Err(broken(textures.part, format!("`{other}` is not an alphaMode"))),
    };
    let transmission = fraction(extensions.transmission.transmission_factor);
    if transmission > 0.0 {
        // Metal lets nothing through, but where a map says which is which the factor tells little.
        let metal = if material.metallic_roughness_texture.is_some() { 0.0 } else { material.metallic };
        let clarity = transmission * (1.0 - metal) * (1.0 - 0.5 * material.roughness);
        let alpha = if alpha_mode == AlphaMode::Opaque { 1.0 } else { material.base_color[3] };
        (material.base_color[3], alpha_mode) = (alpha * (1.0 - (1.0 - GLASS_ALPHA) * clarity), AlphaMode::Blend);
    }
    let strength = extensions.emission.emissive_strength.unwrap_or(1.0).clamp(0.0, 1e12);
    Ok(Material {
        name: json.name.clone().unwrap_or_default(),
        normal_texture: textures.get(&json.normal_texture)?,
        normal_scale: json.normal_texture.as_ref().and_then(|map| map.scale).unwrap_or(1.0).clamp(-1e3, 1e3),
        emissive: json.emissive_factor.map(|factor| factor.clamp(0.0, 1e12) * strength),
        emissive_texture: textures.get(&json.emissive_texture)?,
        occlusion_texture: textures.get(&json.occlusion_texture)?,
        occlusion_strength: json.occlusion_texture.as_ref().and_then(|map| map.strength).map_or(1.0, fraction),
        alpha_mode,
        double_sided: json.double_sided,
        unlit: extensions.unlit.is_some(),
        translucency: fraction(extensions.translucency.diffuse_transmission_factor),
        ..material
    })
}

impl Textures<'_> {
    fn get(&mut self, usage: &Option<json::TextureUse>) -> Result<Option<Texture>> {
        let Some(usage) = usage else { return Ok(None) };
        let (root, transform) = (self.data.root, &usage.extensions.transform);
        let texture = entry(&root.textures, "textures", usage.index.0, self.part)?;
        let part = format!("textures[{}]", usage.index.0);
        let Some(source) = texture.source.or(texture.extensions.webp.source) else {
            self.data.warn("textures with no PNG, JPEG or WebP source are left out");
            return Ok(None);
        };
        let Some(uv_set) = self.uv_set(transform.tex_coord.unwrap_or(usage.tex_coord).0) else {
            self.data.warn("textures on a material's third UV set are left out");
            return Ok(None);
        };
        let sampler = texture.sampler.map(|index| entry(&root.samplers, "samplers", index.0, &part)).transpose()?;
        let ([wide, tall], (sin, cos)) = (transform.scale.unwrap_or([1.0; 2]), transform.rotation.sin_cos());
        let image_from_uv = [[cos * wide, -sin * wide], [sin * tall, cos * tall], transform.offset];
        if !image_from_uv.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(broken(self.part, "its KHR_texture_transform is not finite"));
        }
        let image = self.images.get(self.data, source.0, &part)?;
        Ok(Some(Texture { image, sampler: sampler.map(sampler_of).unwrap_or_default(), uv_set, image_from_uv }))
    }

    /// Sets 0 and 1 keep their numbers where they can, and a higher one takes whichever is free.
    fn uv_set(&mut self, wanted: usize) -> Option<usize> {
        let holding = |set| [wanted.min(1), 1 - wanted.min(1)].into_iter().find(|&slot| self.uv_sets[slot] == set);
        let slot = holding(Some(wanted)).or_else(|| holding(None))?;
        self.uv_sets[slot] = Some(wanted);
        Some(slot)
    }
}

fn sampler_of(json: &json::Sampler) -> Sampler {
    let wrap = |Whole(code)| match code {
        33071 => Wrap::Clamp,
        33648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Sampler { wrap: [json.wrap_s, json.wrap_t].map(wrap), nearest: json.mag_filter == Whole(9728) }
}
