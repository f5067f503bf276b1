// Light on the host's surfaces. Positions are relative to the camera, in the host's axes and units.

fn transmittance_to(index: u32, position: vec3f) -> vec3f {
    let offset_m = position * frame.eye.metres_per_unit;
    var through = shadowed_transmittance(index, offset_m) * water_transmittance_to(index, offset_m);
    if index == frame.shadows.key {
        through *= exp(-volumes_light_depth(offset_m, false));
    }
    return through;
}

// The unit vector toward the sun.
fn airlight_sun_direction() -> vec3f {
    return frame.lights[SUN].direction;
}

// The share of sunlight that reaches a point, with the shadows of planet, clouds and volumes but not the host's. Under
// water it has the caustics, and so may pass 1.
fn airlight_sun_transmittance(position: vec3f) -> vec3f {
    return transmittance_to(SUN, position);
}

// Pre-exposed irradiance from the sun on a surface that faces it.
fn airlight_sunlight(position: vec3f) -> vec3f {
    return frame.lights[SUN].irradiance * airlight_sun_transmittance(position);
}

// The unit vector toward the moon.
fn airlight_moon_direction() -> vec3f {
    return frame.lights[MOON].direction;
}

// Pre-exposed irradiance from the moon on a surface that faces it. Zero in daylight, and without a moon.
fn airlight_moonlight(position: vec3f) -> vec3f {
    if frame.eye.light_count <= MOON {
        return vec3f(0.0);
    }
    return frame.lights[MOON].irradiance * transmittance_to(MOON, position);
}

// Pre-exposed irradiance from sky, clouds, fog and the planet's ground on an unoccluded surface with this unit normal.
// Under water it is all the light that is not the sun's or the moon's beam.
fn airlight_sky_irradiance(position: vec3f, normal: vec3f) -> vec3f {
    return submerged_irradiance(position * frame.eye.metres_per_unit, normal);
}

// The metres by which a point lies under water. Zero in the air, and within an exclusion.
fn airlight_water_depth(position: vec3f) -> f32 {
    return water_depth_m(position * frame.eye.metres_per_unit);
}
