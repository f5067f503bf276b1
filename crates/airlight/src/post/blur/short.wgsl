// Blurs each surface by itself along a part of its streak, which fills the gaps between the taps of the next pass.

// The pixel itself stands in for a neighbour that belongs to something else.
fn own_surface(pixel: vec2u, offset: vec2f, streak: vec2f) -> vec4f {
    let at = pixel_at(round(tap_place(pixel, offset)));
    return textureLoad(blurred, select(at, pixel, is_other_motion(textureLoad(streaks, at, 0).xy - streak, streak)), 0);
}

// A sampler would mix surfaces. Filtering along the streak's main axis is enough to keep highlights from beading.
fn own_blur(pixel: vec2u, streak: vec2f, part: vec2f, taps: f32) -> vec4f {
    let main_axis = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), abs(part.x) > abs(part.y));
    var sum = vec4f(0.0);
    for (var tap = 0.0; tap < taps; tap += 1.0) {
        let offset = part * tap_share(tap, taps, 0.5);
        let before = mix(round(offset), floor(offset), main_axis);
        sum += mix(own_surface(pixel, before, streak), own_surface(pixel, before + main_axis, streak), dot(offset - before, main_axis));
    }
    return sum / taps;
}

// A thread takes several pixels, so that the pass ends sooner when there is nothing to do.
@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if longest_streak <= f32(TAPS) || f32(id.x) >= blur.size.x {
        return;
    }
    let first = id.y / 8u * 8u * SHORT_ROWS + id.y % 8u;
    for (var row = first; row < min(first + 8u * SHORT_ROWS, u32(blur.size.y)); row += 8u) {
        let pixel = vec2u(id.x, row);
        let streak = textureLoad(streaks, pixel, 0).xy;
        let part = streak / f32(DIVISOR);
        let taps = clamp(ceil(length(part)), 1.0, f32(TAPS));
        if taps == 1.0 {
            textureStore(streaked_out, pixel, textureLoad(blurred, pixel, 0));
        } else if tile_of(pixel).z == 0.0 {
            textureStore(streaked_out, pixel, even_blur(pixel, part, taps));
        } else {
            textureStore(streaked_out, pixel, own_blur(pixel, streak, part, taps));
        }
    }
}
