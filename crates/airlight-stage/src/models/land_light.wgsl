// What the land does to the light on a model.

struct LandLight {
    // The shares that it lets through.
    sun: f32,
    moon: f32,
    sky: f32,
    // 1 over land, and 0 beyond its edge.
    presence: f32,
    albedo: vec3f,
}

const NO_LAND = LandLight(1.0, 1.0, 1.0, 0.0, vec3f(0.0));
