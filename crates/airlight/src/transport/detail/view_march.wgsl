// Marches the view's cloud pixels: all of them, or one of each two by two.

// The furthest surface near a marched pixel.
fn furthest_near(texel: vec2i) -> f32 {
    var furthest = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let place = clamp(texel + vec2i(tap % 3, tap / 3) - 1, vec2i(0), vec2i(detail.marched_size) - 1);
        let stored = textureLoad(reach, place, 0);
        furthest = max(furthest, stored.r * (1.0 + 1e-3 * stored.g));
    }
    return select(furthest / KILOMETRES_PER_METRE, NEVER, furthest >= HALF_MAX);
}

// Rows of groups in order of their distance from the horizon. Its rays are the longest, and started last they would
// leave most of the GPU waiting.
fn nearest_horizon_first(order: u32, rows: u32) -> u32 {
    let away = (order + 1u) / 2u;
    return (detail.horizon_row / 4u + select(away, rows - away, order % 2u == 1u)) % rows;
}

@compute @workgroup_size(8, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let id = vec2u(8u * group.x, 4u * nearest_horizon_first(group.y, (detail.marched_size.y + 3u) / 4u)) + local.xy;
    if any(id >= detail.marched_size) {
        return;
    }
    let pixel = id * detail.spacing + detail.turn;
    let sight = steady_sight((vec2f(pixel) + 0.5) / vec2f(detail.size));
    // Offsets are spread evenly: over a frame's rays by Roberts' R2 sequence, over the turns in quarters, and over a
    // pixel's visits by the golden ratio.
    let quarter = 2u * (detail.turn.x ^ detail.turn.y) + detail.turn.y;
    let jitter = f32((id.x * 3242174889u + id.y * 2447445414u + (quarter << 30u) + detail.visit * 2654435769u) >> 8u) / 16777216.0;
    let found = march_detail(sight, furthest_near(vec2i(id)), detail.footprint, jitter);
    textureStore(marched_light_out, id, vec4f(found.light, found.transmittance));
    textureStore(marched_depth_out, id, depth_texel(found));
}
