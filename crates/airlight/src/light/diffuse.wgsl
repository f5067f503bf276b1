// Reads the diffuse tables.

// A point and a direction, on the tables' axes.
struct DiffusePlace {
    angle: f32,
    turn: f32,
    height: f32,
    sun: f32,
}

// `angle` is the `angle_share` of `light_cosine`, which is the same all along a ray.
fn diffuse_place(height_m: f32, rise: f32, light_rise: f32, light_cosine: f32, angle: f32) -> DiffusePlace {
    return DiffusePlace(angle, turn_share(rise, light_rise, light_cosine), height_share(height_m), sun_share(light_rise));
}

fn diffuse_light(table: u32, place: DiffusePlace) -> vec3f {
    let turn = min(place.turn * f32(TURNS - 1u), f32(TURNS - 1u) - 1e-3);
    let x = (f32(table * TURNS) + floor(turn)) * f32(ANGLES) + node_texel(place.angle, ANGLES);
    let texel = vec3f(x, node_texel(place.height, HEIGHTS), node_texel(place.sun, SUN_ANGLES));
    let below = textureSampleLevel(tables, clamped, texel / TABLES_SIZE, 0.0);
    let above = textureSampleLevel(tables, clamped, (texel + vec3f(f32(ANGLES), 0.0, 0.0)) / TABLES_SIZE, 0.0);
    return unscaled(mix(below, above, fract(turn)), place.sun);
}
