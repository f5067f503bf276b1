// Radiance arriving at each cell from each direction, by walking the ray from shell to shell.

const ROUND_SIZE = vec3f(f32(ROUND_ANGLES * ROUND_TURNS + 1u), f32(HEIGHTS), f32(SUN_ANGLES));

// The optical depth toward the light, and in alpha the share of it that has risen.
fn toward_light(node: f32, horizon: f32, light_rise: f32) -> vec4f {
    let depth = tabled_depth(SOLVER_DEPTH, node / f32(HEIGHTS - 1u), light_rise, horizon);
    return vec4f(depth, risen_share(light_rise, horizon, 0.005));
}

fn solver_transmittance(node: f32, horizon: f32, light_rise: f32) -> vec3f {
    let light = toward_light(node, horizon, light_rise);
    return exp(-light.rgb) * light.a;
}

// The mean over a step of the transmittance from the light to the step's start, if both depths change evenly.
fn mean_direct(start: vec4f, end: vec4f, depth: vec3f) -> vec3f {
    let far = end.rgb + depth;
    return exp(-min(start.rgb, far)) * decay_mean3(abs(far - start.rgb)) * 0.5 * (start.a + end.a);
}

fn last_source(node: f32, angle: f32, turn_place: f32, sun: f32) -> vec3f {
    let turn = min(turn_place * f32(ROUND_TURNS - 1u), f32(ROUND_TURNS - 1u) - 1e-3);
    let texel = vec3f(floor(turn) * f32(ROUND_ANGLES) + node_texel(angle, ROUND_ANGLES), node + 0.5, node_texel(sun, SUN_ANGLES));
    let below = textureSampleLevel(round_source, clamped, texel / ROUND_SIZE, 0.0);
    let above = textureSampleLevel(round_source, clamped, (texel + vec3f(f32(ROUND_ANGLES), 0.0, 0.0)) / ROUND_SIZE, 0.0);
    return unscaled(mix(below, above, fract(turn)), sun);
}

fn ground_radiance(light_rise: f32) -> vec3f {
    var irradiance = solver_transmittance(0.0, 0.0, light_rise) * max(light_rise, 0.0);
    if FIRST_ROUND == 0u {
        let sun = sun_share(light_rise);
        let place = vec3f(1.0, 0.0, node_texel(sun, SUN_ANGLES) / ROUND_SIZE.z);
        irradiance += unscaled(textureSampleLevel(round_source, clamped, place, 0.0), sun);
    }
    return frame.medium.ground_albedo / PI * irradiance;
}

// The share of a step at which its light comes from on average. Reading a linear source there is exact, which keeps
// diffusion right in shells that are optically thick.
fn centroid(depth: f32) -> f32 {
    return select(1.0 / depth - 1.0 / (exp(min(depth, 30.0)) - 1.0), 0.5 - depth / 12.0, depth < 0.3);
}

fn trace(start: u32, direction: vec3f, light: vec3f) -> vec3f {
    let cosine = dot(direction, light);
    let angle = angle_share(cosine);
    let phases = vec3f(rayleigh_phase(cosine), smooth_phase(solver.aerosol, cosine), smooth_phase(solver.fog, cosine));
    let start_radius_m = frame.medium.radius_m + solver.shells[start].height_m;
    // `along` is the distance past the ray's closest approach to the planet's centre; `place` counts nodes.
    var along = start_radius_m * direction.z;
    var node = start;
    var place = f32(start);
    var travelled_m = 0.0;
    var lit = toward_light(place, solver.shells[start].horizon, light.z);
    var radiance = vec3f(0.0);
    var transmittance = vec3f(1.0);
    for (var count = 0u; count < 2u * HEIGHTS; count++) {
        let sinking = along < 0.0;
        if sinking && node == 0u {
            let light_rise = (start_radius_m * light.z + travelled_m * cosine) / frame.medium.radius_m;
            return radiance + transmittance * ground_radiance(light_rise);
        }
        if (!sinking && node == HEIGHTS - 1u) || max(transmittance.r, max(transmittance.g, transmittance.b)) < 2e-4 {
            break;
        }
        let index = node - u32(sinking);
        let shell = solver.shells[index];
        // Squared radius and squared `along` change alike. A sinking ray may bottom out inside the shell.
        let growth = select(shell.growth * (f32(index + 1u) - place), -min(shell.growth, along * along), sinking);
        let next_along = select(1.0, -1.0, sinking) * sqrt(max(along * along + growth, 0.0));
        let length_m = abs(growth) / max(abs(along + next_along), 1e-9);
        let depth = shell.extinction * length_m;

        if FIRST_ROUND == 0u {
            let share = centroid(depth.g);
            let middle_along = mix(along, next_along, share);
            let middle = place + share * length_m * (along + middle_along) / shell.growth;
            let radius_m = frame.medium.radius_m + shell.height_m + shell.thickness_m * saturate(middle - f32(index));
            let light_rise = (start_radius_m * light.z + (travelled_m + share * length_m) * cosine) / radius_m;
            let turn = turn_share(middle_along / radius_m, light_rise, cosine);
            radiance += transmittance * last_source(middle, angle, turn, sun_share(light_rise)) * depth * decay_mean3(depth);
        }

        travelled_m += length_m;
        let bottomed = sinking && along * along <= shell.growth;
        along = select(next_along, 0.0, bottomed);
        node = index + u32(!sinking);
        place = select(f32(node), place + growth / shell.growth, bottomed);

        let height_m = shell.height_m + shell.thickness_m * saturate(place - f32(index));
        let light_rise = (start_radius_m * light.z + travelled_m * cosine) / (frame.medium.radius_m + height_m);
        let next_lit = toward_light(place, horizon_rise(height_m), light_rise);
        let scattered = mat3x3f(shell.rayleigh, shell.aerosol, shell.fog) * phases;
        radiance += transmittance * scattered * depth * mean_direct(lit, next_lit, depth);
        transmittance *= exp(-depth);
        lit = next_lit;
    }
    return radiance;
}

@compute @workgroup_size(AZIMUTHS, ELEVATIONS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) id: vec3u) {
    let cell = group.xy;
    let ring = ring_at(cell.x, id.y);
    let light = cell_light(cell);
    let direction = vec3f(solver.azimuths[id.x].xy * ring.level, ring.rise);
    gathered[cell_start(cell) + id.y * AZIMUTHS + id.x] = vec4f(trace(cell.x, direction, light), 1.0);
    if id.x + id.y == 0u {
        let transmittance = solver_transmittance(f32(cell.x), solver.shells[cell.x].horizon, light.z);
        gathered[cell_start(cell) + DIRECTIONS] = vec4f(transmittance, 0.0);
    }
}
