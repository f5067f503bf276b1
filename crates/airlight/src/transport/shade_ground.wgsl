// The backdrop in the shade of clouds. Whatever includes this also provides a `shaded_air`.

fn shaded_ground(sight: Sight, air: Transport) -> Transport {
    let course = course_of(sight);
    if !meets_ground(course) {
        return air;
    }
    let offset_m = sight.origin + sight.direction * ground_distance(course);
    let overcast = overcast_at(offset_m, 0.0);
    let sunlit = cloud_transmittance(offset_m, 0.0) + overcast.diffused;
    let ground = ground_radiance(sight, course, 0.0) * (overcast.sky - sunlit) + ground_radiance(sight, course, 1.0) * sunlit;
    return Transport(air.light + air.transmittance * ground, vec3f(0.0));
}

fn shaded_backdrop(sight: Sight) -> Transport {
    return shaded_ground(sight, shaded_air(sight, 0.0, TO_BACKDROP));
}

// What a cloud scatters forward from behind it: the backdrop, without stars and discs.
fn blurred_backdrop(sight: Sight) -> vec3f {
    let backdrop = shaded_backdrop(sight);
    return backdrop.light + backdrop.transmittance * frame.night.glow;
}
