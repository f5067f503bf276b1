// The picture after a pass of blur, unless its streaks were too short to need that. `../picture.wgsl` has the same function.

fn picture_at(pixel: vec2u, index: u32) -> vec4f {
    if longest_streak <= max(f32(BLURRED_FROM), LEAST_STREAK) {
        return source_texel(pixel, index);
    }
    return textureLoad(blurred, pixel, 0);
}
