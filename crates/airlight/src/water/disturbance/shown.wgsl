// The share of a wave that pixels can show: all of one that is six long, and nothing of one that is two and a half.
fn ripple_shown(wavenumber: f32, footprint_m: f32) -> f32 {
    return 1.0 - smoothstep(1.0, 2.5, wavenumber * footprint_m);
}
