// What lies along a pixel's sight among clouds or volumes. `pixel_clear.wgsl` has the same functions.

fn sight_air(sight: Sight, distance_m: f32, end: u32) -> Transport {
    let air = shaded_air(sight, distance_m, end);
    if end == TO_BACKDROP {
        return shaded_ground(sight, air);
    }
    return air;
}

fn with_detail(air: Transport, sight: Sight, surface: Surface) -> Transport {
    let found = detail_at(sight, !surface.background);
    return behind_detail(air, found, select(share_before(found, surface.distance_m), 1.0, surface.background));
}

fn unhidden_air(sight: Sight, near_m: f32) -> f32 {
    return unhidden_before(detail_at(sight, true), near_m);
}
