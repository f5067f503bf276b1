// The share of the key light that the host's shadow maps leave around a point. `without_maps.wgsl` has the same function.

const SHADOW_TAPS = 12u;

fn unshadowed_share(offset_m: vec3f, up: vec3f, blur_m: vec2f) -> f32 {
    let axes = basis_around(up);
    var sum = 0.0;
    for (var tap = 0u; tap < SHADOW_TAPS; tap++) {
        // Roberts' R3 sequence. Taps go up more than down, where the ground would shadow them.
        let spread = 2.0 * fract(0.5 + f32(tap) * vec3f(0.81917251, 0.67104361, 0.54970048)) - vec3f(1.0, 1.0, 0.3);
        sum += host_transmittance(offset_m + axes * (spread * blur_m.xxy * vec3f(1.0, 1.0, 0.5)), length(offset_m), 0.5 * spread.xy);
    }
    return sum / f32(SHADOW_TAPS);
}
