// Puts the library's snow, frost and water on a surface. `bare.wgsl` has the same functions.

const IS_FROSTED = true;

// Of the surface that was last weathered.
var<private> weather: AirlightWeather;

fn weathered(matter: Matter, offset: vec3f, anchor: Anchor) -> Matter {
    let is_leaf = matter.translucency > 0.1;
    // A leaf's own face is too small to decide, so the crown's shape has its say.
    let plain_normal = select(matter.geometric_normal, normalize(matter.normal + 0.6 * matter.geometric_normal), is_leaf);
    var surface = airlight_surface(host_position(offset), host_direction(plain_normal), host_direction(matter.normal), matter.albedo, matter.roughness, matter.metallic);
    surface = airlight_with_height(surface, select(matter.height, 1.0, is_leaf));
    if anchor.is_model {
        surface = airlight_with_object(surface, anchor.rest_m * lens.units_per_m, transpose(lens.terrain_from_host) * anchor.from_rest, vec3f(0.0, 1.0, 0.0), anchor.hold);
    }
    weather = airlight_weather(surface);
    var changed = matter;
    // One card stands for many twigs, with dark between them.
    changed.albedo = mix(airlight_color(weather), matter.albedo, select(0.0, 0.6 - 0.6 * smoothstep(0.55, 0.9, plain_normal.y), is_leaf));
    changed.normal = lens.terrain_from_host * airlight_normal(weather);
    changed.roughness = airlight_roughness(weather);
    changed.metallic = airlight_metallic(weather);
    changed.emitted *= 1.0 - 0.9 * airlight_cover(weather);
    return changed;
}

fn weather_cover() -> f32 {
    return airlight_cover(weather);
}

fn sparkle(toward_light: vec3f) -> f32 {
    return airlight_glitter(weather, host_direction(toward_light));
}

// The land mirrors it only when it may be wet.
fn mirrored_sky(direction: vec3f, roughness: f32) -> vec3f {
    return airlight_reflection(host_direction(direction), roughness);
}

// The mean albedo of the land about a surface, under any snow.
fn snowed(albedo: vec3f) -> vec3f {
    return mix(albedo, vec3f(0.6), smoothstep(0.05, 0.5, lens.snow));
}
