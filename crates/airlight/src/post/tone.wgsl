// From radiance to the display's linear light, in which 1 is white.

const MIDDLE_GREY = 0.18;
// Rods respond most to blue-green light, and their signal is seen as a greyish blue.
const ROD_RESPONSE = vec3f(0.06, 0.55, 0.39);
const ROD_COLOR = vec3f(0.62, 1.0, 1.9);
// In the order of `ToneMap`.
const CLIPPED = 1u;
const ACES = 2u;
const NEUTRAL = 3u;
const REINHARD = 4u;

// From cd/m² to exposed values.
fn exposure() -> f32 {
    if post.automatic == 0u {
        return post.gain;
    }
    // The eye never adapts fully: below about 100 cd/m² a scene looks dimmer, by up to three stops under starlight.
    let dimming = clamp((6.6 - adapted) / 6.5, 0.0, 3.0);
    return post.gain * MIDDLE_GREY * exp2(0.4 - adapted - dimming);
}

// Stephen Hill's fit. The gain keeps middle grey, so that a change of curve is no change of exposure.
fn aces_tone_map(color: vec3f) -> vec3f {
    let wide = 1.46 * color * mat3x3f(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    let bent = (wide * (wide + 0.0245786) - 0.000090537) / (wide * (0.983729 * wide + 0.4329510) + 0.238081);
    return bent * mat3x3f(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
}

// From the equations of the Khronos PBR Neutral specification.
fn neutral_tone_map(color: vec3f) -> vec3f {
    let least = min(min(min(color.r, color.g), color.b), 0.08);
    let lowered = color - least * (1.0 - 6.25 * least);
    let peak = max(max(max(lowered.r, lowered.g), lowered.b), 0.76);
    let fitted = 1.0 - 0.0576 / (peak - 0.52);
    return mix(vec3f(fitted), lowered * (fitted / peak), 1.0 / (0.15 * (peak - fitted) + 1.0));
}

fn tone_mapped(color: vec3f) -> vec3f {
    switch post.tone_map {
        case ACES: { return aces_tone_map(color); }
        case NEUTRAL: { return neutral_tone_map(color); }
        case REINHARD: { return color / (1.0 - MIDDLE_GREY + color); }
        default: { return agx_tone_map(color); }
    }
}

// An HDR display gets the ordinary picture, with the highlights that the curve has flattened raised toward its peak.
fn highlight_gain(color: vec3f) -> f32 {
    if SIGNAL != SC_RGB && SIGNAL != PQ {
        return 1.0;
    }
    let excess = max(max(max(color.r, color.g), color.b) - 0.5, 0.0) / post.headroom;
    return 1.0 + (post.headroom - 1.0) * excess * excess / (1.0 + excess * excess);
}

fn displayed(nits: vec3f) -> vec3f {
    var color = nits;
    if luminance(nits) < 2.0 {
        let rods = post.night_vision * (1.0 - smoothstep(-7.0, 1.0, log2(max(luminance(nits), 1e-9))));
        color = mix(nits, dot(nits, ROD_RESPONSE) * ROD_COLOR, rods);
    }
    color *= exposure();
    if post.contrast != 1.0 {
        color = MIDDLE_GREY * pow(clamp(color / MIDDLE_GREY, vec3f(1e-9), vec3f(1e6)), vec3f(post.contrast));
    }
    if post.tone_map != CLIPPED {
        color = min(color, vec3f(1e6));
        color = tone_mapped(color) * highlight_gain(color);
    }
    return clamp(mix(vec3f(luminance(color)), color, post.saturation), vec3f(0.0), vec3f(post.headroom));
}
