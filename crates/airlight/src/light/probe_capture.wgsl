// The sharp probe map. It is written twice, since the filter cannot read the texture that it writes.

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let sky = backdrop(sight_from_eye(probe_direction(id.xy, SHARP_HEIGHT)));
    let radiance = vec4f(min(sky.light + sky.transmittance * frame.night.glow, vec3f(HALF_MAX)), 1.0);
    textureStore(sharp_sky_out, id.xy, radiance);
    textureStore(probe_out, id.xy, radiance);
}
