// Reads the host's shadow maps.

// A thread's spans lead away from the camera, so it need not try a finer map again.
var<private> first_map: u32;

fn map_from_offset(index: u32) -> mat4x4f {
    return mat4x4f(maps.list[index].rows[0], maps.list[index].rows[1], maps.list[index].rows[2], maps.list[index].rows[3]);
}

fn map_holds(clip: vec4f) -> bool {
    return max(max(abs(clip.x), abs(clip.y)), abs(2.0 * clip.z - clip.w)) <= clip.w;
}

// The share of direct light that the host's geometry lets through to a span of a bundle, from the first map that
// holds it. Taps are spread along the span and across the bundle. All bundles spread them alike, which leaves no noise;
// `turn` should differ from span to span.
fn host_transmittance(bundle: Bundle, span: vec2f, turn: u32) -> f32 {
    let middle_m = 0.5 * (span.x + span.y);
    let strength = smoothstep(0.0, 0.2, 1.0 - middle_m / maps.distance_m);
    if strength <= 0.0 {
        return 1.0;
    }
    var start: vec4f;
    var end: vec4f;
    loop {
        end = vec4f(bundle.origin_m + bundle.direction * span.y, 1.0) * map_from_offset(first_map);
        let is_last = first_map + 1u >= maps.count;
        if is_last || map_holds(end) {
            start = vec4f(bundle.origin_m + bundle.direction * span.x, 1.0) * map_from_offset(first_map);
            if is_last || map_holds(start) {
                break;
            }
        }
        first_map++;
    }
    let index = first_map;
    let width = select(middle_m, 1.0, bundle.parallel);
    let across = vec4f(bundle.across * width, 0.0) * map_from_offset(index);
    let down = vec4f(bundle.down * width, 0.0) * map_from_offset(index);
    let map = maps.list[index];
    var shadowed = 0.0;
    // Two at a time, so that their reads overlap.
    for (var tap = 0u; tap < SHADOW_TAPS; tap += 2u) {
        let step = (end - start) / f32(SHADOW_TAPS);
        // Roberts' R2 sequence, and its mirror image.
        let spread = fract(0.5 + f32(turn * SHADOW_TAPS + tap) * vec2f(0.37743883, 0.28492015)) - 0.5;
        let aside = across * spread.x + down * spread.y + 0.5 * step;
        let between = start + step * f32(tap + 1u);
        shadowed += is_shadowed(map, between - aside, spread.yx) + is_shadowed(map, between + aside, -spread.yx);
    }
    return 1.0 - strength * shadowed / f32(SHADOW_TAPS);
}

// One texel is read, so `dither`, from -0.5 to 0.5, should change from call to call: the mean is then filtered.
fn is_shadowed(map: MapUniform, clip: vec4f, dither: vec2f) -> f32 {
    let place = clip.xyz / max(clip.w, 1e-20);
    let texel = clamp((place.xy * vec2f(0.5, -0.5) + 0.5) * map.size + dither, vec2f(0.0), map.size - 1.0);
    let caster = textureLoad(shadow_maps, vec2u(map.corner + texel), map.layer, 0).r;
    let is_behind = (saturate(place.z - map.away * map.bias) - caster) * map.away > 0.0;
    return f32(is_behind && max(abs(place.x), abs(place.y)) < 1.0);
}
