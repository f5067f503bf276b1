// The sharp probe map under a clear sky.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    store_sharp(id.xy, backdrop(sight_from_eye(probe_direction(id.xy, SHARP_HEIGHT))));
}
