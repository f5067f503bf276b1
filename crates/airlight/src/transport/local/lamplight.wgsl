// The light of lamps in one slice of a ray.

// The share of a spot's scattered light that is still in its beam, blurred, falls with transport depth.
fn spread_tint(index: u32, away_m: vec3f, distance_m: f32, g: f32) -> vec3f {
    if !is_spot(index) {
        return vec3f(1.0);
    }
    let lamp = &locals.lamps[index];
    let cosine = dot(away_m, (*lamp).axis) / distance_m;
    return (*lamp).mean * (4.0 * PI * henyey_greenstein(g * (0.5 + 0.5 * (*lamp).rim), cosine));
}

// Light that has been scattered before, per unit of what the lamp would give in empty space, after one more scattering.
//
// It has two parts, whose flow away from the lamp adds up to all that the direct beam has lost. One has only been
// turned a little. The other is diffuse: in endless fog it tends to three times the transport depth, and it falls off
// where it can escape or is absorbed. The rates are fitted to path tracing.
fn rescattered(depth: f32, albedo: f32, g: f32, escape: f32, cosine: f32) -> vec2f {
    let transport = depth * (1.0 - albedo * g);
    let absorbed = depth * (1.0 - albedo);
    let scattered = exp(-absorbed) - exp(-depth);
    let turned = scattered * exp(-0.9 * transport);
    let loss = sqrt(escape * escape * transport * transport + 3.0 * absorbed * transport);
    let kept = albedo * exp(-loss);
    let diffuse = kept * transport * (3.0 - 0.6 * exp(-transport));
    let flow = min(max(scattered - turned, 0.0) * exp(absorbed - loss) * (1.0 + loss), 0.7 * diffuse);
    let turned_g = g * max(g, 0.0) * mix(1.0, 0.5 * (1.0 + 1.0 / max(g, 0.5)), exp(-0.1 * depth)) * min(1.0, 2.0 * max(g, 0.0));
    return vec2f(turned * henyey_greenstein(turned_g, cosine), diffuse * henyey_greenstein(g * flow / max(diffuse, 1e-20), cosine));
}

// As seen from the start of `span`, per unit of scattering coefficient. `extinction` is that of the slice.
fn lamplight_in(bins: vec2u, sight: Sight, span: vec2f, extinction: f32, albedo: vec3f, g: f32) -> vec3f {
    var sum = vec3f(0.0);
    let mean_albedo = dot(albedo, vec3f(1.0 / 3.0));
    // Samples gather where light is seen from, even if the slice is opaque.
    let seen_m = min(span.y - span.x, 4.0 / max(extinction, 1e-20));
    for (var index = next_in(bins, 0u); index != NO_ITEM; index = next_in(bins, index + 1u)) {
        let passing = passing_of(index, sight);
        let from_m = span.x - passing.nearest_m;
        let inside = clamp(vec2f(from_m, from_m + seen_m), passing.span.xx, passing.span.yy);
        if inside.x >= inside.y {
            continue;
        }
        let past_m = 0.5 * (inside.x + inside.y);
        let away_m = passing.aside_m + sight.direction * past_m;
        let distance_m = sqrt(past_m * past_m + passing.miss_m * passing.miss_m);
        let table = textureSampleLevel(lamp_table, clamped, table_texel(index, away_m, distance_m) / vec3f(textureDimensions(lamp_table)), 0.0);
        let between = table.r / EXTINCTION_GAIN;
        var light = vec3f(0.0);

        let beam = in_beam(index, passing, sight.direction, inside);
        if beam.x < beam.y {
            let sweep = sweep_over(passing, beam, g);
            let count = select(select(2.0, 3.0, is_spot(index)), f32(PATTERN_SAMPLES), is_patterned(index));
            for (var at = 0.5; at < count; at += 1.0) {
                let sample = sweep_sample(passing, sweep, at / count);
                let through = exp(-between * sample.distance_m - extinction * max(sample.past_m - from_m, 0.0));
                light += beam_tint(index, passing, sight.direction, sample) * (sample.weight * through * henyey_greenstein(g, sample.cosine));
            }
            light *= (1.0 - passing.halo) / count;
        }

        if frame.shadows.glow > 0.0 {
            // This glow is wide, so the grid may blur it by its own gaps.
            var blurred = passing;
            blurred.miss_m = length(vec2f(passing.miss_m, 0.12 * locals.lamps[index].halo_m));
            let sweep = sweep_over(blurred, inside, 0.5 * g);
            var parts = vec2f(0.0);
            let count = select(1.0, 3.0, inside.y - inside.x > 0.4 * distance_m);
            for (var at = 0.5; at < count; at += 1.0) {
                let sample = sweep_sample(blurred, sweep, at / count);
                let weight = sample.weight * exp(-extinction * max(sample.past_m - from_m, 0.0)) / count;
                parts += weight * rescattered(between * sample.distance_m, mean_albedo, g, table.g, sample.cosine);
            }
            let transport = between * distance_m * (1.0 - g);
            let turned = spread_tint(index, away_m, distance_m, max(g, 0.0) * exp(-0.3 * transport));
            let diffuse = spread_tint(index, away_m, distance_m, 0.6 * exp(-transport));
            let hue = albedo / max(mean_albedo, 1e-6);
            let shadow = lamp_transmittance(index, locals.lamps[index].offset_m + away_m);
            light += (parts.x * turned + parts.y * diffuse) * hue * tint_along(index, distance_m) * shadow;
        }
        sum += light * locals.lamps[index].intensity * locals.lamps[index].fog_gain;
    }
    return sum;
}
