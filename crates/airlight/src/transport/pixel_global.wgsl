// A pixel's transport when nothing is local. `pixel_local.wgsl` has the same function.

fn with_locals(open: Transport, sight: Sight, surface: Surface, end: u32) -> Transport {
    return open;
}
