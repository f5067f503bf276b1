// Reads the near grid.

// The share of the light of air and fog, up to a distance, that the host's geometry takes away.
fn near_loss(sight: Sight, distance_m: f32) -> vec3f {
    let last = frame.near.rays - 1.0;
    let place = place_of_clip(sight.clip - frame.lens.jitter) * last;
    let slice = clamp(near_slice(distance_m), 0.0, f32(NEAR_SLICES - 1u));
    // Four taps round off the corners that one would leave along the edge of a shaft.
    var kept = vec3f(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let ray = clamp(place + 0.7 * vec2f(vec2u(tap & 1u, tap >> 1u)) - 0.35, vec2f(0.01), last - 0.01);
        kept += textureSampleLevel(view_shade, clamped, (vec3f(ray.x + f32(SHADE_WIDTH), ray.y, slice) + 0.5) / SHADE_SIZE, 0.0).rgb;
    }
    return 1.0 - 0.25 * kept;
}

// The part of a sight's light, `whole`, that comes from within the grid, given what a sight that ended there would get.
fn near_part(whole: vec3f, at_end: vec3f, distance_m: f32) -> vec3f {
    return min(whole, at_end * fog_tint(distance_m) / max(fog_tint(near_end_m()), vec3f(1e-3)));
}
