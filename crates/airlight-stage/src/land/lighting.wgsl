// Light on the land: the library's sun, moon and sky, with the land's own shadows and bounce, and the models' shadows
// and lamps.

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

// Pi times the radiance that a light of unit irradiance gives the surface, directly and by way of the slopes around.
fn received(layer: i32, toward_light: vec3f, surface: Surface, sheen: Sheen, view: vec3f, bounce: vec3f, shadow: f32) -> vec3f {
    // Bumps cannot catch light on a slope that is turned well away from it.
    let grazing = saturate(1.0 + 6.0 * dot(surface.slope_normal, toward_light));
    let matt = max(dot(surface.normal, toward_light), 0.0) * grazing;
    let direct = mix(matt, canopy_response(surface, toward_light, view), surface.foliage);
    // The slopes in view of one that faces away from the light are those that face it.
    let facing = saturate(toward_light.y) * (0.7 - 0.6 * dot(surface.normal.xz, toward_light.xz));
    let reaching = unshadowed(layer, surface.position, surface.lift_m, surface.footprint_m) * shadow_from(toward_light, shadow);
    return surface.albedo * (direct * reaching + bounce * facing) + sheen_from(sheen, view, toward_light) * (reaching * grazing);
}

fn radiance(surface: Surface, sheen: Sheen, offset: vec3f, view: vec3f) -> vec3f {
    let position = host_position(offset);
    let openness = sky_openness(offset, surface.slope_normal);
    let shadow = cast_shadow(offset, surface.slope_normal, false);
    // The library's irradiance has the planet's ground below the horizon. Here the land itself lies there.
    let sky_share = surface.sky_visibility * (0.5 + 0.5 * surface.normal.y);
    let bounce = openness * surface.surroundings * (1.0 - sky_share);
    let sky_normal = host_direction(normalize(surface.normal + vec3f(0.0, 1.0, 0.0)));
    var irradiance = airlight_sky_irradiance(position, sky_normal) * (openness * sky_share + 0.7 * bounce);
    irradiance *= mix(1.0, 0.3 + 0.8 * surface.exposure, surface.foliage);

    let toward_sun = lens.terrain_from_host * airlight_sun_direction();
    var returned = airlight_sunlight(position) * received(SUN_LAYER, toward_sun, surface, sheen, view, bounce, shadow);
    let moonlight = airlight_moonlight(position);
    if any(moonlight > vec3f(0.0)) {
        let toward_moon = lens.terrain_from_host * airlight_moon_direction();
        returned += moonlight * received(MOON_LAYER, toward_moon, surface, sheen, view, bounce, shadow);
    }
    returned += surface.albedo * (irradiance + lamp_irradiance(offset, surface.normal, surface.slope_normal));
    return returned / PI + sheen_radiance(sheen, offset, view, openness * surface.sky_visibility);
}
