// What wakes and splashes share. `ripple.rs` is its twin.

const RIPPLE_GRAVITY = 9.81;
// The steepest that one train of waves gets.
const RIPPLE_STEEPEST = 0.35;

struct Ripple {
    height_m: f32,
    slope: vec2f,
    foam: f32,
    // Of the slopes that a pixel is too large to show.
    variance: f32,
}

fn ripple_sum(a: Ripple, b: Ripple) -> Ripple {
    return Ripple(a.height_m + b.height_m, a.slope + b.slope, a.foam + b.foam - a.foam * b.foam, a.variance + b.variance);
}

// A wave cannot grow past breaking, nor past `highest_m`.
fn ripple_tamed_m(amplitude_m: f32, wavenumber: f32, highest_m: f32) -> f32 {
    let excess = amplitude_m * (wavenumber / RIPPLE_STEEPEST + 1.0 / highest_m);
    return amplitude_m * inverseSqrt(1.0 + excess * excess);
}

// `wave_vector` is the gradient of `phase`.
fn ripple_train(amplitude_m: f32, phase: f32, wave_vector: vec2f, footprint_m: f32) -> Ripple {
    let wavenumber = length(wave_vector);
    let shown = ripple_shown(wavenumber, footprint_m);
    let steepness = amplitude_m * wavenumber;
    // Sines are only accurate over one turn.
    let angle = TAU * (fract(phase / TAU + 0.5) - 0.5);
    let shown_m = amplitude_m * shown;
    return Ripple(shown_m * cos(angle), -shown_m * sin(angle) * wave_vector, 0.0, 0.5 * steepness * steepness * (1.0 - shown * shown));
}

// Three smooth fields from -1 to 1 that stay with the ground. `size_m` is a power of two, so that they repeat with the anchor.
fn ripple_eddies(place_m: vec2f, size_m: f32, footprint_m: f32) -> vec3f {
    // Turned off the axes in a way that keeps the period.
    let anchored = (place_m + disturbances.anchor_m) / size_m;
    let place = vec2f(anchored.x + anchored.y, anchored.y - anchored.x);
    let cell = bitcast<vec2u>(vec2i(floor(place)));
    let last = vec2u(u32(f32(PATTERN_PERIOD_M) / size_m) - 1u);
    let blend = smoothstep(vec2f(0.0), vec2f(1.0), fract(place));
    var sum = vec3f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let offset = vec2u(corner & 1u, corner >> 1u);
        let weight = mix(1.0 - blend, blend, vec2f(offset));
        sum += random3(vec3u((cell + offset) & last, last.x)) * weight.x * weight.y;
    }
    return (2.0 * sum - 1.0) * ripple_shown(3.0 / size_m, footprint_m);
}
