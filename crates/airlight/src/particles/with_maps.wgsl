// The share of the key light that the host's shadow maps leave around a point. `without_maps.wgsl` has the same function.

const SHADOW_TAPS = 12u;

fn unshadowed_share(offset_m: vec3f, up: vec3f, blur_m: vec2f) -> f32 {
    let axes = basis_around(up);
    // An upright bundle that reaches the point at its distance from the camera, by which shadows fade. It goes up more
    // than down, where the ground would shadow it.
    let distance_m = length(offset_m);
    let bundle = Bundle(vec2u(0u), offset_m - up * distance_m, up, axes[0] * (2.0 * blur_m.x), axes[1] * (2.0 * blur_m.x), true);
    return host_transmittance(bundle, distance_m + blur_m.y * vec2f(-0.15, 0.85), 0u);
}
