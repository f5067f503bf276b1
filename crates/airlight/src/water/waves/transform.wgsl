// Sums a tile's waves, along its columns and then its rows. Four complex fields go together: height, shift east and
// north, and height times wavenumber, which is how much the surface gathers.

const THREADS = WAVE_SIDE / 4u;

// A thread's values of a line, which lie THREADS apart.
alias Quarters = array<mat2x4f, 4>;

// Two halves, with gaps, so that threads seldom wait for the same bank of memory.
var<workgroup> line: array<array<vec4f, WAVE_SIDE + WAVE_SIDE / 8u>, 2>;

fn all_times(fields: mat2x4f, factor: vec2f) -> mat2x4f {
    let across = vec4f(-factor.y, factor.y, -factor.y, factor.y);
    return mat2x4f(fields[0] * factor.x + fields[0].yxwz * across, fields[1] * factor.x + fields[1].yxwz * across);
}

// The modes that a thread starts with, in its first and last quarter. One that there is not is WAVE_MODES or more.
fn modes_of(thread: u32) -> vec2u {
    return vec2u(thread + WAVE_MOST_CYCLES, thread + WAVE_MOST_CYCLES - THREADS);
}

fn four_sums(values: Quarters) -> Quarters {
    let turned = all_times(values[1] - values[3], vec2f(0.0, 1.0));
    let evens = array(values[0] + values[2], values[0] - values[2]);
    return array(evens[0] + (values[1] + values[3]), evens[1] + turned, evens[0] - (values[1] + values[3]), evens[1] - turned);
}

fn put(place: u32, value: mat2x4f) {
    line[0][place + place / 8u] = value[0];
    line[1][place + place / 8u] = value[1];
}

fn taken(place: u32) -> mat2x4f {
    return mat2x4f(line[0][place + place / 8u], line[1][place + place / 8u]);
}

// Stockham's transform, four at a time.
fn transformed(thread: u32, first: mat2x4f, last: mat2x4f) -> Quarters {
    var sums = four_sums(array(first, mat2x4f(), mat2x4f(), last));
    for (var span = 1u; span < THREADS; span *= 4u) {
        let start = 4u * thread - 3u * (thread & (span - 1u));
        workgroupBarrier();
        put(start, sums[0]);
        put(start + span, sums[1]);
        put(start + 2u * span, sums[2]);
        put(start + 3u * span, sums[3]);
        workgroupBarrier();
        let once = unit_at(f32(thread & (4u * span - 1u)) / f32(16u * span));
        let twice = complex_product(once, once);
        let third = all_times(taken(thread + 3u * THREADS), complex_product(once, twice));
        sums = four_sums(array(taken(thread), all_times(taken(thread + THREADS), once), all_times(taken(thread + 2u * THREADS), twice), third));
    }
    return sums;
}

fn mode_fields(tile: u32, column: u32, row: u32) -> mat2x4f {
    if row >= WAVE_MODES {
        return mat2x4f();
    }
    let own = wave_tiles[tile];
    let mode = wave_modes[(own.modes * WAVE_MODES + row) * WAVE_MODES + column];
    if mode.cycles_per_loop == 0u {
        return mat2x4f();
    }
    let cycles = vec2f(vec2u(column, row)) - f32(WAVE_MOST_CYCLES);
    let amplitude_m = mode.amplitude_m * sqrt(density_about(own, cycles));
    let height = complex_product(amplitude_m, unit_at(-f32(bitcast<i32>(mode.cycles_per_loop * own.clock)) / 4294967296.0));
    let wave = wave_vector(own, cycles);
    let wavenumber = max(length(wave), 1e-9);
    let shift = wave * (own.choppiness / wavenumber);
    return mat2x4f(vec4f(height, height * wavenumber), vec4f(height * shift.x, height * shift.y));
}

@compute @workgroup_size(THREADS)
fn columns(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let modes = modes_of(thread);
    var sums = transformed(thread, mode_fields(group.y, group.x, modes.x), mode_fields(group.y, group.x, modes.y));
    for (var quarter = 0u; quarter < 4u; quarter++) {
        wave_rows[(group.y * WAVE_SIDE + thread + quarter * THREADS) * WAVE_MODES + group.x] = sums[quarter];
    }
}

fn row_fields(tile: u32, row: u32, column: u32) -> mat2x4f {
    return wave_rows[(tile * WAVE_SIDE + row) * WAVE_MODES + min(column, WAVE_MODES - 1u)] * f32(column < WAVE_MODES);
}

@compute @workgroup_size(THREADS)
fn rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let modes = modes_of(thread);
    var sums = transformed(thread, row_fields(group.y, group.x, modes.x), row_fields(group.y, group.x, modes.y));
    for (var quarter = 0u; quarter < 4u; quarter++) {
        let texel = vec2u(thread + quarter * THREADS, group.x);
        textureStore(parcels_out, texel, 2u * group.y, vec4f(sums[quarter][0].x, -sums[quarter][1].yw, 0.0));
        textureStore(parcels_out, texel, 2u * group.y + 1u, vec4f(sums[quarter][0].zw, 0.0, 0.0));
    }
}
