// `flare.wgsl` has the same function.

fn flare_at(pixel: vec2u) -> vec3f {
    return vec3f(0.0);
}
