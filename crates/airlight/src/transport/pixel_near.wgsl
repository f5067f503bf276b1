// A pixel's transport in the shade of the host's geometry. `pixel_open.wgsl` has the same function.

fn sight_transport(sight: Sight, surface: Surface, end: u32) -> Transport {
    let air = sight_air(sight, surface.distance_m, end);
    var distance_m = select(surface.distance_m, 1e30, surface.background);
    if end == TO_BACKDROP && meets_ground(course_of(sight)) {
        distance_m = ground_distance(course_of(sight));
    }
    let near_m = min(distance_m, near_end_m());
    var near = air.light;
    if surface.background || distance_m > near_m {
        near = near_part(air.light, sight_air(sight, near_m, TO_SURFACE).light, select(distance_m, 1e30, surface.background));
    }
    let open = with_detail(air, sight, surface);
    let lost = near * near_loss(sight, near_m) * unhidden_air(sight, near_m);
    return Transport(max(open.light - lost, vec3f(0.0)), open.transmittance);
}
