// Adds an estimate of all that later rounds would add to the gathered radiance (diffusion synthetic acceleration).
//
// Each elevation of the light is taken as a flat column, and solved in Eddington's approximation by adding shells
// (Meador and Weaver 1980). Its source is what this round changed, so its own error vanishes as the rounds settle.

// Of that change, at each height: fluence, and net upward flux.
var<workgroup> fluence: array<vec3f, HEIGHTS>;
var<workgroup> flux: array<vec3f, HEIGHTS>;

// What a shell does to diffuse flux, and what it sends out of each face itself.
struct Slab {
    reflects: vec3f,
    transmits: vec3f,
    up: vec3f,
    down: vec3f,
}

var<workgroup> slabs: array<Slab, HEIGHTS>;
// At each height: the reflectance of all below, and then the fluxes of the correction.
var<workgroup> below: array<vec3f, HEIGHTS>;
var<workgroup> upward: array<vec3f, HEIGHTS>;
var<workgroup> downward: array<vec3f, HEIGHTS>;

// Adds `even + slope * rise` to a cell's radiances. Returns their fluence, net upward flux and downward flux.
fn corrected_moments(cell: vec2u, even: vec3f, slope: vec3f) -> mat3x3f {
    var moments = mat3x3f();
    for (var row = 0u; row < ELEVATIONS; row++) {
        let ring = ring_at(cell.x, row);
        var sum = vec3f(0.0);
        for (var column = 0u; column < AZIMUTHS; column++) {
            let index = cell_start(cell) + row * AZIMUTHS + column;
            let radiance = max(gathered[index].rgb + even + slope * ring.rise, vec3f(0.0));
            gathered[index] = vec4f(radiance, 1.0);
            sum += radiance * (2.0 * ring.weight * solver.azimuths[column].z);
        }
        moments += mat3x3f(sum, -sum * ring.rise, sum * max(ring.rise, 0.0));
    }
    return moments;
}

fn slab_above(node: u32) -> Slab {
    let shell = solver.shells[node];
    let depth = shell.extinction * shell.thickness_m;
    let albedo = min(shell.rayleigh + shell.aerosol + shell.fog, vec3f(1.0));
    let forward = shell.aerosol * solver.aerosol.smooth_g + shell.fog * solver.fog.smooth_g;
    let backward = max(albedo - 0.75 * forward - 0.25, vec3f(0.0));
    let loss = backward + 2.0 * (1.0 - albedo);
    let decay = min(2.0 * sqrt((1.0 - albedo) * (backward + 1.0 - albedo)) * depth, vec3f(30.0));
    let fade = exp(-decay);
    let effective_depth = depth * 2.0 * decay_mean3(2.0 * decay) / (1.0 + fade * fade);
    let reflects = backward * effective_depth / (1.0 + loss * effective_depth);
    let transmits = 2.0 * fade / (1.0 + fade * fade) / (1.0 + loss * effective_depth);

    let emitted = 0.5 * (fluence[node] + fluence[node + 1u]);
    let drift = 0.5 * (flux[node] + flux[node + 1u]);
    // A later change is known only at the shell's faces, and reaches about one free path into it.
    var share = inverseSqrt(1.0 + depth * depth);
    if FIRST_ROUND != 0u {
        // The first order fades exponentially with depth, so its mean over the shell is the logarithmic one.
        let most = max(fluence[node], fluence[node + 1u]) + 1e-25;
        share = most * decay_mean3(log(most) - log(min(fluence[node], fluence[node + 1u]) + 1e-25)) / (emitted + 1e-25);
    }
    let escapes = depth * share * sqrt(reflects + transmits);
    let even = 0.5 * albedo * emitted;
    let lean = 0.75 * forward * drift * (1.0 - reflects);
    return Slab(reflects, transmits, escapes * (even + lean), escapes * (even - lean));
}

fn bounces(slab: Slab, node: u32) -> vec3f {
    return 1.0 / max(1.0 - slab.reflects * below[node], vec3f(1e-5));
}

fn add_slabs() {
    below[0] = frame.medium.ground_albedo;
    for (var node = 0u; node + 1u < HEIGHTS; node++) {
        let slab = slabs[node];
        let through = slab.transmits * bounces(slab, node);
        below[node + 1u] = min(slab.reflects + through * slab.transmits * below[node], vec3f(1.0));
        upward[node + 1u] = slab.up + through * (upward[node] + below[node] * slab.down);
    }
    downward[HEIGHTS - 1u] = vec3f(0.0);
    for (var above = HEIGHTS - 1u; above > 0u; above--) {
        let node = above - 1u;
        let slab = slabs[node];
        downward[node] = (slab.transmits * downward[above] + slab.down + slab.reflects * upward[node]) * bounces(slab, node);
        upward[node] += below[node] * downward[node];
    }
}

@compute @workgroup_size(HEIGHTS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) node: u32) {
    let cell = vec2u(node, group.x);
    let remembered = cell_start(cell) + DIRECTIONS + 1u;
    var change = corrected_moments(cell, vec3f(0.0), vec3f(0.0));
    if FIRST_ROUND == 0u {
        change -= mat3x3f(gathered[remembered].rgb, gathered[remembered + 1u].rgb, gathered[remembered + 2u].rgb);
    }
    fluence[node] = change[0];
    flux[node] = change[1];
    upward[node] = frame.medium.ground_albedo * change[2];
    workgroupBarrier();
    if node + 1u < HEIGHTS {
        slabs[node] = slab_above(node);
    }
    workgroupBarrier();
    if node == 0u {
        add_slabs();
    }
    workgroupBarrier();
    let even = (upward[node] + downward[node]) / (2.0 * PI);
    let slope = (downward[node] - upward[node]) * 3.0 / (4.0 * PI);
    let moments = corrected_moments(cell, even, slope);
    gathered[remembered] = vec4f(moments[0], 0.0);
    gathered[remembered + 1u] = vec4f(moments[1], 0.0);
    gathered[remembered + 2u] = vec4f(moments[2], 0.0);
}
