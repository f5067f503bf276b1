// Reads the host's picture.

fn source_texel(pixel: vec2u, index: u32) -> vec4f {
    return made_finite(load_color(post.source_origin + pixel, index));
}

// With its colour in cd/m² and not premultiplied.
fn in_nits(texel: vec4f) -> vec4f {
    let covered = select(1.0, texel.a, post.coverage != 0u && texel.a > 1e-4);
    return vec4f(clamp(texel.rgb / covered * post.nits_per_value, vec3f(0.0), vec3f(1e15)), texel.a);
}

// The mean of a pixel's samples, after any blur so far.
fn picture_mean(pixel: vec2u) -> vec4f {
    var sum = vec4f(0.0);
    for (var index = 0u; index < SAMPLES; index++) {
        sum += picture_at(pixel, index) / f32(SAMPLES);
    }
    return sum;
}
