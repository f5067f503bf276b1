@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    textureStore(noise_out, id, noise_texel(id));
}
