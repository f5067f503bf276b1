// The wind sea within one pixel: the slopes that it can tell apart, and the variance of those that it cannot.

// The sides of a pixel on the water, in the units of a place.
struct Imprint {
    across_m: vec2f,
    along_m: vec2f,
    // Their lengths, and the geometric mean of those.
    width_m: f32,
    length_m: f32,
    size_m: f32,
}

// What the waves add up to before they are shaded.
struct Ruffle {
    slope: vec2f,
    variance: f32,
    height_m: f32,
    // Where the water came from. Foam stays with it.
    home_m: vec2f,
    // Complex: its size is that of the group of waves, and its angle tells how long ago a crest passed.
    gathering: vec2f,
    // The share that foam covers.
    cover: f32,
}

// A sample with gradients is slow, and not needed of texels that are larger than the pixel.
fn slopes_at(cascade: WaveCascade, place: vec2f, imprint: Imprint) -> vec4f {
    if imprint.length_m < cascade.texel_m {
        return textureSampleLevel(waves, tiling, place, cascade.layer + 1u, 0.0);
    }
    return textureSampleGrad(waves, slanting, place, cascade.layer + 1u, complex_product(cascade.turn, imprint.across_m), complex_product(cascade.turn, imprint.along_m));
}

// `counts` is how often it repeats in PATTERN_PERIOD_M.
fn pattern_at(water: u32, place_m: vec2f, counts: vec2f, imprint: Imprint) -> vec4f {
    let scale = counts / f32(PATTERN_PERIOD_M);
    let found = textureSampleGrad(waves, slanting, (frame.water[water].pattern_m + place_m) * scale, 0, imprint.across_m * scale, imprint.along_m * scale);
    // The last mip level still has detail.
    return mix(found, vec4f(0.5), saturate(imprint.size_m * scale.y * 12.0 - 0.5));
}

// The same, but cheaper, for patterns so broad and faint that a round pixel will do.
fn blotches_at(water: u32, place_m: vec2f, counts: vec2f, imprint: Imprint) -> vec4f {
    let scale = counts / f32(PATTERN_PERIOD_M);
    let found = textureSampleLevel(waves, slanting, (frame.water[water].pattern_m + place_m) * scale, 0, log2(imprint.size_m * scale.y * f32(WAVE_SIDE)));
    return mix(found, vec4f(0.5), saturate(imprint.size_m * scale.y * 12.0 - 0.5));
}

fn wind_waves(water: u32, place_m: vec2f, shore: Shore, churn: f32, gain: f32, imprint: Imprint) -> Ruffle {
    let own = &frame.water[water];
    var sum: Ruffle;
    sum.home_m = place_m;
    if (*own).cascade_count == 0u {
        return sum;
    }
    // Ripples come and go with the gusts.
    let gust = 0.15 + 1.7 * blotches_at(water, place_m - (*own).gusts_m, vec2f(9.0, 13.0), imprint).y;
    sum.variance = (*own).fine_variance * gust * gust;
    var squeeze = 1.0;
    for (var at = 0u; at < (*own).cascade_count; at++) {
        let cascade = (*own).cascades[at];
        let share = gain * cascade_share(cascade, shore, churn);
        let tilting = share * select(1.0, gust, cascade.rank > 2u);
        let lost = saturate(0.38 * log2(0.4 * imprint.size_m / cascade.texel_m));
        sum.variance += cascade.slope_variance * tilting * tilting * lost;
        if lost < 1.0 {
            let place = tile_place(cascade, sum.home_m);
            let shape_m = textureSampleLevel(waves, tiling, place, cascade.layer, 0.0).xyz * (share * seen_share(cascade, imprint.width_m) * f32(cascade.rank < 3u));
            let found = slopes_at(cascade, place, imprint) * saturate(4.0 - 4.0 * lost);
            sum.slope += found.xy * (tilting * squeeze);
            sum.gathering += found.zw * (share * cascade.whitening);
            squeeze *= 1.0 + 2.0 * share * clamp(found.z, -0.25, 0.25);
            sum.height_m += shape_m.x;
            sum.home_m -= shape_m.yz;
        }
    }
    return sum;
}
