// Scatters the gathered radiance once more: the source, per unit of extinction, for the next round.

fn fluence_at(node: u32, sun: u32) -> vec3f {
    return gathered[cell_start(vec2u(node, sun)) + DIRECTIONS + 1u].rgb;
}

@compute @workgroup_size(ROUND_ANGLES, ROUND_TURNS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) id: vec3u) {
    let cell = group.xy;
    let direction = table_direction(cell_light(cell), f32(id.x) / f32(ROUND_ANGLES - 1u), f32(id.y) / f32(ROUND_TURNS - 1u));
    var rayleigh = vec4f(0.0);
    var aerosol = vec4f(0.0);
    var fog = vec4f(0.0);
    var falling = vec3f(0.0);
    for (var row = 0u; row < ELEVATIONS; row++) {
        let ring = ring_at(cell.x, row);
        for (var column = 0u; column < AZIMUTHS; column++) {
            let azimuth = solver.azimuths[column];
            let radiance = gathered[cell_start(cell) + row * AZIMUTHS + column] * (ring.weight * azimuth.z);
            let cosines = mirrored_cosines(direction, ring, azimuth);
            rayleigh += weighted(radiance, 1.0 + cosines * cosines);
            aerosol += weighted(radiance, smooth_phases(solver.aerosol, cosines));
            fog += weighted(radiance, smooth_phases(solver.fog, cosines));
            falling += radiance.rgb * (2.0 * max(ring.rise, 0.0));
        }
    }
    // A height lies between two shells, and serves both.
    let upper = solver.shells[cell.x];
    let lower = solver.shells[max(cell.x, 1u) - 1u];
    let source = 0.5 * ((upper.rayleigh + lower.rayleigh) * mean_of(rayleigh)
        + (upper.aerosol + lower.aerosol) * mean_of(aerosol)
        + (upper.fog + lower.fog) * mean_of(fog));
    // One scale for all heights makes interpolation between them linear. Any other loses light at every scattering.
    var typical = 0.0;
    for (var node = 0u; node < HEIGHTS; node += 4u) {
        typical = max(typical, luminance(fluence_at(node, cell.y)) / 4096.0);
    }
    textureStore(round_source_out, vec3u(id.y * ROUND_ANGLES + id.x, cell), scaled(source, typical));
    if id.x + id.y == 0u {
        textureStore(round_source_out, vec3u(ROUND_ANGLES * ROUND_TURNS, cell), scaled(falling, typical));
    }
}
