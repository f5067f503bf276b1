// Reads the caustics.

const SHALLOWEST_CAUSTIC_M = 0.9;
// The depth of each of the four layers over that of the last.
const CAUSTIC_DEEPENING = 2.0;

// What the waves multiply a beam by, `path_m` after it came in. `entry_m` is the chart's place for that, and `place_m` the
// place among the waves. Detail finer than `blur_m` is left out.
fn caustic_gain(water: u32, entry_m: vec2f, place_m: vec2f, path_m: f32, blur_m: f32) -> f32 {
    let own = &frame.water[water];
    if (*own).caustic >= (*own).cascade_count || frame.waters.has_caustics == 0u {
        return 1.0;
    }
    var above = vec4f(0.0);
    if water == nearest_water() {
        above = nearby_waves(entry_m);
    }
    let texel = 0.5 + fract(tile_place((*own).cascades[(*own).caustic], place_m - above.yz)) * f32(CAUSTIC_CELLS);
    let layers = textureSampleLevel(field, clamped, vec3f(texel, f32(WATER_SLICE + WATER_MAPS) + 0.5) / FIELD_SIZE, 0.0);
    let layer = clamp(log2(path_m / SHALLOWEST_CAUSTIC_M) / log2(CAUSTIC_DEEPENING), 0.0, 3.0);
    let fine = dot(layers, saturate(1.0 - abs(layer - vec4f(0.0, 1.0, 2.0, 3.0)))) - 1.0;
    // The sun's width and the ripples blur them with depth.
    let blur = vec2f(blur_m + 0.008 * path_m) / vec2f(0.16, 0.9);
    let contrast = vec2f(min(path_m / SHALLOWEST_CAUSTIC_M, 1.0), min(path_m, 9.0)) / (1.0 + blur * blur);
    let broad = above.w * contrast.y;
    return (1.0 + fine * contrast.x) * (1.0 + broad * inverseSqrt(1.0 + broad * broad));
}
