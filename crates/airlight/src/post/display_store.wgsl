@compute @workgroup_size(16, 8)
fn store(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < post.target_size) {
        textureStore(target_out, post.target_origin + id.xy, display_pixel(id.xy));
    }
}
