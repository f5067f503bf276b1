// Fills `links`: for each node, a bit for each of its 26 neighbours that open edges lead to without a detour.

// For each axis: how far apart the bits of neighbours along it are, and the bits of those that are level with the node.
const BIT_STRIDE = vec3u(1u, 3u, 9u);
const LEVEL_BITS = vec3u(0x2492492u, 0xe07038u, 0x3fe00u);

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= NODE_COUNT {
        return;
    }
    let node = numbered_node(id.x);
    // For each axis, the neighbours whose edge along it is open.
    var open = vec3u(0u);
    for (var number = 0u; number < 27u; number++) {
        let step = numbered_move(number);
        let start = node + step;
        if is_node(start) {
            let at = 3u * node_index(id.y, start);
            // Edges that lead out of the neighbourhood are not read.
            var cut = vec3u(1u);
            if step.x < 1 { cut.x = cuts[at]; }
            if step.y < 1 { cut.y = cuts[at + 1u]; }
            if step.z < 1 { cut.z = cuts[at + 2u]; }
            open |= (vec3u(cut == vec3u(0u)) & vec3u(start < LAST_NODE)) << vec3u(number);
        }
    }
    var reached = move_bit(vec3i(0));
    for (var round = 0; round < 3; round++) {
        let starts = vec3u(reached) & LEVEL_BITS;
        let ends = ((starts & open) << BIT_STRIDE) | ((starts >> BIT_STRIDE) & open);
        reached |= ends.x | ends.y | ends.z;
    }
    links[node_index(id.y, node)] = reached;
}
