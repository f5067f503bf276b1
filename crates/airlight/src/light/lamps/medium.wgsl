// All media at a place as one, for lamplight: grey extinction and a single lobe.

// Sums over the media, each weighted by its extinction or optical depth.
struct Murk {
    amount: f32,
    scattered: vec3f,
    // The scattering's mean over colours, times the mean cosine.
    forward: f32,
}

fn murk_of(amount: f32, albedo: vec3f, g: f32) -> Murk {
    return Murk(amount, amount * albedo, amount * g * dot(albedo, vec3f(1.0 / 3.0)));
}

fn optics_murk(amount: f32, optics: Optics) -> Murk {
    return murk_of(amount, optics.albedo, mix(optics.g, optics.back_g, optics.back_weight));
}

fn murk_plus(sum: Murk, more: Murk, weight: f32) -> Murk {
    return Murk(sum.amount + more.amount * weight, sum.scattered + more.scattered * weight, sum.forward + more.forward * weight);
}

fn murk_albedo(murk: Murk) -> vec3f {
    return murk.scattered / max(murk.amount, 1e-30);
}

fn murk_g(murk: Murk) -> f32 {
    return murk.forward / max(dot(murk.scattered, vec3f(1.0 / 3.0)), 1e-30);
}

// Air and height fog over a stretch of a ray.
fn smooth_murk(origin_m: vec3f, direction: vec3f, length_m: f32) -> Murk {
    let site = site_at(origin_m);
    let ray = Ray(site.height_m, dot(direction, site.up), site.radius_m);
    let fog = murk_of(min(fog_depth(ray, length_m), 1e6) * frame.gameplay.fog_opacity, frame.medium.fog_albedo, frame.medium.fog_g);
    let air = air_at(max(ray.height_m + 0.5 * length_m * ray.rise, 0.0));
    let extinction = max(air.extinction.r, max(air.extinction.g, air.extinction.b));
    return murk_plus(fog, Murk(extinction, air.rayleigh + air.aerosol, frame.medium.aerosol_g * air.aerosol.g), length_m);
}

// A unit of whichever marched medium a span of a ray meets.
fn marched_murk(origin_m: vec3f, direction: vec3f, span: vec2f) -> Murk {
    var murk = optics_murk(1e-9 * f32(media.layer_count > 0u), media.layers[0].optics);
    for (var index = 0u; index < media.cluster_count; index++) {
        for (var member = media.clusters[index].first_body; member < media.clusters[index].end_marched; member++) {
            let inside = clamp(body_interval(bodies[member], origin_m, direction), span.xx, span.yy);
            murk = murk_plus(murk, optics_murk(bodies[member].extinction, bodies[member].optics), max(inside.y - inside.x, 1e-9));
        }
    }
    return murk_plus(Murk(), murk, 1.0 / max(murk.amount, 1e-30));
}
