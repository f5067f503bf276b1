// In place of frosted.wgsl, where the environment has no frost.

const IS_FROSTED = false;

fn weathered(matter: Matter, offset: vec3f, anchor: Anchor) -> Matter {
    return matter;
}

fn weather_cover() -> f32 {
    return 0.0;
}

fn sparkle(toward_light: vec3f) -> f32 {
    return 0.0;
}

fn mirrored_sky(direction: vec3f, roughness: f32) -> vec3f {
    return vec3f(0.0);
}

fn snowed(albedo: vec3f) -> vec3f {
    return albedo;
}
