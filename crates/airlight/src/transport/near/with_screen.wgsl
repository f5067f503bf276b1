// Direct light along a stretch, from the depth buffer. `with_maps.wgsl` has the same function.

fn mapped_light(bundle: Bundle, slice: u32, span: vec2f) -> f32 {
    let first = 4u * (bundle.ray.y * u32(frame.near.rays.x) + bundle.ray.x);
    var shadowed = 0u;
    for (var corner = 0u; corner < 4u; corner++) {
        shadowed += (screen_shadows[first + corner][slice / 32u] >> (slice % 32u)) & 1u;
    }
    return 1.0 - 0.25 * f32(shadowed) * smoothstep(0.0, 0.2, 1.0 - span.x / near_end_m());
}
