// Direct light along a slice's span, from the host's shadow maps. `without_maps.wgsl` has the same function.
fn mapped_light(bundle: Bundle, slice: u32, span: vec2f) -> f32 {
    return host_transmittance(bundle, span, slice);
}
