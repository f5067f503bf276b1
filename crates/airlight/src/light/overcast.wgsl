// Light on a surface, under clouds.

fn shadowed_transmittance(index: u32, offset_m: vec3f) -> vec3f {
    return light_transmittance(index, offset_m) * cloud_transmittance_of(index, offset_m, site_at(offset_m).height_m);
}

// Irradiance from the key light on level ground at the layers' height, if there were no clouds.
fn light_on_layers(site: Site) -> vec3f {
    let light = frame.lights[frame.shadows.key];
    let rise = dot(light.direction, site.up);
    let height_m = dot(frame.shadows.deck_m, vec2f(0.5));
    let through = select(vec3f(1.0), direct_transmittance(height_m, rise, light.angular_radius), frame.medium.planet != 0u);
    return light.irradiance * through * max(rise, 0.0);
}

// The share of its clear-sky light that the ground gets on average.
fn ground_share(overcast: Overcast) -> f32 {
    return mix(overcast.direct + overcast.diffused, overcast.sky, 0.25);
}

fn overcast_irradiance(offset_m: vec3f, normal: vec3f) -> vec3f {
    let clear = diffuse_irradiance(offset_m, normal);
    if frame.shadows.layered == 0u {
        return clear;
    }
    let site = site_at(offset_m);
    let overcast = overcast_at(offset_m, site.height_m);
    let upward = 0.5 + 0.5 * dot(normal, site.up);
    // Fog turns sunlight into diffuse light, so clouds dim that part as they dim the sun.
    let above = mix(overcast.direct, overcast.sky, frame.axes.glow_reach * frame.axes.glow_reach);
    let reach = select(1.0, frame.axes.glow_reach, frame.medium.planet != 0u);
    return clear * mix(ground_share(overcast), above, upward) + light_on_layers(site) * (overcast.diffused * upward * reach);
}
