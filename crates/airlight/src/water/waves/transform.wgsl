// Sums a tile's waves, along its rows and then its columns. Four complex fields go together: height, shift east and
// north, and height times wavenumber, which is how much the surface gathers.

var<workgroup> line: array<mat2x4f, WAVE_SIDE>;

fn all_times(fields: mat2x4f, factor: vec2f) -> mat2x4f {
    let across = vec4f(-factor.y, factor.y, -factor.y, factor.y);
    return mat2x4f(fields[0] * factor.x + fields[0].yxwz * across, fields[1] * factor.x + fields[1].yxwz * across);
}

// The mode that a place of the line starts with. It is WAVE_MODES or more where there is none.
fn mode_at(place: u32) -> u32 {
    return ((reverseBits(place) >> 24u) + WAVE_MOST_CYCLES) % WAVE_SIDE;
}

fn transform_line(thread: u32) {
    for (var span = 1u; span < WAVE_SIDE; span *= 2u) {
        workgroupBarrier();
        let within_span = thread & (span - 1u);
        let low = 2u * thread - within_span;
        let even = line[low];
        let odd = all_times(line[low + span], unit_at(0.5 * f32(within_span) / f32(span)));
        line[low] = even + odd;
        line[low + span] = even - odd;
    }
    workgroupBarrier();
}

fn mode_fields(tile: u32, column: u32, row: u32) -> mat2x4f {
    let mode = wave_modes[(tile * WAVE_MODES + row) * WAVE_MODES + column];
    let own = wave_tiles[tile];
    let height = complex_product(mode.amplitude_m, unit_at(-f32(bitcast<i32>(mode.cycles_per_loop * own.clock)) / 4294967296.0));
    let wave = complex_product(own.turn * vec2f(TAU, -TAU), vec2f(vec2u(column, row)) - f32(WAVE_MOST_CYCLES));
    let wavenumber = max(length(wave), 1e-9);
    let shift = wave * (own.choppiness / wavenumber);
    return mat2x4f(vec4f(height, height * wavenumber), vec4f(height * shift.x, height * shift.y));
}

@compute @workgroup_size(WAVE_SIDE / 2u)
fn rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var place = thread; place < WAVE_SIDE; place += WAVE_SIDE / 2u) {
        line[place] = mat2x4f();
        if mode_at(place) < WAVE_MODES {
            line[place] = mode_fields(group.y, mode_at(place), group.x);
        }
    }
    transform_line(thread);
    for (var place = thread; place < WAVE_SIDE; place += WAVE_SIDE / 2u) {
        wave_rows[(group.y * WAVE_SIDE + place) * WAVE_MODES + group.x] = line[place];
    }
}

@compute @workgroup_size(WAVE_SIDE / 2u)
fn columns(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var place = thread; place < WAVE_SIDE; place += WAVE_SIDE / 2u) {
        line[place] = mat2x4f();
        if mode_at(place) < WAVE_MODES {
            line[place] = wave_rows[(group.y * WAVE_SIDE + group.x) * WAVE_MODES + mode_at(place)];
        }
    }
    transform_line(thread);
    for (var place = thread; place < WAVE_SIDE; place += WAVE_SIDE / 2u) {
        let sums = line[place];
        textureStore(parcels_out, vec2u(group.x, place), 2u * group.y, vec4f(sums[0].x, -sums[1].yw, 0.0));
        textureStore(parcels_out, vec2u(group.x, place), 2u * group.y + 1u, vec4f(sums[0].zw, 0.0, 0.0));
    }
}
