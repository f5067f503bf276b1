// A coarse copy of the clouds' noise, so that particles do not wait for the whole of it.

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    textureStore(billows_out, id, noise_texel(id * (NOISE_SIZE / textureDimensions(billows_out).x)));
}
