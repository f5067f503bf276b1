// Brings the last frame's clouds to this frame's camera, and mixes in the pixels that were just marched.

// Catmull-Rom from five bilinear taps, without the corners. Bilinear alone would blur a little more every frame.
fn past_light_at(place: vec2f) -> vec4f {
    let size = vec2f(detail.size);
    let middle = floor(place * size - 0.5) + 0.5;
    let f = place * size - middle;
    let before = f * (f * (1.0 - 0.5 * f) - 0.5);
    let after = f * f * (0.5 * f - 0.5);
    let inner = 1.0 - before - after;
    let center = (middle + f * (0.5 + f * (2.0 - 1.5 * f)) / inner) / size;
    let low = (middle - 1.0) / size;
    let high = (middle + 2.0) / size;
    let sum = textureSampleLevel(past_light, clamped, center, 0.0) * (inner.x * inner.y)
        + textureSampleLevel(past_light, clamped, vec2f(low.x, center.y), 0.0) * (before.x * inner.y)
        + textureSampleLevel(past_light, clamped, vec2f(high.x, center.y), 0.0) * (after.x * inner.y)
        + textureSampleLevel(past_light, clamped, vec2f(center.x, low.y), 0.0) * (inner.x * before.y)
        + textureSampleLevel(past_light, clamped, vec2f(center.x, high.y), 0.0) * (inner.x * after.y);
    return sum / (inner.x + inner.y - inner.x * inner.y);
}

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= detail.size) {
        return;
    }
    let marched = 0.5 * (vec2f(id.xy) - vec2f(detail.turn)) + 0.5;
    let fresh = all(id.xy % 2u == detail.turn);
    var light = textureSampleLevel(marched_light, clamped, marched / vec2f(detail.marched_size), 0.0);
    var depth = textureSampleLevel(marched_depth, clamped, marched / vec2f(detail.marched_size), 0.0);
    let exposure = vec4f(vec3f(frame.lens.exposure_change), 1.0);

    if detail.history == HISTORY_STILL {
        // A plain mean of each pixel's own marches. Until its first, it keeps what its neighbours gave it.
        let share = select(0.0, detail.fresh_share, fresh);
        light = mix(textureLoad(past_light, id.xy, 0) * exposure, light, share);
        depth = mix(textureLoad(past_depth, id.xy, 0), depth, share);
    } else if detail.history == HISTORY_MOVING {
        var least = light;
        var most = light;
        for (var tap = 0; tap < 9; tap++) {
            let texel = clamp(vec2i(marched) + vec2i(tap % 3, tap / 3) - 1, vec2i(0), vec2i(detail.marched_size) - 1);
            let near = textureLoad(marched_light, texel, 0);
            least = min(least, near);
            most = max(most, near);
        }
        let here = (vec2f(id.xy) + 0.5) / vec2f(detail.size);
        let place = past_place(steady_sight(here), detail_from(light, depth));
        // The faster the picture moves, the less its history is worth.
        let speed = distance(place * vec2f(detail.size), here * vec2f(detail.size));
        // The marched pixels miss wisps that lie between them, so a resting pixel waits for its own turn.
        let trust = select(saturate(2.0 - 2.0 * speed) * detail.steadiness, 0.0, fresh);
        if (least.a < 1.0 || trust > 0.0) && all(place == saturate(place)) {
            let past = past_light_at(place) * exposure;
            let held = mix(clamp(past, least, most), clamp(past, vec4f(0.0), vec4f(vec3f(HALF_MAX), 1.0)), trust);
            let share = mix(select(0.02 * (1.0 - trust), detail.fresh_share, fresh), 1.0, speed / (speed + 40.0));
            let remembered = detail_from(past, textureSampleLevel(past_depth, clamped, place, 0.0));
            // Distances must stay what they were when opacity is clamped. History that held no cloud has none.
            let known = saturate(4.0 * (1.0 - past.a) / max(1.0 - held.a, 1e-4));
            let distance_m = mix(detail_distance_m(detail_from(light, depth)), detail_distance_m(remembered), select(known, 1.0, light.a > 0.998));
            depth = mix(vec4f(distance_m * (1.0 - held.a) * KILOMETRES_PER_METRE, depth.zw), depth, share);
            light = mix(held, light, share);
        }
    }
    textureStore(cloud_light_out, id.xy, min(light, vec4f(HALF_MAX)));
    textureStore(cloud_depth_out, id.xy, min(depth, vec4f(HALF_MAX)));
}
