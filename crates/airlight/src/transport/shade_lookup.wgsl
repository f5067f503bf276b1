// Reads `view_shade`.

fn read_shade(clip: vec2f, z: f32) -> vec4f {
    let place = place_of_clip(clip - frame.lens.jitter);
    let texel = vec3f(node_texel(place.x, SHADE_WIDTH), node_texel(place.y, SHADE_HEIGHT), z);
    return textureSampleLevel(view_shade, clamped, texel / SHADE_SIZE, 0.0);
}

// Air and fog along one of the view's sights, in the shade of clouds.
fn shaded_air(sight: Sight, distance_m: f32, end: u32) -> Transport {
    let air = carry(sight, distance_m, end);
    let slice = shade_slice(shaded_span(sight), select(select(1e20, air.ground_m, air.ground_m > 0.0), distance_m, end == TO_SURFACE));
    return Transport(air.light * read_shade(sight.clip, node_texel(slice, SHADE_SLICES)).rgb, air.transmittance);
}
