// Optical depth through the volumes that have no grid.

// A ray in a volume's cube.
struct Crossing {
    origin: vec3f,
    step: vec3f,
    // The part of the span asked for that lies within the outline. It is empty if x >= y.
    span: vec2f,
}

fn crossing_of(index: u32, origin_m: vec3f, direction: vec3f, span: vec2f) -> Crossing {
    let to_own = mat3x4f(locals.volumes[index].cube_x, locals.volumes[index].cube_y, locals.volumes[index].cube_z);
    let origin = vec4f(origin_m, 1.0) * to_own;
    let step = vec4f(direction, 0.0) * to_own;
    return Crossing(origin, step, clamp(outline_interval(locals.volumes[index].round != 0u, origin, step), span.xx, span.yy));
}

// Without noise and exclusions.
fn crossing_depth(index: u32, crossing: Crossing) -> f32 {
    if crossing.span.x >= crossing.span.y {
        return 0.0;
    }
    let is_round = locals.volumes[index].round != 0u;
    return locals.volumes[index].extinction * shaped_length(locals.volumes[index].shaping, is_round, crossing.origin, crossing.step, crossing.span);
}

// Without noise. `exclusions` are those to heed, and a constant 0 leaves their code out.
fn kept_depth(index: u32, crossing: Crossing, origin_m: vec3f, direction: vec3f, exclusions: u32) -> f32 {
    if exclusions == 0u {
        return crossing_depth(index, crossing);
    }
    var depth = 0.0;
    for (var at_m = crossing.span.x; at_m < crossing.span.y;) {
        let gap = next_gap(locals.volumes[index].shaping.excluded_by & exclusions, origin_m, direction, at_m);
        depth += crossing_depth(index, Crossing(crossing.origin, crossing.step, vec2f(at_m, min(gap.x, crossing.span.y))));
        at_m = gap.y;
    }
    return depth;
}

// The places of two-point Gauss quadrature, as shares of a span.
const GAUSS = vec2f(0.21132487, 0.78867513);

fn gauss_shares(index: u32, crossing: Crossing) -> vec2f {
    let shaping = locals.volumes[index].shaping;
    let is_round = locals.volumes[index].round != 0u;
    let along_m = mix(crossing.span.xx, crossing.span.yy, GAUSS);
    return vec2f(shaped_share(shaping, is_round, crossing.origin + crossing.step * along_m.x), shaped_share(shaping, is_round, crossing.origin + crossing.step * along_m.y));
}

// Toward the key light, of the volumes that the shadow volume leaves out.
fn volumes_light_depth(offset_m: vec3f, roughly: bool) -> f32 {
    let place = vec4f(offset_m, 1.0) * mat2x4f(frame.local.shadow_x, frame.local.shadow_y);
    if frame.local.volume_count == 0u || any(place != saturate(place)) {
        return 0.0;
    }
    let tile = min(vec2u(place * f32(SHADOW_TILES)), vec2u(SHADOW_TILES - 1u));
    let bins = vec2u(bin_start(SHADOW_BINS, tile.y * SHADOW_TILES + tile.x));
    let light = frame.lights[frame.shadows.key].direction;
    var depth = 0.0;
    for (var index = next_in(bins, 0u); index != NO_ITEM && depth < 60.0; index = next_in(bins, index + 1u)) {
        let crossing = crossing_of(index, offset_m, light, vec2f(0.0, NEVER));
        if !roughly {
            depth += crossing_depth(index, crossing);
        } else if crossing.span.x < crossing.span.y {
            depth += locals.volumes[index].extinction * (crossing.span.y - crossing.span.x) * dot(gauss_shares(index, crossing), vec2f(0.5));
        }
    }
    return depth;
}
