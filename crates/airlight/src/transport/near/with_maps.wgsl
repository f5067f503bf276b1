// Direct light along a stretch, from the host's shadow maps. `without_maps.wgsl` has the same function.

fn mapped_light(ray: vec2f, slice: u32) -> f32 {
    // Taps are spread over the stretch and across the gap between rays. All rays spread them alike, which leaves no
    // noise. Sights to either side are linear enough to be taken from their differences.
    let last = frame.near.rays - 1.0;
    let sight = steady_sight(ray / last);
    let right = steady_sight((ray + vec2f(1.0, 0.0)) / last);
    let below = steady_sight((ray + vec2f(0.0, 1.0)) / last);
    let from_m = near_bound_m(f32(slice));
    let to_m = near_bound_m(f32(slice + 1u));
    var sum = 0.0;
    for (var tap = 0u; tap < SHADOW_TAPS; tap++) {
        // Roberts' R4 sequence.
        let spread = fract(0.5 + f32(slice * SHADOW_TAPS + tap) * vec4f(0.85667488, 0.73389186, 0.62870672, 0.53859726)) - 0.5;
        let origin_m = sight.origin + (right.origin - sight.origin) * spread.y + (below.origin - sight.origin) * spread.z;
        let direction = sight.direction + (right.direction - sight.direction) * spread.y + (below.direction - sight.direction) * spread.z;
        let distance_m = mix(from_m, to_m, (f32(tap) + 0.5) / f32(SHADOW_TAPS));
        sum += host_transmittance(origin_m + direction * distance_m, distance_m, spread.xw);
    }
    return sum / f32(SHADOW_TAPS);
}
