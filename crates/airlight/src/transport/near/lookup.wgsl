// Reads the near grid.

fn read_near(place: vec2f, slice: f32) -> vec3f {
    let ray = clamp(place, vec2f(0.01), frame.near.rays - 1.01);
    return textureSampleLevel(view_shade, clamped, (vec3f(ray.x + f32(SHADE_WIDTH), ray.y, slice) + 0.5) / SHADE_SIZE, 0.0).rgb;
}

// The share of the light of air and fog, up to a distance, that the host's geometry takes away.
fn near_loss(sight: Sight, distance_m: f32) -> vec3f {
    let place = place_of_clip(sight.clip - frame.lens.jitter) * (frame.near.rays - 1.0);
    let slice = clamp(near_slice(distance_m), 0.0, f32(NEAR_SLICES - 1u));
    // Three taps round off the corners that one would leave along the edge of a shaft.
    let kept = read_near(place + vec2f(0.48, 0.13), slice) + read_near(place - vec2f(0.13, 0.48), slice) + read_near(place + vec2f(-0.35, 0.35), slice);
    return 1.0 - kept / 3.0;
}

// The part of a sight's light, `whole`, that comes from within the grid, given what a sight that ended there would get.
fn near_part(whole: vec3f, at_end: vec3f, distance_m: f32) -> vec3f {
    return min(whole, at_end * fog_tint(distance_m) / max(fog_tint(near_end_m()), vec3f(1e-3)));
}
