// Makes two levels from one, since so small a pass costs more to start than to run.

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(halved_out)) {
        textureStore(halved_out, id.xy, shrunk(id.xy, 2u));
    }
    if all(id.xy < textureDimensions(quartered_out)) {
        textureStore(quartered_out, id.xy, shrunk(id.xy, 4u));
    }
}
