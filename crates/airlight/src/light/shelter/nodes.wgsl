// What the passes that build the shelter volumes share.

const NODE_COUNT = SHELTER_WIDE * SHELTER_TALL * SHELTER_WIDE;
const LAST_NODE = vec3i(SHELTER_NODES) - 1;
const NODE_STRIDE = vec3i(1, i32(SHELTER_WIDE * SHELTER_WIDE), i32(SHELTER_WIDE));

fn node_index(level: u32, node: vec3i) -> u32 {
    return level * NODE_COUNT + u32(dot(node, NODE_STRIDE));
}

fn numbered_node(number: u32) -> vec3i {
    return vec3i(vec3u(number % SHELTER_WIDE, number / (SHELTER_WIDE * SHELTER_WIDE), number / SHELTER_WIDE % SHELTER_WIDE));
}

fn is_node(node: vec3i) -> bool {
    return all(node >= vec3i(0)) && all(node <= LAST_NODE);
}

// Moves of up to one node along each axis are numbered from 0 to 26.
fn move_bit(step: vec3i) -> u32 {
    return 1u << u32(dot(step + 1, vec3i(1, 3, 9)));
}

fn numbered_move(number: u32) -> vec3i {
    return vec3i(vec3u(number % 3u, number / 3u % 3u, number / 9u)) - 1;
}

// A cut edge keeps its largest triangle: 5 bits of its size, 7 of where it crosses, and 20 of its normal, whose
// coordinates across the edge are shares of the sum of all three. An open edge is 0.
fn packed_cut(area: f32, crossing: f32, across: vec2f) -> u32 {
    let size = u32(clamp(log2(area) + 16.0, 1.0, 31.0));
    let normal = vec2u(round(across * 511.0) + 511.0);
    return (size << 27u) | (u32(clamp(crossing * 128.0, 0.0, 127.0)) << 20u) | (normal.x << 10u) | normal.y;
}

// The normal, starting with its part along the edge, and the crossing.
fn unpacked_cut(cut: u32) -> vec4f {
    let across = vec2f(vec2u(cut >> 10u, cut) & vec2u(1023u)) / 511.0 - 1.0;
    return vec4f(max(1.0 - abs(across.x) - abs(across.y), 1e-3), across, (f32((cut >> 20u) & 127u) + 0.5) / 128.0);
}

// From coordinates that start at `axis` back to x, y and z, and the reverse with `3 - axis`.
fn from_axis(vector: vec3f, axis: u32) -> vec3f {
    return select(select(vector, vector.zxy, axis == 1u), vector.yzx, axis == 2u);
}
