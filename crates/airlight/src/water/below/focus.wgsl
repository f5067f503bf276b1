// Caustics: even light is bent by one tile of short waves, and counted where it lands at four depths. Nothing is made
// or lost, so their mean is 1.

const PHOTONS_ACROSS = 2u;
const PHOTON_COUNTS = 4096.0;

fn gathered_index(cell: vec2u, layer: u32) -> u32 {
    return (layer * CAUSTIC_CELLS + cell.y % CAUSTIC_CELLS) * CAUSTIC_CELLS + cell.x % CAUSTIC_CELLS;
}

@compute @workgroup_size(8, 8)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= vec2u(PHOTONS_ACROSS * CAUSTIC_CELLS)) {
        return;
    }
    let own = &frame.water[nearest_water()];
    let cascade = (*own).cascades[(*own).caustic];
    let place = (vec2f(id.xy) + 0.5) / f32(PHOTONS_ACROSS * CAUSTIC_CELLS);
    let slope = textureSampleLevel(waves, tiling, place, cascade.layer + 1u, 0.0).xy;
    let drift = complex_product(cascade.turn, slope) * (1.0 - 1.0 / WATER_INDEX);
    for (var layer = 0u; layer < 4u; layer++) {
        let landing = fract(place + drift * SHALLOWEST_CAUSTIC_M * pow(CAUSTIC_DEEPENING, f32(layer))) * f32(CAUSTIC_CELLS);
        for (var corner = 0u; corner < 4u; corner++) {
            let offset = vec2u(corner & 1u, corner >> 1u);
            let share = mix(1.0 - fract(landing), fract(landing), vec2f(offset));
            atomicAdd(&gathered_light[gathered_index(vec2u(landing) + offset, layer)], u32(round(share.x * share.y * PHOTON_COUNTS)));
        }
    }
}

@compute @workgroup_size(8, 8)
fn publish(@builtin(global_invocation_id) id: vec3u) {
    var counts: vec4f;
    for (var layer = 0u; layer < 4u; layer++) {
        counts[layer] = f32(atomicLoad(&gathered_light[gathered_index(id.xy, layer)]));
    }
    textureStore(field_out, vec3u(id.xy, WATER_SLICE + WATER_MAPS), counts / (PHOTON_COUNTS * f32(PHOTONS_ACROSS * PHOTONS_ACROSS)));
}
