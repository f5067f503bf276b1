// How clouds change the light that air and fog scatter at a point.

struct Shading {
    // The shares of direct and of diffuse light that are left.
    direct: f32,
    diffuse: f32,
    // What the clouds' own light adds, per unit of opacity.
    glow: vec3f,
}

// With the mean share of direct light.
fn overcast_shading(offset_m: vec3f) -> Shading {
    let site = site_at(offset_m);
    let overcast = overcast_at(offset_m, site.height_m);
    var glow = vec3f(0.0);
    if overcast.diffused > 0.0 {
        glow = light_on_layers(site) * (1.0 + frame.medium.ground_albedo) * (0.5 * overcast.diffused * frame.shadows.glow / PI);
    }
    return Shading(overcast.direct, mix(overcast.direct, overcast.sky, 0.35), glow);
}

// Of a stretch of air and fog, from the differences of a `Carried` across it.
fn shaded_light(shading: Shading, light: vec3f, direct: vec3f, opacity: vec3f) -> vec3f {
    return direct * shading.direct + (light - direct) * shading.diffuse + opacity * shading.glow;
}
