// The picture after the blur, unless its streaks were too short to need any. `../picture.wgsl` has the same function.

fn picture_at(pixel: vec2u, index: u32) -> vec4f {
    // Loaded first, so that it does not wait for the test.
    let texel = textureLoad(blurred, pixel, 0);
    if longest_streak <= LEAST_STREAK {
        return source_texel(pixel, index);
    }
    return texel;
}
