// The wind sea within one pixel: the slopes that it can tell apart, and the variance of those that it cannot.

// The sides of a pixel on the water, in the units of a place.
struct Imprint {
    across_m: vec2f,
    along_m: vec2f,
    // Their geometric mean.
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

// `counts` is how often it repeats in PATTERN_PERIOD_M.
fn pattern_at(water: u32, place_m: vec2f, counts: vec2f, imprint: Imprint) -> vec4f {
    let scale = counts / f32(PATTERN_PERIOD_M);
    let found = textureSampleGrad(waves, slanting, (frame.water[water].pattern_m + place_m) * scale, 0, imprint.across_m * scale, imprint.along_m * scale);
    // The last mip level still has detail.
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
    let gust = 0.15 + 1.7 * pattern_at(water, place_m - (*own).gusts_m, vec2f(9.0, 13.0), imprint).y;
    sum.variance = (*own).fine_variance * gust * gust;
    var squeeze = 1.0;
    for (var at = 0u; at < (*own).cascade_count; at++) {
        let cascade = (*own).cascades[at];
        let share = gain * cascade_share(cascade, shore, churn);
        let tilting = share * select(1.0, gust, cascade.rank > 2u);
        let lost = saturate(0.38 * log2(0.4 * imprint.size_m / cascade.texel_m));
        sum.variance += cascade.slope_variance * tilting * tilting * lost;
        if lost < 1.0 {
            let sides = mat2x2f(complex_product(cascade.turn, imprint.across_m), complex_product(cascade.turn, imprint.along_m));
            let found = textureSampleGrad(waves, slanting, tile_place(cascade, sum.home_m), cascade.layer + 1u, sides[0], sides[1]) * saturate(4.0 - 4.0 * lost);
            sum.slope += found.xy * (tilting * squeeze);
            sum.gathering += found.zw * (share * cascade.whitening);
            squeeze *= 1.0 + 2.0 * share * clamp(found.z, -0.25, 0.25);
            let seen = share * seen_share(cascade, length(imprint.across_m));
            if seen > 0.0 && cascade.rank < 3u {
                let shape_m = cascade_shape_m(cascade, sum.home_m) * seen;
                sum.height_m += shape_m.x;
                sum.home_m -= shape_m.yz;
            }
        }
    }
    return sum;
}
