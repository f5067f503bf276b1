// For a march that no exclusion cuts into, and that therefore need not wait for their buffer.
// `media/local/exclusions.wgsl` has the same functions.

fn next_gap(mask: u32, origin_m: vec3f, direction: vec3f, from_m: f32) -> vec2f {
    return vec2f(NEVER);
}

fn kept_share(mask: u32, origin_m: vec3f, direction: vec3f, span: vec2f) -> f32 {
    return 1.0;
}
