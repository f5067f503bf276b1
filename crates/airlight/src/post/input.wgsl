// One sample of the source, with its colour in cd/m² and not premultiplied.
fn source_sample(pixel: vec2u, index: u32) -> vec4f {
    let texel = made_finite(load_color(post.source_origin + pixel, index));
    let covered = select(1.0, texel.a, post.coverage != 0u && texel.a > 1e-4);
    return vec4f(clamp(texel.rgb / covered * post.nits_per_value, vec3f(0.0), vec3f(1e15)), texel.a);
}
