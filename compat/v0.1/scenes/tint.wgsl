fn tint(position: vec3f, time: f32) -> vec3f {
    return vec3f(1.0, 0.5, fract(time));
}
