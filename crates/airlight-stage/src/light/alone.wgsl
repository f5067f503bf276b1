// In place of local.wgsl, lamp_maps.wgsl and beams.wgsl, where there are no models.

const HAS_MODELS = false;

fn cast_shadow(offset: vec3f, normal: vec3f, is_leaf: bool) -> f32 {
    return 1.0;
}

fn shadow_from(toward_light: vec3f, shadow: f32) -> f32 {
    return 1.0;
}

fn cascade_color(offset: vec3f, normal: vec3f) -> vec3f {
    return vec3f(0.2 + 0.1 * normal.y);
}

fn sky_openness(offset: vec3f, normal: vec3f) -> f32 {
    return 1.0;
}

fn ambient_occlusion(offset: vec3f, normal: vec3f) -> f32 {
    return 1.0;
}

fn lamp_shadow(light: u32, offset: vec3f, normal: vec3f, is_leaf: bool) -> f32 {
    return 1.0;
}

fn beam_count() -> u32 {
    return 0u;
}

fn beam(index: u32) -> mat2x3f {
    return mat2x3f();
}
