// For a host with no shadow maps. `with_maps.wgsl` has the same function.

fn unshadowed_share(offset_m: vec3f, up: vec3f, blur_m: vec2f) -> f32 {
    return 1.0;
}
