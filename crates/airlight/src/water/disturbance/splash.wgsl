// A splash's crater, rings and foam. `splash.rs` is the twin of the heights.

// A crater that is left to itself sends out rings, each wavelength at its own group speed (Cauchy and Poisson; Lamb,
// Hydrodynamics, section 255).
fn impact_once(impact: Impact, age_s: f32, from_middle_m: vec2f, footprint_m: f32) -> Ripple {
    let size_m = impact.crater_m;
    let beat = age_s * sqrt(RIPPLE_GRAVITY / size_m);
    let square = dot(from_middle_m, from_middle_m) / (size_m * size_m);
    let radius_m = size_m * sqrt(square + 0.25);
    let wavenumber = RIPPLE_GRAVITY * age_s * age_s / (4.0 * radius_m * radius_m);
    let fineness = 0.45 * wavenumber * size_m;
    let age = age_s / impact.life_s;
    let left = 1.0 - age * age;
    let window = 1.0 - smoothstep(0.6, 1.0, sqrt(square) / (3.0 + beat));
    let wild_m = 1.8 * impact.depth_m * size_m / radius_m * fineness * fineness * exp(-fineness);
    let amplitude_m = ripple_tamed_m(wild_m, wavenumber, impact.depth_m) * smoothstep(0.0, 3.0, beat) * left * left * window;
    var sum = ripple_train(amplitude_m, wavenumber * radius_m, from_middle_m * (-wavenumber / radius_m), footprint_m);

    // The crater opens, closes into a jet, and rocks to rest.
    let bowl_m = impact.depth_m * sin(1.1 * beat) * exp(-0.3 * beat - square) * left * window * ripple_shown(2.0 / size_m, footprint_m);
    sum.height_m += bowl_m * (square - 1.0);
    sum.slope += from_middle_m * (2.0 * bowl_m * (2.0 - square) / (size_m * size_m));

    let patch_size = 0.7 + 0.55 * sqrt(beat);
    sum.foam = exp(-square * square / pow(patch_size, 4.0) - 0.07 * beat) * saturate(2.0 * beat) * left * window * impact.foam;
    return sum;
}

fn impact_at(impact: Impact, place_m: vec2f, footprint_m: f32) -> Ripple {
    let from_middle_m = place_m - impact.place_m;
    var sum = Ripple();
    if dot(from_middle_m, from_middle_m) > impact.reach_m * impact.reach_m {
        return sum;
    }
    for (var fall = 0u; fall < impact.falls; fall++) {
        sum = ripple_sum(sum, impact_once(impact, impact.age_s + f32(fall) * impact.period_s, from_middle_m, footprint_m));
    }
    if sum.foam > 0.002 {
        let eddies = ripple_eddies(place_m, impact.eddy_m, footprint_m);
        sum.slope += 0.2 * sum.foam * eddies.xy;
        sum.foam = saturate(sum.foam * (1.0 + 0.9 * eddies.z * (1.0 - sum.foam)));
    }
    return sum;
}
