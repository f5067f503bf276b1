// `unfiltered.wgsl` has the same function.

fn blurred_at(place: vec2f) -> vec4f {
    return textureSampleLevel(blurred, tiling, (place + 0.5) / blur.size, 0.0);
}
