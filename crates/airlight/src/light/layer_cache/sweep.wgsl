// Solves every line of cells along one axis, given the other two, and publishes the result.
//
// A run of cells lets through, reflects and gives off light, and two runs add up to one (the adding method). Each
// thread sums a short run, learns from the others what lies on either side, and then solves its own cells.

const RUN = 8u;
const THREADS = 128u;
// Each step goes past its answer by this factor, which settles thick clouds several times sooner.
const OVERSHOOT = 1.5;
// Light scattered within a cell starts near its lit face, so more of it is seen than of the rest. Fitted with the lookup.
const OWN_GAIN = 2.9;

struct Run {
    through: f32,
    // At the low end and the high one.
    reflected: vec2f,
    // Given off at each end.
    low: vec2f,
    high: vec2f,
}

// All that lies on one side of a face.
struct Side {
    reflected: f32,
    light: vec2f,
}

var<workgroup> runs: array<Run, THREADS>;

fn mirrored(run: Run) -> Run {
    return Run(run.through, run.reflected.yx, run.high, run.low);
}

// The low side of a run's high end.
fn past(side: Side, run: Run) -> Side {
    let passed = run.through / max(1.0 - side.reflected * run.reflected.x, 1e-6);
    return Side(run.reflected.y + passed * run.through * side.reflected, run.high + passed * (side.light + side.reflected * run.low));
}

fn joined(low: Run, high: Run) -> Run {
    let upper = past(Side(low.reflected.y, low.high), high);
    let lower = past(Side(high.reflected.x, high.low), mirrored(low));
    let through = low.through * high.through / max(1.0 - low.reflected.y * high.reflected.x, 1e-6);
    return Run(through, vec2f(lower.reflected, upper.reflected), lower.light, upper.light);
}

// What comes across a face from one side.
fn arriving(own: Side, other: Side) -> vec2f {
    return (own.light + own.reflected * other.light) / max(1.0 - own.reflected * other.reflected, 1e-6);
}

// A cell's mean radiance is `lit + coupling * (what arrives at both ends)`.
struct Rung {
    conductance: f32,
    coupling: f32,
    lit: vec2f,
    // Direct light that is scattered goes on a little before it is diffuse.
    push: f32,
}

// Along one axis, a cell's mean radiance is `own + taken * (its mean over all axes)`.
struct Beam {
    conductance: f32,
    depth: f32,
    source: f32,
    own: vec2f,
    taken: f32,
}

fn beam_of(medium: vec4f, length_cells: f32, arrived: vec2f) -> Beam {
    let depth = medium.x * length_cells * BEAM_FLUX;
    let source = medium.y * length_cells / BEAM_FLUX;
    let conductance = 1.0 / (1.0 + 0.5 * depth);
    let share = 1.0 / (2.0 * conductance + depth);
    return Beam(conductance, depth, source, (2.0 * conductance * arrived + vec2f(source, 0.0)) * share, depth * share);
}

// Only what arrives along the other axes is held fixed, and not the light inside, which would take far longer to settle.
fn rung_of(slot: u32, cell: vec3u, lengths_cells: vec3f, travel: f32) -> Rung {
    let medium = load_cell(slot, cell, CELL_MEDIUM);
    let beam = beam_of(medium, lengths_cells[AXIS], vec2f(0.0));
    let second = beam_of(medium, lengths_cells[(AXIS + 1u) % 3u], load_cell(slot, cell, (AXIS + 1u) % 3u).xy);
    let third = beam_of(medium, lengths_cells[(AXIS + 2u) % 3u], load_cell(slot, cell, (AXIS + 2u) % 3u).xy);
    let returned = beam.depth / (3.0 - second.taken - third.taken);
    let share = 1.0 / (2.0 * beam.conductance + beam.depth - returned);
    let lit = (returned * (second.own + third.own) + vec2f(beam.source, 0.0)) * share;
    return Rung(beam.conductance, beam.conductance * share, lit, 1.5 * BEAM_FLUX * medium.z * travel * beam.source);
}

fn run_of(rung: Rung) -> Run {
    let twice = 2.0 * rung.conductance;
    let through = twice * rung.coupling;
    return Run(through, vec2f(1.0 - twice + through), twice * (rung.lit - vec2f(rung.push, 0.0)), twice * (rung.lit + vec2f(rung.push, 0.0)));
}

