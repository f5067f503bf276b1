@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    baked[(id.z * NOISE_SIZE + id.y) * NOISE_SIZE + id.x] = pack4x8unorm(noise_texel(id));
}
