// Adds an estimate of all higher orders to the singly scattered radiance.
//
// Each elevation of the light is taken as a flat column, and solved in Eddington's approximation by adding shells
// (Meador and Weaver 1980). Its source is the traced first order, so the planet's shadow and low sun are exact.

// Of the first order at each height: fluence, and net upward flux.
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
// At each height: the reflectance of all below, and then the fluxes of the higher orders.
var<workgroup> below: array<vec3f, HEIGHTS>;
var<workgroup> upward: array<vec3f, HEIGHTS>;
var<workgroup> downward: array<vec3f, HEIGHTS>;

fn measure(cell: vec2u) {
    var sum = vec3f(0.0);
    var net = vec3f(0.0);
    var falling = vec3f(0.0);
    for (var index = 0u; index < DIRECTIONS; index++) {
        let ring = ring_at(cell.x, index / AZIMUTHS);
        let light = gathered[cell_start(cell) + index].rgb * (2.0 * ring.weight * solver.azimuths[index % AZIMUTHS].z);
        sum += light;
        net -= light * ring.rise;
        falling += light * max(ring.rise, 0.0);
    }
    fluence[cell.x] = max(sum, vec3f(1e-25));
    flux[cell.x] = net;
    upward[cell.x] = frame.medium.ground_albedo * falling;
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

    // The first order fades exponentially with depth, so its mean over the shell is the logarithmic one.
    let most = max(fluence[node], fluence[node + 1u]);
    let mean = most * decay_mean3(log(most) - log(min(fluence[node], fluence[node + 1u])));
    let drift = (flux[node] + flux[node + 1u]) / (fluence[node] + fluence[node + 1u]);
    let lean = clamp(0.75 * forward * drift, -0.5 * albedo, 0.5 * albedo) * (1.0 - reflects);
    let escapes = depth * mean * sqrt(reflects + transmits);
    return Slab(reflects, transmits, escapes * (0.5 * albedo + lean), escapes * (0.5 * albedo - lean));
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
    measure(cell);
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
    for (var index = 0u; index < DIRECTIONS; index++) {
        let higher_orders = max(even + slope * ring_at(node, index / AZIMUTHS).rise, vec3f(0.0));
        gathered[cell_start(cell) + index] += vec4f(higher_orders, 0.0);
    }
}
