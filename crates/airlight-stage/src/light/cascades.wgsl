// Where the shadow cascades lie. See cascades.rs.

struct Cascade {
    // An offset.
    center: vec3f,
    radius_m: f32,
    // From the far plane to the centre, and to the near plane.
    behind_m: f32,
    span_m: f32,
    texel_m: f32,
    texels: f32,
}

struct Cascades {
    // Its Z points toward the light.
    terrain_from_light: mat3x3f,
    list: array<Cascade, 4>,
    count: u32,
    distance_m: f32,
}

@group(2) @binding(14) var<uniform> cascades: Cascades;

// Across from -1 to 1, and from 0 to 1 toward the light.
fn cascade_place(index: u32, offset: vec3f) -> vec3f {
    let cascade = cascades.list[index];
    let place_m = (offset - cascade.center) * cascades.terrain_from_light;
    return vec3f(place_m.xy / cascade.radius_m, (place_m.z + cascade.behind_m) / cascade.span_m);
}
