// How one light's shadow map is laid out. See shadows.rs.
//
// A texel holds how deep the ground lies in shadow, and how far away the land that casts it is, both in metres.

struct Sweep {
    // Whether lines run mostly east-west, and whether shadows point up (1) or down (-1) that axis.
    along_x: u32,
    heading: i32,
    // Samples to a texel.
    stride: i32,
    // Steps to take before the first texel, for shadows from the next tile.
    run_up: i32,
    // Texels that a line drifts sideways in a step.
    shear: f32,
    step_m: f32,
    // How far a shadow's top comes down in a step.
    fall_m: f32,
    padding: f32,
}

// Turns (x, z) into (along, across), and back.
fn oriented(sweep: Sweep, pair: vec2f) -> vec2f {
    return select(pair.yx, pair, sweep.along_x == 1u);
}