fn publish(slot: u32, cell: vec3u, lengths_cells: vec3f) {
    let medium = load_cell(slot, cell, CELL_MEDIUM);
    let axes = array(load_cell(slot, cell, 0u), load_cell(slot, cell, 1u), load_cell(slot, cell, 2u));
    var sum = vec3f(0.0, 0.0, 3.0);
    for (var axis = 0u; axis < 3u; axis++) {
        let beam = beam_of(medium, lengths_cells[axis], axes[axis].xy);
        sum += vec3f(beam.own, -beam.taken);
        sum.x += OWN_GAIN * beam.source / (2.0 * beam.conductance + beam.depth);
    }
    let mean = max(sum.xy / sum.z, vec2f(0.0));
    let texel = cell + vec3u(0u, 0u, 2u * slot * LAYER_SLICES);
    textureStore(layer_cache_out, texel, vec4f(axes[0].z, axes[1].z, axes[2].z, mean.x));
    textureStore(layer_cache_out, texel + vec3u(0u, 0u, LAYER_SLICES), vec4f(medium.x, 0.0, axes[2].w, mean.y));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let slot = group.y;
    let layer = media.layers[media.cached_layers[slot].x];
    let count = LAYER_CACHE_SIZE[AXIS] / RUN;
    let lines = THREADS / count;
    let line = group.x * lines + thread % lines;
    let own = thread / lines;
    let across = vec2u(line % LAYER_CELLS, line / LAYER_CELLS);
    let step = vec3u(vec3u(AXIS) == vec3u(0u, 1u, 2u));
    // Level lines start at the far side from the camera.
    let seam = vec3u(vec2u(round(layer.cache_place)) + LAYER_CELLS / 2u, 0u);
    let first = array(vec3u(0u, across), vec3u(across.x, 0u, across.y), vec3u(across, 0u))[AXIS] + step * (seam + own * RUN);
    let lengths_cells = layer_cell_m(layer) / layer.cell_m;
    let travel = -dot(frame.lights[frame.shadows.key].direction, layer_cache_axes(layer)[AXIS]);

    var rungs: array<Rung, RUN>;
    var whole = Run(1.0, vec2f(0.0), vec2f(0.0), vec2f(0.0));
    for (var along = 0u; along < RUN; along++) {
        rungs[along] = rung_of(slot, (first + step * along) % LAYER_CACHE_SIZE, lengths_cells, travel);
        whole = joined(whole, run_of(rungs[along]));
    }
    runs[thread] = whole;
    workgroupBarrier();

    // The ground is below and the sky above. Beyond the rim there is more of the same, and some horizon.
    var low = Side(0.0, vec2f(0.0));
    var high = Side(0.0, vec2f(0.0, 1.0));
    if AXIS < 2u {
        low = Side(0.7, vec2f(0.0, 0.15));
        high = low;
    }
    for (var other = 0u; other + 1u < count; other++) {
        if other < own {
            low = past(low, runs[other * lines + thread % lines]);
        } else {
            high = past(high, mirrored(runs[(count - 1u - other + own) * lines + thread % lines]));
        }
    }
    var lows: array<Side, RUN>;
    for (var along = 0u; along < RUN; along++) {
        lows[along] = low;
        low = past(low, run_of(rungs[along]));
    }
    for (var left = RUN; left > 0u; left--) {
        let cell = (first + step * (left - 1u)) % LAYER_CACHE_SIZE;
        let rung = rungs[left - 1u];
        let from_high = arriving(high, low);
        low = lows[left - 1u];
        high = past(high, mirrored(run_of(rung)));
        let from_low = arriving(low, high);
        let arrived = 0.5 * (from_low + from_high);
        let flow = BEAM_FLUX * rung.conductance * (0.5 * (from_low - from_high) + vec2f(rung.push, 0.0));
        store_cell(slot, cell, AXIS, vec4f(mix(load_cell(slot, cell, AXIS).xy, arrived, OVERSHOOT), flow));
        if PUBLISH != 0u {
            publish(slot, cell, lengths_cells);
        }
    }
}
