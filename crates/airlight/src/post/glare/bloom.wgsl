// A pixel gives up a share of its light, and gets as much of the glow. `without_bloom.wgsl` has the same functions.

fn unspread(texel: vec4f) -> vec4f {
    return texel - vec4f(post.bloom_strength * blooming(texel.rgb), 0.0);
}

fn bloom_at(pixel: vec2u) -> vec3f {
    let place = (vec2f(pixel) + 0.5) / vec2f(post.size);
    return textureSampleLevel(glow, clamped, place, 0.0).rgb * (post.bloom_strength / GLOW_SCALE);
}
