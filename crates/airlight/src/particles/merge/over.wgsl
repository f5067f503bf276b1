// Lays the particles over one band of the host's colour, into a buffer.

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < band.size) {
        let layer = textureLoad(particle_layer, id.xy + vec2u(0u, band.first_row), 0);
        let color = load_color(band.origin + id.xy, 0u);
        let over = layer + color * (1.0 - layer.a);
        merged[id.y * band.size.x + id.x] = vec4f(over.rgb, select(color.a, over.a, band.coverage != 0u));
    }
}
