// A cell is one height and one elevation of the light. In it z is up and x points to the light's azimuth.

const DIRECTIONS = ELEVATIONS * AZIMUTHS;

// Where a cell's radiances start in `gathered`. After them come the transmittance toward the light, and three moments.
fn cell_start(cell: vec2u) -> u32 {
    return (cell.y * HEIGHTS + cell.x) * (DIRECTIONS + 4u);
}

fn cell_light(cell: vec2u) -> vec3f {
    return vec3f(solver.suns[cell.y].y, 0.0, solver.suns[cell.y].x);
}

// A ring of gathered directions.
struct Ring {
    rise: f32,
    level: f32,
    weight: f32,
}

// Sky and ground each have a quadrature of their own, since radiance jumps at the horizon.
fn ring_at(node: u32, index: u32) -> Ring {
    let horizon = solver.shells[node].horizon;
    let elevation = solver.elevations[index];
    let span = 1.0 - sign(elevation.x) * horizon;
    let rise = horizon + span * elevation.x;
    return Ring(rise, complement(rise), span * elevation.y);
}

// The cosines between `direction` and a gathered direction, and between it and that one's mirror image.
fn mirrored_cosines(direction: vec3f, ring: Ring, azimuth: vec4f) -> vec2f {
    let shared_part = direction.z * ring.rise + direction.x * ring.level * azimuth.x;
    return shared_part + vec2f(1.0, -1.0) * (direction.y * ring.level * azimuth.y);
}

// The inverse of `angle_share` and `turn_share`.
fn table_direction(light: vec3f, angle: f32, turn: f32) -> vec3f {
    let radians = PI * pow(max(angle, 1e-6), 1.0 / 0.7);
    let upward = 2.0 * turn - 1.0;
    return light * cos(radians) + vec3f(-light.z * upward, complement(upward), light.x * upward) * sin(radians);
}

// A phase function without its forward peak, for two cosines at once.
fn smooth_phases(phase: SplitPhase, cosines: vec2f) -> vec2f {
    let base = 1.0 + phase.g * phase.g - 2.0 * phase.g * cosines;
    let root = inverseSqrt(base * base + 0.06 * 0.06);
    return phase.normalization * (1.0 + phase.dipole * cosines * cosines) * root * sqrt(root);
}

fn smooth_phase(phase: SplitPhase, cosine: f32) -> f32 {
    return smooth_phases(phase, vec2f(cosine)).x;
}

// Adds radiance (rgb) with a pair of kernel values, and keeps the total weight in alpha. Dividing by that total
// makes every kernel leave even radiance unchanged, however coarse the quadrature.
fn weighted(radiance: vec4f, kernel: vec2f) -> vec4f {
    return radiance * (kernel.x + kernel.y);
}

fn mean_of(sum: vec4f) -> vec3f {
    return sum.rgb / max(sum.a, 1e-20);
}

// The optical depth of the scattering that the solver leaves out, from the `particle_columns`.
fn peak_depth(columns: vec2f) -> vec3f {
    return frame.medium.aerosol_scattering * ((1.0 - solver.aerosol.kept) * columns.x)
        + frame.medium.fog_albedo * ((1.0 - solver.fog.kept) * columns.y);
}
