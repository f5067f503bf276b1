// Caustics: even light is bent by one tile of short waves, and counted where it lands at four depths. Nothing is made
// or lost, so their mean is 1.

// Most of a workgroup's light lands in this square of cells, and is counted there first.
const WINDOW = 16u;

var<workgroup> nearby_light: array<array<atomic<u32>, WINDOW * WINDOW>, 4>;

fn land_photon(photon: vec2u, window_corner: vec2u) {
    let own = &frame.water[nearest_water()];
    let cascade = (*own).cascades[(*own).caustic];
    let place = (vec2f(photon) + 0.5) / f32(PHOTONS_ACROSS * CAUSTIC_CELLS);
    let slope = textureSampleLevel(waves, tiling, place, cascade.layer + 1u, 0.0).xy;
    let drift = complex_product(cascade.turn, slope) * (1.0 - 1.0 / WATER_INDEX);
    for (var layer = 0u; layer < 4u; layer++) {
        // One tile further on, so that cells are positive.
        let landing = max(1.0 + place + drift * SHALLOWEST_CAUSTIC_M * pow(CAUSTIC_DEEPENING, f32(layer)), vec2f(0.0)) * f32(CAUSTIC_CELLS);
        for (var corner = 0u; corner < 4u; corner++) {
            let offset = vec2u(corner & 1u, corner >> 1u);
            let share = mix(1.0 - fract(landing), fract(landing), vec2f(offset));
            let count = u32(round(share.x * share.y * PHOTON_COUNTS));
            let in_window = vec2u(landing) + offset - window_corner;
            if all(in_window < vec2u(WINDOW)) {
                atomicAdd(&nearby_light[layer][in_window.y * WINDOW + in_window.x], count);
            } else {
                atomicAdd(&gathered_light[gathered_index(vec2u(landing) + offset, layer)], count);
            }
        }
    }
}

@compute @workgroup_size(WINDOW, WINDOW)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let window_corner = CAUSTIC_CELLS + id.xy / WINDOW * (WINDOW / PHOTONS_ACROSS) - (WINDOW - WINDOW / PHOTONS_ACROSS) / 2u;
    for (var layer = 0u; layer < 4u; layer++) {
        atomicStore(&nearby_light[layer][thread], 0u);
    }
    workgroupBarrier();
    if all(id.xy < vec2u(PHOTONS_ACROSS * CAUSTIC_CELLS)) {
        land_photon(id.xy, window_corner);
    }
    workgroupBarrier();
    for (var layer = 0u; layer < 4u; layer++) {
        let count = atomicLoad(&nearby_light[layer][thread]);
        if count > 0u {
            atomicAdd(&gathered_light[gathered_index(window_corner + id.xy % WINDOW, layer)], count);
        }
    }
}
