// For a sky that the probe holds well enough. `with_clouds.wgsl` has the same function.
fn pictured_sky(water: u32, point_m: vec3f, way: vec3f) -> vec4f {
    return vec4f(0.0);
}
