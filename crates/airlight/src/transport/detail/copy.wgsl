// Keeps a coarse copy of the clouds where the host's shaders can reach it.

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = vec2f(id.xy) / vec2f(vec2u(SHADE_WIDTH, SHADE_HEIGHT) - 1u);
    textureStore(view_shade_out, vec3u(id.xy, SHADE_SLICES), textureSampleLevel(cloud_light, clamped, place, 0.0));
    textureStore(view_shade_out, vec3u(id.xy, SHADE_SLICES + 1u), textureSampleLevel(cloud_depth, clamped, place, 0.0));
}
