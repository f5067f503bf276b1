// glTF's metallic-roughness material.

struct Material {
    base_color: vec4f,
    emissive_nits: vec3f,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    translucency: f32,
    // A bit for each map that it has, and then the two below.
    maps: u32,
    is_unlit: u32,
    keeps_normals: u32,
    // For each map, the two rows of its transform. The first ends in the number of its UV set.
    uv_rows: array<vec4f, 10>,
}

// The normal map's alpha is a height, and the base map is an atlas of per-face textures.
const RELIEF = 5u;
const PER_FACE = 6u;

@group(3) @binding(0) var<uniform> material: Material;
@group(3) @binding(1) var base_map: texture_2d<f32>;
@group(3) @binding(2) var base_sampler: sampler;
@group(3) @binding(3) var finish_map: texture_2d<f32>;
@group(3) @binding(4) var finish_sampler: sampler;
@group(3) @binding(5) var normal_map: texture_2d<f32>;
@group(3) @binding(6) var normal_sampler: sampler;
@group(3) @binding(7) var occlusion_map: texture_2d<f32>;
@group(3) @binding(8) var occlusion_sampler: sampler;
@group(3) @binding(9) var emissive_map: texture_2d<f32>;
@group(3) @binding(10) var emissive_sampler: sampler;

fn has_map(slot: u32) -> bool {
    return (material.maps & (1u << slot)) != 0u;
}

fn read_map(slot: u32, map: texture_2d<f32>, filtering: sampler, uvs: vec4f) -> vec4f {
    if !has_map(slot) {
        return vec4f(1.0);
    }
    let first = material.uv_rows[2u * slot];
    let uv = vec3f(select(uvs.xy, uvs.zw, first.w > 0.5), 1.0);
    let place = vec2f(dot(first.xyz, uv), dot(material.uv_rows[2u * slot + 1u].xyz, uv));
    return textureSampleBias(map, filtering, place, face.mip_bias);
}

fn base_color(uvs: vec4f, vertex_color: vec4f) -> vec4f {
    return saturate(material.base_color * vertex_color * read_map(0u, base_map, base_sampler, uvs) * face_color(uvs));
}
