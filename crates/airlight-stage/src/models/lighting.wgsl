// Light on models: the library's sun, moon and sky, under the shadows of land and models, and lamps.

const DIELECTRIC_REFLECTANCE = 0.04;
// Keeps the sun's highlight about as wide as its disc.
const LEAST_ROUGHNESS = 0.05;
// Foliage stands for many small leaves, which mostly hide each other's gloss.
const LEAF_GLOSS = 0.15;

struct Response {
    diffuse: vec3f,
    // Head on, and at grazing angles.
    reflectance: vec3f,
    rim: f32,
    roughness: f32,
    facing: f32,
}

fn response_of(matter: Matter, view: vec3f) -> Response {
    let gloss = select(1.0, LEAF_GLOSS, matter.translucency > 0.0);
    let dielectric = gloss * DIELECTRIC_REFLECTANCE;
    let diffuse = matter.albedo * (1.0 - matter.metallic) * (1.0 - dielectric) / PI;
    let reflectance = mix(vec3f(dielectric), matter.albedo, matter.metallic);
    let facing = clamp(abs(dot(matter.normal, view)), 1e-3, 1.0);
    return Response(diffuse, reflectance, gloss, max(matter.roughness, LEAST_ROUGHNESS), facing);
}

// Radiance for unit irradiance: Lambert, and GGX with Smith's height-correlated masking and Schlick's Fresnel term.
fn reflected(matter: Matter, response: Response, view: vec3f, toward_light: vec3f) -> vec3f {
    let cosine = dot(matter.normal, toward_light);
    let incidence = saturate(cosine);
    let halfway = normalize(toward_light - view * 1.0001);
    let alpha_squared = pow(response.roughness, 4.0);
    let off_axis = cross(matter.normal, halfway);
    let spread = mix(alpha_squared, 1.0, saturate(dot(off_axis, off_axis)));
    let cosines = vec2f(incidence, response.facing);
    let masking = dot(cosines.yx, sqrt(mix(cosines * cosines, vec2f(1.0), alpha_squared)));
    let fresnel = mix(response.reflectance, vec3f(response.rim), pow(saturate(1.0 - dot(halfway, toward_light)), 5.0));
    let specular = fresnel * alpha_squared * incidence / (2.0 * PI * spread * spread * masking);
    return response.diffuse * mix(incidence, saturate(-cosine), matter.translucency) + specular;
}

// The share of even light that gloss returns, by Karis's fit (2014).
fn gloss_albedo(response: Response) -> vec3f {
    let terms = response.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let grazing = min(terms.x * terms.x, exp2(-9.28 * response.facing)) * terms.x + terms.y;
    let parts = vec2f(-1.04, 1.04) * grazing + terms.zw;
    return max(response.reflectance * parts.x + response.rim * parts.y, vec3f(0.0));
}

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
    let bounce = around.albedo * on_ground;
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
