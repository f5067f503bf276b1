// Direct light along a stretch, for a host with no shadow maps. `with_maps.wgsl` has the same function.

fn mapped_light(ray: vec2f, slice: u32) -> f32 {
    return 1.0;
}
