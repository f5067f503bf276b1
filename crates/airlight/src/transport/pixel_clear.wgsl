// What lies along a pixel's sight when there are no clouds or volumes. `pixel_cloudy.wgsl` has the same functions.

fn sight_air(sight: Sight, distance_m: f32, end: u32) -> Transport {
    return clear_air(sight, distance_m, end);
}

fn with_detail(air: Transport, sight: Sight, surface: Surface) -> Transport {
    return air;
}

fn unhidden_air(sight: Sight, near_m: f32) -> f32 {
    return 1.0;
}
