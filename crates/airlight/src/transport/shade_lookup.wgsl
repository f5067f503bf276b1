// Reads `view_shade`.

fn read_shade(clip: vec2f, z: f32) -> vec4f {
    let place = place_of_clip(clip - frame.lens.jitter);
    let texel = vec3f(node_texel(place.x, SHADE_WIDTH), node_texel(place.y, SHADE_HEIGHT), z);
    return textureSampleLevel(view_shade, clamped, texel / SHADE_SIZE, 0.0);
}

// The share of the light of air and fog, up to a distance, that is left under clouds.
fn cloud_shade(sight: Sight, distance_m: f32) -> vec3f {
    return read_shade(sight.clip, node_texel(shade_slice(shaded_span(sight), distance_m), SHADE_SLICES)).rgb;
}

// Air and fog along one of the view's sights, in the shade of clouds.
fn shaded_air(sight: Sight, distance_m: f32, end: u32) -> Transport {
    let air = carry(sight, distance_m, end);
    let end_m = select(select(1e20, air.ground_m, air.ground_m > 0.0), distance_m, end == TO_SURFACE);
    return Transport(air.light * cloud_shade(sight, end_m), air.transmittance);
}

// The share of the light of air and fog, up to a distance, that the clouds in that stretch leave to be seen.
fn unhidden_before(found: Detail, distance_m: f32) -> f32 {
    let behind = saturate(1.0 - detail_distance_m(found).x / max(distance_m, 1e-6));
    return 1.0 - (1.0 - found.transmittance) * share_before(found, distance_m) * behind;
}
