// The key light's share along a span, from the host's shadow maps. `without_maps.wgsl` has the same function.
fn mapped_span(sight: Sight, span: vec2f) -> f32 {
    var sum = 0.0;
    for (var tap = 0u; tap < SHADOW_TAPS; tap++) {
        let distance_m = mix(span.x, span.y, (f32(tap) + 0.5) / f32(SHADOW_TAPS));
        // Roberts' R2 sequence.
        let dither = fract(0.5 + f32(tap) * vec2f(0.75487767, 0.56984029)) - 0.5;
        sum += host_transmittance(sight.origin + sight.direction * distance_m, distance_m, dither);
    }
    return sum / f32(SHADOW_TAPS);
}
