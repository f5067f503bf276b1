// Motion vectors, a reactive mask and the water's depth, for the host's own passes. Other pixels keep the host's values.

fn showing_under(position: vec2f) -> Showing {
    return showing_at(vec2u(position) - guides.target_origin);
}

@fragment
fn motion(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let showing = showing_under(position.xy);
    if !showing.background && showing.opacity < 0.5 && showing.water_m == NEVER {
        discard;
    }
    var past = past_place(showing.sight, showing.found);
    if showing.water_m < NEVER && showing.opacity < 0.5 {
        let rows = frame.lens.past;
        past = place_through(mat3x4f(rows[0], rows[1], rows[2]), vec4f(showing.sight.origin + showing.sight.direction * showing.water_m, 1.0));
    }
    let moved = place_of_clip(showing.sight.clip - frame.lens.jitter) - past;
    return vec4f(clamp(moved, vec2f(-2.0), vec2f(2.0)), 0.0, 1.0);
}

// One vector cannot describe a cloud and what shows through it, so history is least trusted where both count, and on
// water.
@fragment
fn reactive(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let showing = showing_under(position.xy);
    if !showing.background && showing.opacity < 0.01 && showing.water_m == NEVER {
        discard;
    }
    return vec4f(vec3f(select(showing.opacity * (2.2 - 2.0 * showing.opacity), 0.6, showing.water_m < NEVER)), 1.0);
}

@fragment
fn water_depth(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let showing = showing_under(position.xy);
    if showing.water_m == NEVER {
        discard;
    }
    return vec4f(vec3f(showing.water_m / (showing.sight.stretch * frame.eye.metres_per_unit)), 1.0);
}
