// Marches the view's cloud pixels: all of them, or one of each two by two.

// The furthest surface near a marched pixel.
fn furthest_near(texel: vec2i) -> f32 {
    var furthest = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let place = clamp(texel + vec2i(tap % 3, tap / 3) - 1, vec2i(0), vec2i(detail.marched_size) - 1);
        furthest = max(furthest, textureLoad(reach, place, 0).r);
    }
    return select(furthest * 1.002 / KILOMETRES_PER_METRE, NEVER, furthest >= HALF_MAX);
}

@compute @workgroup_size(8, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= detail.marched_size) {
        return;
    }
    let pixel = id.xy * detail.spacing + detail.turn;
    let sight = steady_sight((vec2f(pixel) + 0.5) / vec2f(detail.size));
    // Neighbours' offsets are spread evenly by Roberts' R2 sequence, and each pixel's by the golden ratio in time.
    let jitter = f32((pixel.x * 3242174889u + pixel.y * 2447445414u + detail.visit * 2654435769u) >> 8u) / 16777216.0;
    let found = march_detail(sight, furthest_near(vec2i(id.xy)), detail.footprint, jitter);
    textureStore(marched_light_out, id.xy, vec4f(found.light, found.transmittance));
    textureStore(marched_depth_out, id.xy, vec4f(min(found.moments_km, vec2f(HALF_MAX)), 0.0, 0.0));
}
