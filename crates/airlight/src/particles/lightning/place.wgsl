// Dims each piece of a bolt by the air, fog and cloud before it. It adds light and hides nothing.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= batch.segment_count {
        return;
    }
    let segment = segments[id.x];
    quads[segment.slot].form = vec4f(HIDDEN);
    let streak = streak_between(segment.from_m, segment.to_m);
    let deviation_px = length(vec2f(LEAST_DEVIATION_PX, min(segment.deviation_m * streak.pixels_per_m, frame.eye.size.y)));
    if is_in_view(streak, deviation_px) {
        let transport = transport_to(0.5 * (segment.from_m + segment.to_m), false);
        let light = segment.intensity * airlight_transmittance(transport) * streak.pixels_per_square_m;
        store_streak(segment.slot, streak, deviation_px, vec4f(light, 0.0));
    }
}
