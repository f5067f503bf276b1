fn disturbances_along(water: u32, from_m: vec2f, to_m: vec2f, margin_m: f32) -> vec2u {
    return vec2u(0u);
}

fn disturbed_height_m(mask: vec2u, place_m: vec2f, footprint_m: f32) -> f32 {
    return 0.0;
}

fn disturbed_at(mask: vec2u, place_m: vec2f, footprint_m: f32) -> vec4f {
    return vec4f(0.0);
}
