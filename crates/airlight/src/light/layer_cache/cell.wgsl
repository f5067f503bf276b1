// Each cell has four sets of four half floats. The first three are for the axes: the mean of the radiances that arrive
// from both ends, for a key light of 1 and for a sky of 1, and then the flow of each through the cell.

// Transport depth across the cell, the direct light scattered in it, and that light's mean cosine.
const CELL_MEDIUM = 3u;

fn layer_cell_index(slot: u32, cell: vec3u, part: u32) -> u32 {
    return (((slot * 4u + part) * LAYER_SLICES + cell.z) * LAYER_CELLS + cell.y) * LAYER_CELLS + cell.x;
}

fn load_cell(slot: u32, cell: vec3u, part: u32) -> vec4f {
    let packed = layer_cells[layer_cell_index(slot, cell, part)];
    return vec4f(unpack2x16float(packed.x), unpack2x16float(packed.y));
}

fn store_cell(slot: u32, cell: vec3u, part: u32, value: vec4f) {
    let held = clamp(value, vec4f(-HALF_MAX), vec4f(HALF_MAX));
    layer_cells[layer_cell_index(slot, cell, part)] = vec2u(pack2x16float(held.xy), pack2x16float(held.zw));
}
