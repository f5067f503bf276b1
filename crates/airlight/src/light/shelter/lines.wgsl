// Digital lines through a lattice. All lines of one direction take the same steps, which depend only on the place in
// the world. One that leaves by a side comes in again by the other, so that each is as long as the lattice.

fn major_of(line: Line, vector: vec3f) -> i32 {
    return i32(dot(line.major, vector));
}

// From a line's first node to the one that is `steps` further on.
fn line_offset(line: Line, level: u32, steps: i32) -> vec3i {
    let phase = dot(line.major, build.phases[level].xyz);
    let slope = line.slope / f32(SLOPE_STEPS);
    return vec3i(floor(slope * (phase + f32(steps)) + 0.5) - floor(slope * phase + 0.5));
}

fn wrapped(node: vec3i) -> vec3i {
    // In floats, since whole numbers are slow to divide.
    return node - vec3i(SHELTER_NODES) * vec3i(floor((vec3f(node) + 0.5) * (1.0 / vec3f(SHELTER_NODES))));
}

fn line_index(level: u32, direction: u32, number: u32) -> u32 {
    return (level * LINE_COUNT + direction) * (SHELTER_WIDE * SHELTER_WIDE) + number;
}

// Whether the way out is clear from a node: forward, and backward.
fn clear_from(level: u32, direction: u32, node: vec3i) -> vec2u {
    let line = build.lines[direction];
    let steps = major_of(line, vec3f(node));
    let first = wrapped(node - line_offset(line, level, steps));
    let bits = traced[line_index(level, direction, u32(dot(vec3f(first), line.stride)))];
    return (select(bits.xz, bits.yw, steps >= 32) >> vec2u(u32(steps) & 31u)) & vec2u(1u);
}
