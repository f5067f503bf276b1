// The land's part in the light on models.

const VALLEY_ALBEDO = vec3f(0.07, 0.1, 0.04);
const SNOWY_ALBEDO = vec3f(0.5, 0.52, 0.55);
const SANDY_ALBEDO = vec3f(0.4, 0.34, 0.24);
// Hills hide less and less of the sky above this height.
const CLEAR_OF_HILLS_M = 1000.0;

fn land_light(offset: vec3f) -> LandLight {
    let position = sample_position(offset.xz);
    if !has(REPEATS) && (any(position < vec2f(0.0)) || any(position > vec2f(land.size - 1))) {
        return NO_LAND;
    }
    let ground_m = drawn_height(vec2i(floor(position)), fract(position));
    let lift_m = max(offset.y - offset_of(offset.xz, ground_m).y, 0.0);
    let growth = textureSampleLevel(growth_map, repeating, map_uv(position, 0.0), 0.0);
    let sky = mix(growth.y, 1.0, saturate(lift_m / CLEAR_OF_HILLS_M));
    let lowland = mix(SANDY_ALBEDO, VALLEY_ALBEDO, smoothstep(3.0, 5.0, above_sea_m(offset.xz, ground_m)));
    let albedo = mix(lowland, SNOWY_ALBEDO, smoothstep(-200.0, 500.0, ground_m - land.snow_line_m));
    return LandLight(unshadowed(SUN_LAYER, position, lift_m, 0.0), unshadowed(MOON_LAYER, position, lift_m, 0.0), sky, 1.0, albedo);
}
