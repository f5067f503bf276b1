// Copies the cache into a texture that can be filtered.

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cells[cell_index(id)];
    let mean = clamp((cell.axes[0].rgb + cell.axes[1].rgb + cell.axes[2].rgb) / 3.0, vec3f(0.0), vec3f(HALF_MAX));
    let flow = vec3f(cell.axes[0].a, cell.axes[1].a, cell.axes[2].a);
    textureStore(light_cache_out, id, vec4f(mean, min(cell.light_depth, 1e4)));
    textureStore(light_cache_out, id + vec3u(CACHE_CELLS, 0u, 0u), vec4f(clamp(flow, vec3f(-HALF_MAX), vec3f(HALF_MAX)), 0.0));
}
