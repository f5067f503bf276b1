// How high the waves of each mode are. `spectrum.rs` is its twin, and names the sources.

fn spectral_density(tile: WaveTile, wave: vec2f) -> f32 {
    let wavenumber = length(wave);
    let frequency = sqrt(GRAVITY * wavenumber);
    let ratio = frequency / tile.peak_frequency;
    if ratio < 0.4 {
        return 0.0;
    }
    let off_peak = (ratio - 1.0) / select(0.09, 0.07, ratio < 1.0);
    let peak = pow(tile.peakedness, exp(-0.5 * off_peak * off_peak));
    let narrowness = select(select(pow(10.0, 0.8393 * pow(ratio, -1.134) - 0.4), 2.28 * pow(ratio, -1.3), ratio < 1.6), 2.61 * pow(max(ratio, 0.56), 1.3), ratio < 0.95);
    let aside = cosh(narrowness * acos(clamp(dot(tile.heading, wave) / wavenumber, -1.0, 1.0)));
    let spread = narrowness / (2.0 * tanh(narrowness * PI) * aside * aside);
    let squared = wavenumber * wavenumber;
    return tile.level * exp(-1.25 / (ratio * ratio * ratio * ratio)) * peak * spread / (2.0 * squared * squared);
}

fn wave_vector(tile: WaveTile, cycles: vec2f) -> vec2f {
    return complex_product(tile.turn * vec2f(TAU, -TAU), cycles);
}

fn density_about(tile: WaveTile, cycles: vec2f) -> f32 {
    let parts = select(1u, 3u, dot(cycles, cycles) < 196.0);
    var sum = 0.0;
    for (var at = 0u; at < parts * parts; at++) {
        sum += spectral_density(tile, wave_vector(tile, cycles + (vec2f(vec2u(at % parts, at / parts)) + 0.5) / f32(parts) - 0.5));
    }
    return sum / f32(parts * parts);
}
