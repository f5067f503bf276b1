fn rain_dimples(place_m: vec2f, footprint_m: f32) -> vec3f {
    return vec3f(0.0);
}
