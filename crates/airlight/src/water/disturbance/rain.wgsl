// The rings of raindrops. Each layer is a lattice with at most one ring in a cell, so no neighbour is searched.

// Rings spread at about the least group speed of ripples, 18 cm/s, where their waves are 4.4 cm long.
const RAIN_WAVENUMBER = 140.0;
const RAIN_STEEPNESS = 0.7;
// The mean square slope of one full layer.
const RAIN_LAYER_VARIANCE = 0.0011;

// `shown` is the share of a ring's waves that pixels can show, and that of the ring as a whole.
fn rain_layer(rain: RainRings, place: vec2f, layer: u32, chance: f32, shown: vec2f, footprint_m: f32) -> vec2f {
    // Rows slide against each other and layers against both, so that no lattice shows.
    let north = place.y + 0.618 * f32(layer);
    let row = rain.cell.y + bitcast<u32>(i32(floor(north)));
    let east = place.x + random3(vec3u(row, layer, 0u)).x;
    let cell = vec2u(rain.cell.x + bitcast<u32>(i32(floor(east))), row);
    let lives = rain.phase + random3(vec3u(cell, layer)).x;
    let drop = random3(vec3u(cell, (rain.lives + u32(lives)) * 16u + layer + 8u));
    // The same number says whether a drop falls and how large it is.
    let size = drop.z / chance;
    let reach = 0.5 - 0.27 * size;
    let age = fract(lives) * 0.5 / reach;
    let apart = fract(vec2f(east, north)) - mix(vec2f(reach), vec2f(1.0 - reach), drop.xy);
    let radius = max(length(apart), 1e-4);
    // From -1 inside the band of waves to 1 outside it. The band widens as it spreads.
    let width = 0.12 + 0.2 * age;
    let seen_width = length(vec2f(width, 1.2 * footprint_m / (reach * rain.cell_m)));
    let band = (radius / reach - 0.68 * age) / seen_width;
    let within = saturate(radius / (0.03 + footprint_m / rain.cell_m)) * saturate(8.0 * (1.0 - radius / reach)) * f32(size < 1.0);
    let envelope = max(1.0 - band * band, 0.0) * max(1.0 - age, 0.0) * (1.0 - 0.5 * age) * saturate(25.0 * age) * within;
    // The shortest ripples run ahead, and crests fall back through the band.
    let phase = RAIN_WAVENUMBER * rain.cell_m * (radius - 0.8 * reach * age) + 1.2 * band * band;
    // From further off a ring is one blurred crest.
    let wave = shown.x * sin(phase) - (shown.y - shown.x) * band * width / seen_width;
    return apart * (RAIN_STEEPNESS * envelope * wave / radius);
}

// The slope east and north, and the variance of the slopes that were left out.
fn rain_dimples(rain: RainRings, place_m: vec2f, footprint_m: f32) -> vec3f {
    let shown = vec2f(ripple_shown(RAIN_WAVENUMBER, footprint_m), ripple_shown(8.0 / rain.cell_m, footprint_m));
    var slope = vec2f(0.0);
    if shown.y > 0.0 {
        for (var layer = 0u; f32(layer) < rain.layers; layer++) {
            slope += rain_layer(rain, place_m / rain.cell_m + rain.anchor, layer, min(rain.layers - f32(layer), 1.0), shown, footprint_m);
        }
    }
    return vec3f(slope, RAIN_LAYER_VARIANCE * rain.layers * (1.0 - shown.x * shown.x) + rain.variance);
}
