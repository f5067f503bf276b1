// The picture with no blur. `blur/picture.wgsl` has the same function.

fn picture_at(pixel: vec2u, index: u32) -> vec4f {
    return source_texel(pixel, index);
}
