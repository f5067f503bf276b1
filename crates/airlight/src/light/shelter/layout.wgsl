// Where the shelter volumes are in `field`: one column of tiles for each level.
//
// A node holds the open share of the cosine lobe about each of six axes. A cell's corners are numbered x + 2 y + 4 z.

const SHELTER_NODES = vec3u(SHELTER_WIDE, SHELTER_TALL, SHELTER_WIDE);

// About +x, -x, +z and -z.
const SIDEWAYS_TILE = 0u;
// About +y and -y; then the open share of the sky, and whether the key light is in sight.
const UPRIGHT_TILE = 1u;
// Three tiles for the cell that starts at the node, if geometry parts its corners. Each holds a plane
// `dot(xyz, place - 0.5) = 1`, and in alpha the corners from which an edge along one axis is open. For any other cell
// the first alpha is negative.
const PLANE_TILE = 2u;
// Whether snow and rain get here. The columns are full, so it is cut into five stacks that share a few more slices. Each
// stack ends with the first nodes of the next.
const FALL_TILE = 5u;

fn shelter_texel(level: u32, tile: u32, node: vec3u) -> vec3u {
    let stack = min(node.y / FALL_LAYERS, 4u);
    let row_and_slice = select(vec2u(tile, 0u), vec2u(stack, SHELTER_TALL - stack * FALL_LAYERS), tile == FALL_TILE);
    return node.xzy + vec3u(level * SHELTER_WIDE, row_and_slice.x * SHELTER_WIDE, SHELTER_SLICE + row_and_slice.y);
}

fn cell_corner(corner: u32) -> vec3u {
    return vec3u(corner, corner >> 1u, corner >> 2u) & vec3u(1u);
}

// A bit for each corner of a cell that is beyond the plane `dot(plane, place - 0.5) = offset`.
fn corners_beyond(plane: vec3f, offset: f32) -> u32 {
    let square = vec4f(-0.5, 0.5, -0.5, 0.5) * plane.x + vec4f(-0.5, -0.5, 0.5, 0.5) * plane.y;
    let bits = select(vec4u(0u), vec4u(1u, 2u, 4u, 8u), square - 0.5 * plane.z > vec4f(offset))
        | select(vec4u(0u), vec4u(16u, 32u, 64u, 128u), square + 0.5 * plane.z > vec4f(offset));
    return bits.x | bits.y | bits.z | bits.w;
}

// The corners of a cell that open edges join to `seeds`.
fn corners_joined(seeds: u32, open: vec3u) -> u32 {
    var corners = seeds;
    for (var round = 0; round < 3; round++) {
        corners |= ((corners & open.x) << 1u) | ((corners >> 1u) & open.x);
        corners |= ((corners & open.y) << 2u) | ((corners >> 2u) & open.y);
        corners |= ((corners & open.z) << 4u) | ((corners >> 4u) & open.z);
    }
    return corners;
}
