// What the host's occluders leave of the light on its surfaces. Both are 1 without occluders, and out of their reach.

// The share of `airlight_sky_irradiance` that reaches a surface with this unit normal. The ground does not count as
// a shadow, since that irradiance already has its light.
fn airlight_sky_visibility(position: vec3f, normal: vec3f) -> f32 {
    return surface_openness(position * frame.eye.metres_per_unit, normal).y;
}

// The share of all directions about this unit normal, weighted by their cosine, in which no occluder lies.
fn airlight_ambient_occlusion(position: vec3f, normal: vec3f) -> f32 {
    return surface_openness(position * frame.eye.metres_per_unit, normal).x;
}
