// Blurs each surface by itself along a part of its streak, which fills the gaps between the taps of the next pass.

// The pixel itself stands in for a neighbour that belongs to something else.
fn own_surface(pixel: vec2u, offset: vec2f, streak: vec2f, is_mixed: bool) -> vec4f {
    var at = pixel_at(round(tap_place(pixel, offset)));
    if is_mixed && is_other_motion(textureLoad(streaks, at, 0).xy - streak, streak) {
        at = pixel;
    }
    return picture_mean(at);
}

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= post.size) || longest_streak <= select(f32(DIVISOR), LEAST_STREAK, DIVISOR == TAPS) {
        return;
    }
    let streak = textureLoad(streaks, id.xy, 0).xy;
    let part = streak / f32(DIVISOR);
    let taps = clamp(ceil(length(part)), 1.0, f32(TAPS));
    let is_mixed = taps > 1.0 && tile_of(id.xy).z != 0.0;
    // The host's picture cannot be filtered. Doing it along the streak's main axis is enough to keep highlights from beading.
    let main_axis = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), abs(part.x) > abs(part.y));
    var sum = vec4f(0.0);
    for (var tap = 0.0; tap < taps; tap += 1.0) {
        let offset = part * tap_share(tap, taps, 0.5);
        let before = mix(round(offset), floor(offset), main_axis);
        let past = dot(offset - before, main_axis);
        sum += own_surface(id.xy, before, streak, is_mixed) * ((1.0 - past) / taps);
        if past > 0.0 {
            sum += own_surface(id.xy, before + main_axis, streak, is_mixed) * (past / taps);
        }
    }
    textureStore(streaked_out, id.xy, sum);
}
