// The shadows of point and spot lights on surfaces. See lamp_maps.rs.

struct LampMap {
    // For offsets from the light.
    clip_from_light: mat4x4f,
    // The light's offset.
    offset: vec3f,
    layer: u32,
    texel_radians: f32,
    // Whether it is one of six, along +X, -X, +Y, -Y, +Z and -Z.
    is_cube: u32,
}

struct LampMaps {
    list: array<LampMap, 48>,
    // For each of the environment's lights, one more than the place of its first map, or 0.
    firsts: array<u32, 2048>,
}

@group(2) @binding(11) var<storage> lamp_maps: LampMaps;
@group(2) @binding(12) var lamp_depths: texture_depth_2d_array;
@group(2) @binding(13) var nearer: sampler_comparison;

fn cube_face(way: vec3f) -> u32 {
    let size = abs(way);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    return 2u * axis + u32(way[axis] < 0.0);
}

// The share of a light that models let through. A leaf is lit from either side.
fn lamp_shadow(light: u32, offset: vec3f, normal: vec3f, is_leaf: bool) -> f32 {
    if light >= 2048u || lamp_maps.firsts[light] == 0u {
        return 1.0;
    }
    let first = lamp_maps.firsts[light] - 1u;
    let from_light = offset - lamp_maps.list[first].offset;
    let map = lamp_maps.list[first + lamp_maps.list[first].is_cube * cube_face(from_light)];
    let forward = transpose(map.clip_from_light)[3].xyz;
    // A plane clears the filter's whole footprint when lifted by its reach times the sine.
    let lift_m = map.texel_radians * dot(forward, from_light) * (0.4 + 1.5 * length(cross(normal, forward)));
    let lifted = from_light + normal * select(lift_m, -sign(dot(normal, from_light)) * lift_m, is_leaf);
    let clip = map.clip_from_light * vec4f(lifted, 1.0);
    if clip.w <= clip.z {
        return 1.0;
    }
    let uv = clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
    var lit = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let step = (vec2f(vec2i(tap & 1, tap >> 1u)) - 0.5) / vec2f(textureDimensions(lamp_depths));
        lit += 0.25 * textureSampleCompareLevel(lamp_depths, nearer, uv + step, map.layer, clip.z / clip.w);
    }
    return lit;
}
