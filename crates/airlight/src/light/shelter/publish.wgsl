// Writes the volumes into `field`: each node smoothed with those that it is linked to, and the planes of parted cells.

// The corners from which an edge along each axis starts.
const EDGE_STARTS = vec3u(0x55u, 0x33u, 0x0fu);

fn store_tile(level: u32, tile: u32, node: vec3i, value: vec4f) {
    textureStore(field_out, shelter_texel(level, tile, vec3u(node)), value);
}

// Few directions leave streaks behind every edge.
fn store_smoothed(level: u32, node: vec3i) {
    var sideways = vec4f(0.0);
    var upright = vec4f(0.0);
    var fall = 0.0;
    let linked = links[node_index(level, node)];
    for (var number = 0u; number < 27u; number++) {
        if ((linked >> number) & 1u) != 0u {
            let bytes = gathered[node_index(level, node + numbered_move(number))];
            sideways += unpack4x8unorm(bytes.x);
            upright += vec4f(unpack4x8unorm(bytes.y).xyz, f32((bytes.y >> 24u) & 1u));
            fall += f32(bytes.y >> 25u);
        }
    }
    store_tile(level, SIDEWAYS_TILE, node, sideways / f32(countOneBits(linked)));
    store_tile(level, UPRIGHT_TILE, node, upright / f32(countOneBits(linked)));
    fall /= f32(countOneBits(linked));
    store_tile(level, FALL_TILE, node, vec4f(fall));
    if node.y > 0 && u32(node.y) % FALL_LAYERS == 0u {
        textureStore(field_out, shelter_texel(level, FALL_TILE, vec3u(node - vec3i(0, 1, 0))) + vec3u(0u, 0u, 1u), vec4f(fall));
    }
}

fn open_edges(level: u32, cell: vec3i) -> vec3u {
    var open = vec3u(0u);
    for (var corner = 0u; corner < 7u; corner++) {
        let linked = links[node_index(level, cell + vec3i(cell_corner(corner)))];
        // The bits of the moves toward +x, +y and +z.
        open |= ((vec3u(linked) >> vec3u(14u, 16u, 22u)) & vec3u(1u)) << vec3u(corner);
    }
    return open & EDGE_STARTS;
}

fn brightness(level: u32, node: vec3i) -> f32 {
    let bytes = gathered[node_index(level, node)];
    return dot(unpack4x8unorm(bytes.x), vec4f(1.0)) + dot(unpack4x8unorm(bytes.y), vec4f(1.0, 1.0, 2.0, 0.0));
}

fn plane_of(level: u32, cell: vec3i, corner: u32, axis: u32) -> vec3f {
    let cut = unpacked_cut(cuts[3u * node_index(level, cell + vec3i(cell_corner(corner))) + axis]);
    let normal = from_axis(cut.xyz, axis);
    let offset = dot(normal, vec3f(cell_corner(corner)) - 0.5) + cut.x * cut.w;
    return normal / select(offset, 1e-3, abs(offset) < 1e-3);
}

// Three planes may not part all corners, so those between the brightest and the darkest come first, and the second
// face of a wall comes last. Spare tiles go to other faces, so that the air under a roof's plane is not taken for
// the attic.
fn store_planes(level: u32, cell: vec3i, open: vec3u) {
    // The cut edges, by axis and first corner, whose ends are in different rooms and not yet parted.
    var wanted = 0u;
    for (var edge = 0u; edge < 24u; edge++) {
        let corner = edge % 8u;
        let parts = ((corners_joined(1u << corner, open) >> (corner | (1u << (edge / 8u)))) & 1u) == 0u;
        wanted |= u32(parts) << edge;
    }
    var spare = wanted;
    var normals = mat2x3f();
    for (var tile = 0u; tile < 3u; tile++) {
        var best = 0u;
        var plane = vec3f(0.0);
        var merit = -100.0;
        for (var left = select(spare, wanted, wanted != 0u); left != 0u; left &= left - 1u) {
            let edge = firstTrailingBit(left);
            let ends = vec2u(edge % 8u, (edge % 8u) | (1u << (edge / 8u)));
            let contrast = abs(brightness(level, cell + vec3i(cell_corner(ends.x))) - brightness(level, cell + vec3i(cell_corner(ends.y))));
            let own = plane_of(level, cell, ends.x, edge / 8u);
            let is_parallel = any(abs(normalize(own) * normals) > vec2f(0.95));
            let found = contrast - 10.0 * f32(is_parallel);
            spare &= ~(u32(is_parallel) << edge);
            if found > merit && (wanted != 0u || !is_parallel) {
                best = edge;
                plane = own;
                merit = found;
            }
        }
        if merit > -100.0 {
            normals = mat2x3f(normalize(plane), normals[0]);
            let beyond = corners_beyond(plane, 1.0);
            let parted = (vec3u(beyond) ^ (vec3u(beyond) >> vec3u(1u, 2u, 4u))) & EDGE_STARTS;
            wanted &= ~(parted.x | (parted.y << 8u) | (parted.z << 16u) | (1u << best));
        }
        store_tile(level, PLANE_TILE + tile, cell, vec4f(plane, f32(open[tile])));
    }
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= NODE_COUNT {
        return;
    }
    let node = numbered_node(id.x);
    store_smoothed(id.y, node);
    if any(node == LAST_NODE) {
        return;
    }
    let open = open_edges(id.y, node);
    if corners_joined(1u, open) == 0xffu {
        store_tile(id.y, PLANE_TILE, node, vec4f(-1.0));
    } else {
        store_planes(id.y, node, open);
    }
}
