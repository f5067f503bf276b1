//! The parts of glTF's JSON that are read, under the specification's names. Anything else is skipped.

use serde::Deserialize;
use std::collections::BTreeMap;

/// Declares objects whose keys are all optional, but for those after a `+`.
macro_rules! objects {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty),* $(,)? } $(+ { $($key:ident: $key_type:ty),* })?)*) => {$(
        #[derive(Deserialize, Default)]
        #[serde(rename_all = "camelCase", expecting = "an object")]
        pub(super) struct $name {
            $(#[serde(default)] $(#[$meta])* pub $field: $type,)*
            $($(pub $key: $key_type,)*)?
        }
    )*};
}

/// An index, a count or a code. The specification lets exporters write these as `3.0`.
#[derive(Deserialize, Default, Clone, Copy, PartialEq)]
#[serde(try_from = "f64")]
pub(super) struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let whole = value as u32;
        (f64::from(whole) == value)
            .then_some(Self(whole as usize))
            .ok_or_else(|| format!("{value} is not a whole number from 0 to {}", u32::MAX))
    }
}

pub(super) type Attributes = BTreeMap<String, Whole>;

objects! {
    Header { extensions_used: Vec<String>, extensions_required: Vec<String> } + { asset: Asset }
    Asset {} + { version: String }
    Root {
        scene: Option<Whole>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        images: Vec<Image>,
        samplers: Vec<Sampler>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        cameras: Vec<Camera>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        extensions: RootExtensions,
    }
    RootExtensions { #[serde(rename = "KHR_lights_punctual")] punctual: Lights }

    Buffer { uri: Option<String> } + { byte_length: Whole }
    View { byte_offset: Whole, byte_stride: Whole, extensions: ViewExtensions }
    + { buffer: Whole, byte_length: Whole }
    ViewExtensions { #[serde(rename = "EXT_meshopt_compression")] meshopt: Option<Meshopt> }
    Meshopt { byte_offset: Whole, filter: Option<String> }
    + { buffer: Whole, byte_length: Whole, byte_stride: Whole, count: Whole, mode: String }
    Accessor {
        buffer_view: Option<Whole>,
        byte_offset: Whole,
        normalized: bool,
        sparse: Option<Sparse>,
        #[serde(rename = "type")] shape: String,
    } + { component_type: Whole, count: Whole }
    Sparse {} + { count: Whole, indices: SparseList, values: SparseList }
    SparseList { byte_offset: Whole, component_type: Whole } + { buffer_view: Whole }

    Scene { nodes: Vec<Whole> }
    Node {
        name: Option<String>,
        children: Vec<Whole>,
        matrix: Option<Box<[f32; 16]>>,
        translation: [f32; 3],
        rotation: [f32; 4],
        scale: Option<[f32; 3]>,
        mesh: Option<Whole>,
        skin: Option<Whole>,
        camera: Option<Whole>,
        weights: Option<Vec<f32>>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")] punctual: NodeLight,
        #[serde(rename = "KHR_node_visibility")] visibility: Visibility,
        #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Instancing,
    }
    NodeLight { light: Option<Whole> }
    Visibility { visible: Option<bool> }
    Instancing { attributes: Attributes }
    Lights { lights: Vec<Light> }
    Light {
        #[serde(rename = "type")] kind: String,
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        range: Option<f32>,
        spot: Spot,
    }
    Spot { inner_cone_angle: f32, outer_cone_angle: Option<f32> }
    Camera { name: Option<String>, perspective: Option<Perspective>, orthographic: Option<Orthographic> }
    Perspective {} + { yfov: f32 }
    Orthographic {} + { ymag: f32 }

    Mesh { name: Option<String>, primitives: Vec<Primitive>, weights: Vec<f32> }
    Primitive {
        attributes: Attributes,
        indices: Option<Whole>,
        material: Option<Whole>,
        mode: Option<Whole>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions { #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Draco> }
    Draco { attributes: Attributes } + { buffer_view: Whole }

    Skin { inverse_bind_matrices: Option<Whole> } + { joints: Vec<Whole> }
    Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<Keys> }
    Channel {} + { sampler: Whole, target: Target }
    Target { node: Option<Whole> } + { path: String }
    Keys { interpolation: Option<String> } + { input: Whole, output: Whole }

    Material {
        name: Option<String>,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<TextureUse>,
        occlusion_texture: Option<TextureUse>,
        emissive_texture: Option<TextureUse>,
        emissive_factor: [f32; 3],
        alpha_mode: Option<String>,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureUse>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureUse>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")] unlit: Option<Unlit>,
        #[serde(rename = "KHR_materials_emissive_strength")] emission: Emission,
        #[serde(rename = "KHR_materials_transmission")] transmission: Transmission,
        #[serde(rename = "KHR_materials_diffuse_transmission")] translucency: Translucency,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] glossy: Option<SpecularGlossiness>,
    }
    Unlit {}
    Emission { emissive_strength: Option<f32> }
    Transmission { transmission_factor: f32 }
    Translucency { diffuse_transmission_factor: f32 }
    SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureUse>,
        specular_factor: Option<[f32; 3]>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<TextureUse>,
    }
    TextureUse { tex_coord: Whole, scale: Option<f32>, strength: Option<f32>, extensions: TextureUseExtensions }
    + { index: Whole }
    TextureUseExtensions { #[serde(rename = "KHR_texture_transform")] transform: TextureTransform }
    TextureTransform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<Whole> }
    Texture { sampler: Option<Whole>, source: Option<Whole>, extensions: TextureExtensions }
    TextureExtensions { #[serde(rename = "EXT_texture_webp")] webp: TextureSource }
    TextureSource { source: Option<Whole> }
    Image { uri: Option<String>, buffer_view: Option<Whole> }
    Sampler { mag_filter: Whole, wrap_s: Whole, wrap_t: Whole }
}
