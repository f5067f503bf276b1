// Transport for one of the host's pixels or samples.

// The pixel's light includes the sun, moon and stars where it shows the sky.
fn pixel_transport(sight: Sight, surface: Surface, keep: bool) -> Transport {
    let end = select(TO_SURFACE, select(TO_BACKDROP, TO_HOST_SKY, keep), surface.background);
    var transport = with_locals(sight_transport(sight, surface, end), sight, surface, end);
    if !surface.background {
        return hazed_surface(transport, sight, surface.distance_m, surface.raw_depth);
    }
    if !keep && any(transport.transmittance > vec3f(0.0)) {
        let pixel_angle = frame.eye.pixel_angle / (sight.stretch * sqrt(sight.stretch));
        transport.light += transport.transmittance * celestial_radiance(sight.direction, pixel_angle);
    }
    return hazed_background(transport);
}
