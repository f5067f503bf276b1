// Transport for one of the host's pixels or samples.

const BACKGROUND_SKY = 0u;
const BACKGROUND_LEAVE = 2u;

// The pixel's light includes the sun, moon and stars where it shows the sky.
fn air_transport(sight: Sight, surface: Surface, keep: bool) -> Transport {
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

// The water layer already holds the host's colour, so where it shows it takes that colour's place.
fn pixel_transport(sight: Sight, given: Surface, keep: bool) -> Transport {
    if given.background && inputs.background == BACKGROUND_LEAVE {
        return Transport(vec3f(0.0), vec3f(1.0));
    }
    let water = layer_along(sight);
    let is_wet = is_under_layer(water, given);
    var surface = given;
    if is_wet {
        surface = Surface(water.distance_m, projected_depth(sight.origin + sight.direction * water.distance_m), false);
    }
    var air = Transport(vec3f(0.0), vec3f(1.0));
    if !water.is_sunk {
        air = air_transport(sight, surface, keep);
    }
    if !is_wet {
        return air;
    }
    let carried = air.transmittance * water.value;
    return Transport(air.light + carried, select(vec3f(0.0), carried, inputs.output == OUTPUT_TRANSMITTANCE));
}
