// `without_per_face.wgsl` has the same function.

fn face_color(uvs: vec4f) -> vec4f {
    if !has_map(PER_FACE) {
        return vec4f(1.0);
    }
    let sharpening = exp2(face.mip_bias);
    return airlight_face_sample(base_map, base_sampler, u32(round(uvs.z)), uvs.xy, dpdx(uvs.xy) * sharpening, dpdy(uvs.xy) * sharpening);
}
