// What every terrain pass shares.
//
// Terrain space: metres, +X east, +Y up, +Z south. An offset is relative to the camera, in terrain space.
// A sample position counts the height map's columns and rows. A height is the map's value, before the land sags.

struct Land {
    camera_m: vec3f,
    flags: u32,
    size: vec2i,
    spacing_m: vec2f,
    camera_sample: vec2i,
    camera_fraction: vec2f,
    trees_per_patch: vec2i,
    tree_reach_m: f32,
    sag_per_m: f32,
    remoteness_per_m: f32,
    least_remoteness: f32,
    pixel_m: f32,
    pixel_radians: f32,
    snow_line_m: f32,
    tree_line_m: f32,
    sea_level_m: f32,
    // How much faster than the land the sea sinks.
    sea_sag_per_m: f32,
}

const REPEATS = 1u;
const PATCH_QUADS = 16;
// The tallest tree, as in patches.rs.
const TALLEST_TREE_M = 36.0;

@group(0) @binding(0) var<uniform> land: Land;
@group(0) @binding(1) var repeating: sampler;
@group(0) @binding(2) var heights: texture_2d<f32>;
@group(0) @binding(3) var shape_map: texture_2d<f32>;
@group(0) @binding(4) var growth_map: texture_2d<f32>;
@group(0) @binding(5) var crag_map: texture_2d<f32>;
@group(0) @binding(6) var canopy_map: texture_2d<f32>;

fn has(flag: u32) -> bool {
    return (land.flags & flag) != 0u;
}

fn height_at(sample: vec2i) -> f32 {
    let last = land.size - 1;
    return textureLoad(heights, select(clamp(sample, vec2i(0), last), sample & last, has(REPEATS)), 0).x;
}

// The height of the ground's own triangle, at a share of the way from a sample to the next ones.
fn drawn_height(sample: vec2i, share: vec2f) -> f32 {
    let middle = height_at(sample + select(vec2i(0, 1), vec2i(1, 0), share.x > share.y));
    return mix(height_at(sample), middle, max(share.x, share.y)) + (height_at(sample + 1) - middle) * min(share.x, share.y);
}

// Metres east and south of the camera.
fn level_offset(sample: vec2i) -> vec2f {
    return (vec2f(sample - land.camera_sample) - land.camera_fraction) * land.spacing_m;
}

// How far the land has sunk with the planet's curve.
fn sag_m(level_offset_m: vec2f) -> f32 {
    let from_origin_m = level_offset_m + land.camera_m.xz;
    return land.sag_per_m * dot(from_origin_m, from_origin_m);
}

fn above_sea_m(level_offset_m: vec2f, height_m: f32) -> f32 {
    let from_origin_m = level_offset_m + land.camera_m.xz;
    return height_m - land.sea_level_m + land.sea_sag_per_m * dot(from_origin_m, from_origin_m);
}

// The share of its forest that salt and sand leave to the land.
fn inland(above_sea_m: f32) -> f32 {
    return smoothstep(9.0, 30.0, above_sea_m);
}

fn offset_of(level_offset_m: vec2f, height_m: f32) -> vec3f {
    return vec3f(level_offset_m.x, height_m - sag_m(level_offset_m) - land.camera_m.y, level_offset_m.y);
}

fn sample_position(level_offset_m: vec2f) -> vec2f {
    let camera = select(land.camera_sample, land.camera_sample & (land.size - 1), has(REPEATS));
    return vec2f(camera) + land.camera_fraction + level_offset_m / land.spacing_m;
}

// Where to read a map with one texel a sample. The margin keeps a map that ends from wrapping around.
fn map_uv(position: vec2f, mip: f32) -> vec2f {
    let size = vec2f(land.size);
    let margin = min(vec2f(exp2(max(mip, 0.0))) - 0.5, 0.5 * size);
    return select(clamp(position + 0.5, margin, size - margin), position + 0.5, has(REPEATS)) / size;
}

// 1 where single trees are drawn, falling to 0 where the forest is only a texture.
fn tree_presence(level_offset_m: vec2f) -> f32 {
    let drawn = land.trees_per_patch.x * land.trees_per_patch.y > 0;
    return select(0.0, saturate(3.0 - 3.0 * length(level_offset_m) / max(land.tree_reach_m, 1e-3)), drawn);
}

// The share of ground that trees stand on, given how well forest grows there.
fn stocking(forest: f32) -> f32 {
    return smoothstep(0.08, 0.75, forest);
}
