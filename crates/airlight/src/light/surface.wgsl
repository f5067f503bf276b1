// Light on a surface at an offset from the camera.

fn light_transmittance(index: u32, offset_m: vec3f) -> vec3f {
    let site = site_at(offset_m);
    let light = frame.lights[index];
    let rise = dot(light.direction, site.up);
    if frame.medium.planet != 0u {
        return direct_transmittance(site.height_m, rise, light.angular_radius);
    }
    if frame.medium.foggy == 0u {
        return vec3f(1.0);
    }
    return vec3f(exp(-layer_density(fog_layer(), site.height_m) / max(frame.medium.fog_falloff * rise, 1e-20)));
}

fn diffuse_irradiance(offset_m: vec3f, normal: vec3f) -> vec3f {
    let site = site_at(offset_m);
    let rise = dot(normal, site.up);
    // In empty space the night's glow comes from below as well.
    let floor_albedo = select(vec3f(1.0), frame.medium.ground_albedo, frame.medium.lit != 0u);
    var irradiance = PI * frame.night.glow * frame.axes.glow_reach * mix(floor_albedo, vec3f(1.0), 0.5 + 0.5 * rise);
    if frame.medium.lit == 0u {
        return irradiance;
    }
    for (var index = 0u; index < frame.eye.light_count; index++) {
        let light = frame.lights[index];
        let cosine = dot(normal, light.direction);
        let place = diffuse_place(site.height_m, rise, dot(light.direction, site.up), cosine, angle_share(cosine));
        irradiance += light.irradiance * diffuse_light(IRRADIANCE, place);
    }
    return irradiance;
}
