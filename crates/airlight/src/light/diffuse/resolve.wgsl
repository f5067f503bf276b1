// Turns the solver's radiance into the three diffuse tables, for the true medium.
//
// The solver left the forward peaks out. They come back twice: as a narrow blur of the diffuse light, and as the
// aureole, which is the light that the solver counted as direct although a peak had scattered it.

// The 32nd power of the cosine, for two at once.
fn narrow_lobes(cosines: vec2f) -> vec2f {
    var power = max(cosines, vec2f(0.0));
    power *= power;
    power *= power;
    power *= power;
    power *= power;
    return power * power;
}

// The aureole after one more scattering, per unit of its irradiance. Small deflections add their spreads.
fn scattered_aureole(phase: SplitPhase, aureole_spread: f32, cosine: f32) -> f32 {
    let spread = aureole_spread + phase.peak_spread;
    return mix(exp((cosine - 1.0) / spread) / (2.0 * PI * spread), smooth_phase(phase, cosine), phase.kept);
}

@compute @workgroup_size(ANGLES, TURNS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) id: vec3u) {
    let cell = group.xy;
    let light = cell_light(cell);
    let direction = table_direction(light, f32(id.x) / f32(ANGLES - 1u), f32(id.y) / f32(TURNS - 1u));
    var rayleigh = vec4f(0.0);
    var aerosol = vec4f(0.0);
    var fog = vec4f(0.0);
    var peak = vec4f(0.0);
    var facing = vec4f(0.0);
    var total = vec4f(0.0);
    for (var row = 0u; row < ELEVATIONS; row++) {
        let ring = ring_at(cell.x, row);
        for (var column = 0u; column < AZIMUTHS; column++) {
            let azimuth = solver.azimuths[column];
            let radiance = gathered[cell_start(cell) + row * AZIMUTHS + column] * (ring.weight * azimuth.z);
            let cosines = mirrored_cosines(direction, ring, azimuth);
            rayleigh += weighted(radiance, 1.0 + cosines * cosines);
            aerosol += weighted(radiance, smooth_phases(solver.aerosol, cosines));
            fog += weighted(radiance, smooth_phases(solver.fog, cosines));
            peak += weighted(radiance, narrow_lobes(cosines));
            facing += weighted(radiance, max(cosines, vec2f(0.0)));
            total += radiance;
        }
    }

    let shell = solver.shells[cell.x];
    let columns = particle_columns(planet_ray(shell.height_m, max(light.z, shell.horizon)));
    let depth = peak_depth(columns);
    let aureole = gathered[cell_start(cell) + DIRECTIONS].rgb * depth * decay_mean3(depth);
    let fog_part = saturate(peak_depth(vec2f(0.0, columns.y)).g / max(depth.g, 1e-20));
    let spread = min(mix(solver.aerosol.peak_spread, solver.fog.peak_spread, fog_part) / decay_mean(depth.g), 0.3);
    let cosine = dot(direction, light);

    let by_rayleigh = mean_of(rayleigh) + aureole * rayleigh_phase(cosine);
    let by_aerosol = mix(mean_of(peak), mean_of(aerosol), solver.aerosol.kept_beside_lobe)
        + aureole * scattered_aureole(solver.aerosol, spread, cosine);
    let by_fog = mix(mean_of(peak), mean_of(fog), solver.fog.kept_beside_lobe)
        + aureole * scattered_aureole(solver.fog, spread, cosine);
    let air = air_at(shell.height_m);
    let by_air = mix(by_rayleigh, by_aerosol, air.aerosol / max(air.rayleigh + air.aerosol, vec3f(1e-30)));

    let typical = luminance(mean_of(total) + aureole / (4.0 * PI));
    let texel = vec3u(id.y * ANGLES + id.x, cell);
    let stride = vec3u(ANGLES * TURNS, 0u, 0u);
    textureStore(tables_out, texel + AIR_SOURCE * stride, scaled(by_air * solver.rescattered, typical));
    textureStore(tables_out, texel + FOG_SOURCE * stride, scaled(by_fog * solver.rescattered, typical));
    textureStore(tables_out, texel + IRRADIANCE * stride, scaled(PI * mean_of(facing) + aureole * max(cosine, 0.0), typical));
}
