// For a view with no lamps. `with_lamps.wgsl` has the same functions.

fn lamps_on_skin(face: Face, facet: Facet, sight: Sight, point_m: vec3f) -> vec3f {
    return vec3f(0.0);
}

fn lamps_in_water(water: u32, sight: Sight, span_m: vec2f) -> vec3f {
    return vec3f(0.0);
}
