// Light in uniform water under a level surface.

struct WaterLight {
    // Irradiance on a plane that faces the refracted beam, just below the surface.
    sun: vec3f,
    // That beam's cosine from the vertical.
    rise: f32,
    // Downward diffuse irradiance there.
    sky: vec3f,
}

struct Glow {
    // The part that god rays modulate.
    beam: vec3f,
    rest: vec3f,
}

fn water_path(along: vec3f, down: vec3f, depth_m: f32, descent: f32, length_m: f32) -> vec3f {
    let whole = (along + down * descent) * length_m;
    return exp(max(-whole, vec3f(0.0)) - down * depth_m) * length_m * decay_mean3(abs(whole));
}

fn water_dimming(optics: WaterOptics) -> vec3f {
    return sqrt(optics.absorption * (optics.absorption + 2.5 * optics.scattering * (1.0 - optics.g)));
}

fn water_glow(optics: WaterOptics, light: WaterLight, depth_m: f32, descent: f32, cosine: f32, length_m: f32) -> Glow {
    let whole = optics.absorption + optics.scattering;
    let down = water_dimming(optics);
    let once = water_path(whole, whole / light.rise, depth_m, descent, length_m);
    let all = water_path(optics.absorption + 0.3 * optics.scattering, down / light.rise, depth_m, descent, length_m);
    let g = optics.g;
    let beam = light.sun * once * henyey_greenstein(g, cosine);
    let rest = light.sun * max(all - once, vec3f(0.0)) * 0.5 * henyey_greenstein(g * g * g, cosine) + light.sky * 1.2 * all * 0.7 * henyey_greenstein(0.8 * g, -descent);
    return Glow(optics.scattering * beam, optics.scattering * rest);
}

fn water_beam_share(optics: WaterOptics, rise: f32, depth_m: f32) -> vec3f {
    return exp(-(optics.absorption + optics.scattering * (1.0 - optics.g * optics.g)) * depth_m / rise);
}

fn water_diffuse_irradiance(optics: WaterOptics, light: WaterLight, depth_m: f32, normal_rise: f32) -> vec3f {
    let left = exp(-water_dimming(optics) * depth_m / light.rise);
    let down = light.sky * left + light.sun * light.rise * max(left - water_beam_share(optics, light.rise, depth_m), vec3f(0.0));
    return down * mix(0.08, 1.0, 0.5 + 0.5 * normal_rise);
}
