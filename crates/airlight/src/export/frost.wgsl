// Snow, frost and water on the host's materials. Use the structs only through these functions.

struct AirlightSurface {
    lodging: Lodging,
    coat: Coat,
}

struct AirlightWeather {
    coat: Coat,
    facets: mat2x4f,
    view: vec3f,
    plain_normal: vec3f,
}

// A material at a point. Both normals are unit vectors, and `roughness` is perceptual.
fn airlight_surface(position: vec3f, geometric_normal: vec3f, normal: vec3f, color: vec3f, roughness: f32, metallic: f32) -> AirlightSurface {
    let offset_m = position * frame.eye.metres_per_unit;
    let sight = sight_toward(offset_m);
    let width_m = select(length(offset_m) * frame.eye.pixel_angle, 2.0 * length(frame.eye.upward) / frame.eye.size.y, sight.parallel);
    let pixel_m = max(width_m, 1e-6) * inverseSqrt(max(abs(dot(geometric_normal, sight.direction)), 0.05));
    let unturned = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    let lodging = Lodging(offset_m, frame.frost.anchor_m + offset_m, unturned, geometric_normal, frame.eye.up, 0.0, sight.direction, pixel_m, 1.0, 1.0);
    return AirlightSurface(lodging, Coat(color, metallic, normal, roughness, 0.0, 0.0));
}

// Gives the material's relief, from 0 in its joints to 1 on its tops. Without it all is at 0.5.
fn airlight_with_height(surface: AirlightSurface, height: f32) -> AirlightSurface {
    var changed = surface;
    changed.lodging.relief = saturate(height) - 0.5;
    return changed;
}

// Fixes the patterns to an object, at a place in its own space. `hold` blends the up that snow lies by, from the
// world's at 0 to the object's at 1.
fn airlight_with_object(surface: AirlightSurface, object_position: vec3f, world_from_object: mat3x3f, object_up: vec3f, hold: f32) -> AirlightSurface {
    var changed = surface;
    changed.lodging.place_m = object_position * frame.eye.metres_per_unit;
    changed.lodging.from_place = world_from_object;
    let up = mix(frame.eye.up, world_from_object * object_up, saturate(hold));
    changed.lodging.up = up / max(length(up), 1e-4);
    return changed;
}

// Gives the share of the weather that gets there, from the host's own knowledge of roofs.
fn airlight_with_exposure(surface: AirlightSurface, exposure: f32) -> AirlightSurface {
    var changed = surface;
    changed.lodging.exposure = saturate(exposure);
    changed.lodging.airing = saturate(exposure);
    return changed;
}

// The material with the environment's `frost` on it.
fn airlight_weather(surface: AirlightSurface) -> AirlightWeather {
    var lodging = surface.lodging;
    var weather = AirlightWeather(surface.coat, mat2x4f(), lodging.view, lodging.plain_normal);
    if frame.frost.snow + frame.frost.hoarfrost + frame.frost.droplets + frame.frost.wet == 0.0 {
        return weather;
    }
    let open = exposure_at(lodging.offset_m, lodging.plain_normal);
    lodging.exposure *= open.x;
    lodging.airing *= open.y;
    let grains = grains_at(lodging);
    if frame.frost.wet > 0.0 {
        weather.coat = with_water(weather.coat, lodging, grains);
    }
    if frame.frost.droplets > 0.0 {
        weather.coat = with_droplets(weather.coat, lodging, grains);
    }
    if frame.frost.hoarfrost > 0.0 {
        weather.coat = with_hoarfrost(weather.coat, lodging, grains);
    }
    if frame.frost.snow > 0.0 {
        weather.coat = with_snow(weather.coat, lodging, grains);
    }
    weather.facets = facets_at(lodging, weather.coat);
    return weather;
}

fn airlight_color(weather: AirlightWeather) -> vec3f {
    return weather.coat.color;
}

fn airlight_normal(weather: AirlightWeather) -> vec3f {
    return weather.coat.normal;
}

fn airlight_roughness(weather: AirlightWeather) -> f32 {
    return weather.coat.roughness;
}

fn airlight_metallic(weather: AirlightWeather) -> f32 {
    return weather.coat.metallic;
}

// The share of the material that snow and frost hide. It dims what is emitted, and makes glass opaque.
fn airlight_cover(weather: AirlightWeather) -> f32 {
    return weather.coat.hidden;
}

// The radiance that crystals add for each unit of a light's irradiance on a surface that faces it.
fn airlight_glitter(weather: AirlightWeather, toward_light: vec3f) -> f32 {
    return glint_of(weather.facets, normalize(toward_light - 1.0001 * weather.view)) * saturate(8.0 * dot(weather.plain_normal, toward_light));
}
