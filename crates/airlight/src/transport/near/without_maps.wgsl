// Direct light along a slice's span, for a host with no shadow maps. `with_maps.wgsl` has the same function.
fn mapped_light(bundle: Bundle, slice: u32, span: vec2f) -> f32 {
    return 1.0;
}
