// `per_face.wgsl` has the same function.

fn face_color(uvs: vec4f) -> vec4f {
    return vec4f(1.0);
}
