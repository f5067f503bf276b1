// What models do to the light on any surface.

const HAS_MODELS = true;
// The share of a cascade's half width over which it gives way to the next.
const CASCADE_BORDER = 0.06;
const RETREAT = 0.02;
const SHUT_IN = 0.03;
const CASCADE_COLORS = array(vec3f(0.9, 0.15, 0.1), vec3f(0.15, 0.7, 0.15), vec3f(0.1, 0.3, 0.9), vec3f(0.9, 0.7, 0.1));

// From 1 well inside a cascade to 0 outside it.
fn cascade_weight(index: u32, place: vec3f) -> f32 {
    // What lies beyond the last one's depths is still behind its casters.
    let is_deep_enough = abs(place.z - 0.5) < 0.5 || index + 1u == cascades.count;
    return saturate((1.0 - max(abs(place.x), abs(place.y))) / CASCADE_BORDER) * f32(is_deep_enough);
}

// The share of the key light that models let through. A leaf is lit from either side.
fn cast_shadow(offset: vec3f, normal: vec3f, is_leaf: bool) -> f32 {
    let toward_light = cascades.terrain_from_light[2];
    let cosine = dot(normal, toward_light);
    // In texels. A plane clears the filter's whole footprint when lifted by its reach times the sine.
    let clearance = 0.4 + FILTER_REACH_TEXELS * sqrt(saturate(1.0 - cosine * cosine));
    let lift = select(normal * clearance, normal * sign(cosine) * clearance + 2.0 * toward_light, is_leaf);
    var left = smoothstep(0.0, 0.2, 1.0 - length(offset) / cascades.distance_m);
    var shadow = 0.0;
    for (var index = 0u; index < cascades.count && left > 0.0; index++) {
        let place = cascade_place(index, offset + lift * cascades.list[index].texel_m);
        let weight = cascade_weight(index, place);
        if weight > 0.0 {
            shadow += left * weight * (1.0 - filtered_light(index, place.xy * vec2f(0.5, -0.5) + 0.5, max(place.z, 0.0)));
            left *= 1.0 - weight;
        }
    }
    return 1.0 - shadow;
}

// Only the key light has cascades.
fn shadow_from(toward_light: vec3f, shadow: f32) -> f32 {
    return select(1.0, shadow, dot(toward_light, cascades.terrain_from_light[2]) > 0.9999);
}

fn cascade_color(offset: vec3f, normal: vec3f) -> vec3f {
    var color = vec3f(0.2 + 0.1 * normal.y);
    for (var index = cascades.count; index > 0u && length(offset) < cascades.distance_m; index--) {
        color = mix(color, CASCADE_COLORS[index - 1u], cascade_weight(index - 1u, cascade_place(index - 1u, offset)));
    }
    return color * (0.25 + 0.75 * cast_shadow(offset, normal, false));
}

// A point a little way back along the line of sight, which is known to be clear. It lifts the sides of a recess that is
// finer than the library's voxels out of the wall. Those voxels grow with distance, and so does the step.
fn in_the_clear(offset: vec3f, further_m: f32) -> vec3f {
    let is_orthographic = lens.is_panorama == 0u && all(lens.ray_step[0] == vec3f(0.0));
    let back = select(offset, lens.ray_step[2] * min(length(offset), 50.0), is_orthographic);
    return host_position(offset - back * min(RETREAT + further_m / max(length(back), 1e-6), 0.5));
}

fn sky_openness(offset: vec3f, normal: vec3f) -> f32 {
    var openness = 0.0;
    // What still counts as shut in may only be a gap under a stone, so it gets some of the light before that.
    for (var attempt = 0.0; attempt < 2.0 && openness < SHUT_IN; attempt += 1.0) {
        let found = airlight_sky_visibility(in_the_clear(offset, attempt * (0.3 + 0.04 * length(offset))), host_direction(normal));
        openness = max(openness, found * (1.0 - openness / SHUT_IN) * (1.0 - 0.25 * attempt));
    }
    return openness;
}

fn ambient_occlusion(offset: vec3f, normal: vec3f) -> f32 {
    return airlight_ambient_occlusion(in_the_clear(offset, 0.0), host_direction(normal));
}
