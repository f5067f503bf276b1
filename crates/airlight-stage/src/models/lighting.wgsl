// Light on models: the library's sun, moon and sky, under the shadows of land and models, and lamps.

fn model_radiance(matter: Matter, offset: vec3f, view: vec3f) -> vec3f {
    let position = host_position(offset);
    let up = vec3f(0.0, 1.0, 0.0);
    let around = land_light(offset);
    let toward_sun = lens.terrain_from_host * airlight_sun_direction();
    let toward_moon = lens.terrain_from_host * airlight_moon_direction();
    let sunlight = airlight_sunlight(position) * around.sun;
    let moonlight = airlight_moonlight(position) * around.moon;
    // The library's irradiance has the planet's ground below the horizon. Over land, the land itself lies there.
    let sky_normal = select(normalize(matter.normal + 1.001 * around.presence * up), up, matter.is_unlit);
    let sky = airlight_sky_irradiance(position, host_direction(sky_normal));
    let on_ground = sky * around.sky + sunlight * saturate(toward_sun.y) + moonlight * saturate(toward_moon.y);
    if matter.is_unlit {
        return matter.albedo * on_ground / PI;
    }

    let response = response_of(matter, view);
    let bounce = snowed(around.albedo) * on_ground;
    let ambient = mix(sky, bounce, around.presence * (1.0 - around.sky * (0.5 + 0.5 * matter.normal.y)));
    let mirrored = reflect(view, matter.normal);
    let sees_land = around.presence * saturate(0.5 - mirrored.y / (0.05 + 2.0 * response.roughness));
    // Under water a surface mirrors the dim light around it, and no sky.
    let surroundings = mix(airlight_reflection(host_direction(mirrored), response.roughness), sky / PI, saturate(10.0 * airlight_water_depth(position)));
    let reflection = mix(surroundings, bounce / PI, sees_land);
    let gloss = gloss_albedo(response);
    let openness = matter.occlusion * sky_openness(offset, open_side(matter));
    var radiance = matter.emitted + openness * (response.diffuse * ambient + gloss * reflection);

    let shadow = cast_shadow(offset, matter.geometric_normal, matter.translucency > 0.0);
    radiance += sunlight * shadow_from(toward_sun, shadow) * reflected(matter, response, view, toward_sun);
    if any(moonlight > vec3f(0.0)) {
        radiance += moonlight * shadow_from(toward_moon, shadow) * reflected(matter, response, view, toward_moon);
    }
    var search = lamp_search(offset, matter.geometric_normal, matter.translucency > 0.0);
    while next_lamp(&search) {
        radiance += search.found.irradiance * reflected(matter, response, view, search.found.toward);
    }
    return radiance;
}
