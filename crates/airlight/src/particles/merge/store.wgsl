@compute @workgroup_size(16, 8)
fn store(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < band.size) {
        textureStore(target_out, band.origin + id.xy, merged[id.y * band.size.x + id.x]);
    }
}
