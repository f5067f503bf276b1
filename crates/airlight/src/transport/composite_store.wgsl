@compute @workgroup_size(16, 8)
fn store(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2f(id.xy) < frame.eye.size) {
        textureStore(target_out, inputs.target_origin + id.xy, composite_pixel(id.xy));
    }
}
