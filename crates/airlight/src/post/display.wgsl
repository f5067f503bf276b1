// One pixel of the target.

// Samples are averaged after tone mapping, which keeps edges against a bright sky smooth.
fn developed(pixel: vec2u) -> vec4f {
    let glare = vec4f(bloom_at(pixel) + flare_at(pixel), 0.0);
    var sum = vec4f(0.0);
    for (var index = 0u; index < SAMPLES; index++) {
        var texel = unspread(picture_at(pixel, index)) + glare;
        if SIGNAL != RADIANCE {
            texel = vec4f(displayed(in_nits(texel).rgb), texel.a);
        }
        sum += texel / f32(SAMPLES);
    }
    return sum;
}

fn display_pixel(pixel: vec2u) -> vec4f {
    var found = developed(pixel);
    if SIGNAL == RADIANCE {
        return clamp(found, vec4f(-post.largest), vec4f(post.largest));
    }
    if SIGNAL == ANAGLYPH {
        let right = developed(pixel + vec2u(post.target_size.x, 0u));
        found = vec4f(anaglyph_of(found.rgb, right.rgb), max(found.a, right.a));
    }
    return vec4f(encoded(found.rgb, pixel), found.a);
}
