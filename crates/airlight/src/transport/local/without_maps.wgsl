// For a host with no shadow maps. `with_maps.wgsl` has the same function.
fn mapped_span(sight: Sight, span: vec2f) -> f32 {
    return 1.0;
}
