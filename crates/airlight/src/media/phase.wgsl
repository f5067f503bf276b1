// Phase functions per steradian. `cosine` is 1 when looking straight at the light.

fn rayleigh_phase(cosine: f32) -> f32 {
    return 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
}

fn henyey_greenstein(g: f32, cosine: f32) -> f32 {
    let root = inverseSqrt(max(1.0 + g * g - 2.0 * g * cosine, 1e-5));
    return (1.0 - g * g) / (4.0 * PI) * root * root * root;
}

fn cornette_shanks(g: f32, cosine: f32) -> f32 {
    return henyey_greenstein(g, cosine) * 1.5 * (1.0 + cosine * cosine) / (2.0 + g * g);
}
