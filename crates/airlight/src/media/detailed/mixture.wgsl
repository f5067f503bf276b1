// Overlapping bodies as one medium. Splitting off each one's forward peak apart would not add up to the same.

// Sums over the bodies, each weighted by its extinction or optical depth.
struct Mixture {
    amount: f32,
    scattered: vec3f,
    // The front and the back lobe's scattering, and that times the lobe's asymmetry.
    lobes: vec2f,
    asymmetries: vec2f,
    // Scattering that goes nearly straight on.
    peaked: f32,
}

fn mixed_in(sum: Mixture, optics: Optics, amount: f32) -> Mixture {
    let lobes = vec2f(1.0 - optics.back_weight, optics.back_weight) * dot(optics.albedo, vec3f(amount / 3.0));
    let g = vec2f(optics.g, optics.back_g);
    let peaked = dot(lobes * g, max(g, vec2f(0.0)));
    return Mixture(sum.amount + amount, sum.scattered + amount * optics.albedo, sum.lobes + lobes, sum.asymmetries + lobes * g, sum.peaked + peaked);
}

// As `Optics::new` does for one medium.
fn optics_of(mixture: Mixture) -> Optics {
    let albedo = mixture.scattered / max(mixture.amount, 1e-30);
    let scattered = max(mixture.lobes.x + mixture.lobes.y, 1e-30);
    let peak = mixture.peaked / scattered * min(albedo.r, min(albedo.g, albedo.b));
    let g = mixture.asymmetries / max(mixture.lobes, vec2f(1e-30));
    let mean_albedo = dot(albedo, vec3f(1.0 / 3.0));
    let forward = mean_albedo * (mixture.asymmetries.x + mixture.asymmetries.y) / scattered;
    return Optics(albedo, peak, g.x, g.y, mixture.lobes.y / scattered, (forward - peak) / max(mean_albedo - peak, 1e-6));
}
