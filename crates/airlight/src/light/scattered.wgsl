// What a point of a detailed medium scatters toward the eye, per unit of its true extinction.

// Sun, sky and ground are left as weights, since their colours change slowly along a ray.
struct Scattered {
    key: vec3f,
    sky: f32,
    ground: f32,
    // Pre-exposed, and already coloured.
    cached: vec3f,
}

// How the view and the light stand at a point.
struct Glance {
    direction: vec3f,
    // Between the direction and the light.
    cosine: f32,
    // True optical depth from the eye.
    depth: f32,
}

fn two_lobes(optics: Optics, cosine: f32, sharpness: f32) -> f32 {
    let back = henyey_greenstein(optics.back_g * sharpness, cosine);
    return mix(henyey_greenstein(optics.g * sharpness, cosine), back, optics.back_weight);
}

// The key light's first scattering in the reduced medium. Light that has gone nearly straight on many times has
// spread, so with depth the true phase function gives way to a blunter one, and that to the reduced one.
fn direct_scattering(optics: Optics, glance: Glance, light_depth: f32) -> vec3f {
    // Small turns change little of what leaves at wide angles, where the true one stays right (Nakajima and Tanaka 1988).
    let turns = optics.peak * (light_depth + glance.depth) * saturate(1.6 * glance.cosine);
    let unturned = exp(-turns);
    let straight = exp(-0.35 * turns);
    let lobes = unturned * two_lobes(optics, glance.cosine, 1.0) + (straight - unturned) * two_lobes(optics, glance.cosine, 0.8);
    let reduced = (1.0 - straight) * henyey_greenstein(optics.reduced_g, glance.cosine);
    return (optics.albedo * lobes + (optics.albedo - optics.peak) * reduced) * exp(-light_depth * (1.0 - optics.peak));
}

// Applies the artistic controls.
fn styled(physical: Scattered, optics: Optics, glance: Glance, light_depth: f32) -> Scattered {
    var light = physical;
    if media.octaves > 0.0 {
        var sum = 0.0;
        for (var share = 1.0; share > 0.005; share *= 0.5) {
            sum += share * exp(-share * light_depth) * two_lobes(optics, glance.cosine, share);
        }
        // Octaves are gathered through the true medium, and the march goes through the reduced one.
        light.key = mix(light.key, (optics.albedo - optics.peak) * sum, media.octaves);
        light.cached *= 1.0 - media.octaves;
    }
    let powder = 1.0 - media.powder * exp(-0.5 * light_depth) * (0.5 - 0.5 * glance.cosine);
    light.key *= powder;
    light.cached *= powder;
    return light;
}
