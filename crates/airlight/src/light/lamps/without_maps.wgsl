// For lamps with no shadow maps. `with_maps.wgsl` has the same function.
fn lamp_transmittance(index: u32, offset_m: vec3f) -> f32 {
    return 1.0;
}
