// The counts of the light that lands at each of the caustics' four depths.

const PHOTONS_ACROSS = 2u;
const PHOTON_COUNTS = 4096.0;

fn gathered_index(cell: vec2u, layer: u32) -> u32 {
    return (layer * CAUSTIC_CELLS + cell.y % CAUSTIC_CELLS) * CAUSTIC_CELLS + cell.x % CAUSTIC_CELLS;
}

fn gathered_gains(cell: vec2u) -> vec4f {
    var counts: vec4f;
    for (var layer = 0u; layer < 4u; layer++) {
        counts[layer] = f32(atomicLoad(&gathered_light[gathered_index(cell, layer)]));
    }
    return counts / (PHOTON_COUNTS * f32(PHOTONS_ACROSS * PHOTONS_ACROSS));
}
