// A pixel's transport among volumes, lamps or exclusions. `pixel_global.wgsl` has the same function.

fn with_locals(open: Transport, sight: Sight, surface: Surface, end: u32) -> Transport {
    var distance_m = select(surface.distance_m, 1e10, surface.background);
    if end == TO_BACKDROP && meets_ground(course_of(sight)) {
        distance_m = ground_distance(course_of(sight));
    }
    var marched_opacity = 0.0;
    if frame.local.lamp_count > 0u {
        marched_opacity = 1.0 - with_detail(Transport(vec3f(0.0), vec3f(1.0)), sight, surface).transmittance.x;
    }
    return among_locals(open, sight, distance_m, marched_opacity, EVERY_EXCLUSION * EXCLUDING);
}
