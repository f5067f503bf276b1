// Light on the land: the library's sun, moon and sky, with the land's own shadows and bounce.

@group(1) @binding(0) var<uniform> sweeps: array<Sweep, 2>;
@group(1) @binding(1) var shadow_maps: texture_2d_array<f32>;

const SUN_LAYER = 0;
const MOON_LAYER = 1;
// A little more than the sun's diameter, since its aureole softens shadows too.
const PENUMBRA_RADIANS = 0.016;

fn unshadowed(layer: i32, surface: Surface) -> f32 {
    let sweep = sweeps[layer];
    let size = oriented(sweep, vec2f(textureDimensions(shadow_maps)));
    var texel = oriented(sweep, surface.position / f32(max(sweep.stride, 1)));
    texel.x = clamp(select(texel.x, texel.x - size.x * floor(texel.x / size.x), has(REPEATS)), 0.0, size.x - 1.0);
    texel.y = select(clamp(texel.y, 1.0, max(size.y - 2.0, 1.0)), texel.y, has(REPEATS)) - sweep.shear * texel.x;
    let shadow = textureSampleLevel(shadow_maps, repeating, oriented(sweep, (texel + 0.5) / size), layer, 0.0);
    let softness_m = PENUMBRA_RADIANS * shadow.y + 0.15 * sweep.step_m + 0.5 * surface.footprint_m + 1e-3;
    return 1.0 - smoothstep(0.0, softness_m, shadow.x - surface.lift_m);
}

// The share of direct light that a forest returns, where a matt surface would return the cosine. Crowns hide their
// own shadows from a viewer with the light at their back, and show little else against it.
fn canopy_response(surface: Surface, toward_light: vec3f, view: vec3f) -> f32 {
    let incidence = max(dot(surface.slope_normal, toward_light) + 0.12 * surface.exposure, 0.0);
    let emergence = max(-dot(surface.slope_normal, view), 0.15);
    let alignment = 0.5 - 0.5 * dot(toward_light, view);
    let lit_share = 1.6 * incidence / (incidence + emergence);
    let side = saturate(0.55 + 0.75 * dot(surface.normal, toward_light));
    return lit_share * (0.3 + alignment * alignment) * side * surface.exposure * 1.5;
}

// What a light of unit irradiance adds to the surface's, directly and by way of the slopes around.
fn received(layer: i32, toward_light: vec3f, surface: Surface, view: vec3f, bounce: vec3f) -> vec3f {
    // Bumps cannot catch light on a slope that is turned well away from it.
    let grazing = saturate(1.0 + 6.0 * dot(surface.slope_normal, toward_light));
    let matt = max(dot(surface.normal, toward_light), 0.0) * grazing;
    let direct = mix(matt, canopy_response(surface, toward_light, view), surface.foliage);
    // The slopes in view of one that faces away from the light are those that face it.
    let facing = saturate(toward_light.y) * (0.7 - 0.6 * dot(surface.normal.xz, toward_light.xz));
    return direct * unshadowed(layer, surface) + bounce * facing;
}

fn radiance(surface: Surface, offset: vec3f, view: vec3f) -> vec3f {
    let position = offset * land.terrain_from_host * land.units_per_m;
    // The library's irradiance has the planet's ground below the horizon. Here the land itself lies there.
    let sky_share = surface.sky_visibility * (0.5 + 0.5 * surface.normal.y);
    let bounce = surface.surroundings * (1.0 - sky_share);
    let sky_normal = normalize(surface.normal + vec3f(0.0, 1.0, 0.0)) * land.terrain_from_host;
    var irradiance = airlight_sky_irradiance(position, sky_normal) * (sky_share + 0.7 * bounce);
    irradiance *= mix(1.0, 0.3 + 0.8 * surface.exposure, surface.foliage);

    let toward_sun = land.terrain_from_host * airlight_sun_direction();
    irradiance += airlight_sunlight(position) * received(SUN_LAYER, toward_sun, surface, view, bounce);
    let moonlight = airlight_moonlight(position);
    if any(moonlight > vec3f(0.0)) {
        let toward_moon = land.terrain_from_host * airlight_moon_direction();
        irradiance += moonlight * received(MOON_LAYER, toward_moon, surface, view, bounce);
    }
    return surface.albedo * irradiance / PI;
}
