// The furthest of the host's surfaces under each marched pixel: kilometres, and what half floats round off as
// thousandths of that.

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= detail.marched_size) {
        return;
    }
    let width = f32(detail.spacing) * frame.eye.size / vec2f(detail.size);
    let last = vec2u(frame.eye.size) - 1u;
    let low = min(vec2u(vec2f(id.xy) * width), last);
    let high = clamp(vec2u(vec2f(id.xy + 1u) * width), low + 1u, last + 1u);
    let sight = sight_at_pixel(0.5 * vec2f(low + high));
    var furthest = 0.0;
    for (var y = low.y; y < high.y; y++) {
        for (var x = low.x; x < high.x; x += 4u) {
            // Four at a time, so that their reads overlap.
            for (var tap = 0u; tap < 4u * SAMPLES; tap++) {
                let surface = surface_at(sight, vec2u(min(x + tap % 4u, high.x - 1u), y), tap / 4u);
                furthest = max(furthest, select(surface.distance_m * KILOMETRES_PER_METRE, HALF_MAX, surface.background));
            }
        }
    }
    furthest = min(furthest, HALF_MAX);
    // By a mask, since a driver may drop a round trip through `pack2x16float`.
    let rounded = bitcast<f32>(bitcast<u32>(max(furthest, 1e-4)) & 0xffffe000u);
    textureStore(reach_out, id.xy, vec4f(rounded, 1e3 * (furthest / rounded - 1.0), 0.0, 0.0));
}
