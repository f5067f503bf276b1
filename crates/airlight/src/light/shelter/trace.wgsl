// Fills `traced` for one level. Each line gets 64 bits for the nodes from which the way forward is clear, and 64 for
// the way back. Where a line leaves the lattice, the next coarser one says what lies beyond.

const GROWTH = i32(SHELTER_GROWTH);

fn is_linked(node: vec3i, step: vec3i) -> bool {
    return (links[node_index(LEVEL, node)] & move_bit(step)) != 0u;
}

// For a node that is at most two moves away.
fn can_walk(start: vec3i, end: vec3i) -> bool {
    let step = sign(end - start);
    return is_linked(start, step) && is_linked(start + step, end - start - step);
}

// `way` is 0 forward and 1 backward.
fn is_clear_beyond(direction: u32, way: u32, node: vec3i) -> bool {
    if LEVEL + 1u == SHELTER_LEVELS {
        return true;
    }
    // The ray walks to a node of the coarser lattice, and so cannot hop through a wall to get there.
    var coarse = (node + 1) / GROWTH;
    if !can_walk(node, coarse * GROWTH) {
        let rising = (build.lines[direction].slope > vec3f(0.0)) != vec3(way == 1u);
        coarse = (node + (GROWTH - 1) * vec3i(rising)) / GROWTH;
        if !can_walk(node, coarse * GROWTH) {
            return false;
        }
    }
    return clear_from(LEVEL + 1u, direction, coarse + vec3i(build.in_next[LEVEL].xyz))[way] != 0u;
}

// The bits from `first` up to but without `end`.
fn bits_between(first: i32, end: i32) -> vec2u {
    return bits_below(end) & ~bits_below(first);
}

fn bits_below(end: i32) -> vec2u {
    let count = vec2u(clamp(end - vec2i(0, 32), vec2i(0), vec2i(32)));
    return select((vec2u(1u) << (count & vec2u(31u))) - 1u, vec2u(0xffffffffu), count == vec2u(32u));
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let line = build.lines[id.y];
    if id.x >= line.count {
        return;
    }
    let first = vec3i(line.stride == vec3f(1.0)) * i32(id.x % SHELTER_WIDE) + vec3i(line.stride > vec3f(1.0)) * i32(id.x / SHELTER_WIDE);
    var forward = vec2u(0u);
    var backward = vec2u(0u);
    var steps = 0;
    // Each turn takes one crossing of the lattice.
    while steps < i32(line.length) {
        var offset = line_offset(line, LEVEL, steps);
        let entry = wrapped(first + offset);
        let entered = steps;
        var node = entry;
        // The steps at which the first unbroken run ends and the last begins.
        var runs = vec2i(64, steps);
        loop {
            steps++;
            let step = line_offset(line, LEVEL, steps) - offset;
            if !is_node(node + step) {
                break;
            }
            runs = select(vec2i(min(runs.x, steps), steps), runs, is_linked(node, step));
            node += step;
            offset += step;
        }
        forward |= bits_between(runs.y, steps) * u32(is_clear_beyond(id.y, 0u, node));
        backward |= bits_between(entered, min(runs.x, steps)) * u32(is_clear_beyond(id.y, 1u, entry));
    }
    traced[line_index(LEVEL, id.y, id.x)] = vec4u(forward, backward);
}
