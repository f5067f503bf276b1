// A pixel's transport when the host has handed over no geometry. `pixel_near.wgsl` has the same function.

fn sight_transport(sight: Sight, surface: Surface, end: u32) -> Transport {
    return with_detail(sight_air(sight, surface.distance_m, end), sight, surface);
}
