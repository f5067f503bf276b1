// Motion vectors and a reactive mask, for the host's TAA or upscaler. Other pixels keep the host's values.

struct Showing {
    sight: Sight,
    background: bool,
    // Of the clouds in front of the pixel's surface.
    opacity: f32,
    found: Detail,
}

fn showing_at(position: vec2f) -> Showing {
    let pixel = vec2u(position) - guides.target_origin;
    let sight = sight_at_pixel(vec2f(pixel) + 0.5);
    let surface = surface_at(sight, pixel, 0u);
    var found = NO_DETAIL;
    if CLOUDY != 0u {
        found = detail_at(sight, true);
    }
    let share = select(share_before(found, surface.distance_m), 1.0, surface.background);
    return Showing(sight, surface.background, (1.0 - found.transmittance) * share, found);
}

@fragment
fn motion(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let showing = showing_at(position.xy);
    if !showing.background && showing.opacity < 0.5 {
        discard;
    }
    let moved = place_of_clip(showing.sight.clip - frame.lens.jitter) - past_place(showing.sight, showing.found);
    return vec4f(clamp(moved, vec2f(-2.0), vec2f(2.0)), 0.0, 1.0);
}

// One vector cannot describe a cloud and what shows through it, so history is least trusted where both count.
@fragment
fn reactive(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let showing = showing_at(position.xy);
    if !showing.background && showing.opacity < 0.01 {
        discard;
    }
    return vec4f(vec3f(showing.opacity * (2.2 - 2.0 * showing.opacity)), 1.0);
}
