// Where the taps along a streak fall.

// From -0.5 to 0.5. `phase` is from 0 to 1.
fn tap_share(tap: f32, taps: f32, phase: f32) -> f32 {
    return (tap + phase) / taps - 0.5;
}

// `offset` is in pixels, and the result's whole numbers are the middles of pixels.
fn tap_place(pixel: vec2u, offset: vec2f) -> vec2f {
    let place = vec2f(pixel) + offset;
    let inside = clamp(place, vec2f(0.0), blur.size - 1.0);
    return vec2f(select(inside.x, place.x - blur.size.x * floor(place.x / blur.size.x), blur.wraps != 0u), inside.y);
}

// `place` is whole, and may be one past a panorama's last column.
fn pixel_at(place: vec2f) -> vec2u {
    return vec2u(select(place, vec2f(0.0), place >= blur.size));
}

// The longest streak near a pixel, and 1 if things there move differently.
fn tile_of(pixel: vec2u) -> vec3f {
    return textureLoad(dilated_streaks, pixel / TILE, 0).xyz;
}

fn even_blur(pixel: vec2u, streak: vec2f, taps: f32) -> vec4f {
    var sum = vec4f(0.0);
    for (var tap = 0.0; tap < taps; tap += 1.0) {
        sum += blurred_at(tap_place(pixel, streak * tap_share(tap, taps, 0.5)));
    }
    return sum / taps;
}
