// Lamps on the host's surfaces. Walk through those that may reach a point with
// `for (var at = airlight_next_light(position, 0u); at != airlight_no_light; at = airlight_next_light(position, at + 1u))`.

const airlight_no_light = NO_ITEM;

// The first light from `start` on that may reach a point.
fn airlight_next_light(position: vec3f, start: u32) -> u32 {
    if frame.local.lamp_count == 0u {
        return NO_ITEM;
    }
    let offset_m = position * frame.eye.metres_per_unit;
    let sight = sight_toward(offset_m);
    let distance_m = dot(offset_m - sight.origin, sight.direction);
    let slice = select(FIRST_SLICE_BIN + u32(ceil(local_bound(distance_m))), WHOLE_BIN, distance_m <= frame.local.start_m);
    return next_in(vec2u(bin_start(LAMP_BINS, tile_at(present_place(offset_m))), bin_start(LAMP_BINS, slice)), start);
}

// Its index in the environment's list. The parts of a strip share one, and lightning lies past the list's end.
fn airlight_light_id(light: u32) -> u32 {
    return locals.lamps[light].id;
}

// The unit vector from a point toward it.
fn airlight_light_direction(light: u32, position: vec3f) -> vec3f {
    return normalize(locals.lamps[light].offset_m - position * frame.eye.metres_per_unit + vec3f(0.0, 1e-9, 0.0));
}

// Pre-exposed irradiance on a surface that faces it, without shadows.
fn airlight_light_irradiance(light: u32, position: vec3f) -> vec3f {
    let offset_m = position * frame.eye.metres_per_unit;
    return lamp_irradiance_at(light, offset_m) * water_transmittance_from(locals.lamps[light].offset_m, offset_m);
}
