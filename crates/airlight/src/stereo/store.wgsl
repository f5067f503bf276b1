@compute @workgroup_size(16, 8)
fn store(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2f(id.xy) < frame.eye.size) {
        textureStore(target_out, target_origin() + id.xy, gathered(id.xy));
    }
}
