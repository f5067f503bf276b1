// `bloom.wgsl` has the same functions.

fn unspread(texel: vec4f) -> vec4f {
    return texel;
}

fn bloom_at(pixel: vec2u) -> vec3f {
    return vec3f(0.0);
}
