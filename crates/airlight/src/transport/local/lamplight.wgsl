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
// It has two parts. One has only been turned a little. The other is diffuse: in endless fog it tends to three times
// the transport depth, and it falls off where it can escape or is absorbed. The constants are a least-squares fit to
// path tracing in balls of fog, for g up to 0.88 and albedos of 0.8 and 1, which it follows to 10% rms.
fn rescattered(depth: f32, albedo: f32, g: f32, escape: f32, cosine: f32) -> vec2f {
    let transport = depth * (1.0 - albedo * g);
    let absorbed = depth * (1.0 - albedo);
    let turns = transport - absorbed;
    let unturned = exp(-1.424 * turns);
    let loss = sqrt(transport * (1.5 * escape * escape * transport + 2.176 * absorbed));
    let turned = (exp(-absorbed) - exp(-depth)) * unturned;
    let diffuse = exp(-loss) * turns * (2.952 - 1.261 * unturned);
    let outward = (0.804 + 0.748 * loss) / (1.0 + 1.586 * turns + 0.748 * loss);
    return vec2f(turned * henyey_greenstein(g * (0.412 + 0.588 * abs(g)), cosine), diffuse * henyey_greenstein(g * outward, cosine));
}

// Where a lamp shines from clear air into something dense, that also glows as a slab does by diffusion: it sends back
// more the more lies beyond a point, and passes on the rest. All depths are transport ones: from the lamp, beyond the
// point, and what the way from the lamp would have if it were all as dense as the point.
fn slab_glow(before: f32, beyond: f32, if_even: f32, albedo: f32, g: f32, cosine: f32) -> f32 {
    let excess = max(if_even - 1.2 * before, 0.0);
    let survival = exp(-sqrt(3.0 * (1.0 - albedo) / (1.0 - albedo * g)) * (1.0 + before));
    let passed = 0.65 * (1.0 + cosine) * saturate(0.5 * before);
    return excess * (beyond + passed) * survival / ((excess + 0.7) * (beyond + before + 1.3) * PI);
}

// What a sample scatters of the light that follows the beam. `between` is the mean extinction from the lamp.
fn beam_share(sample: SweepSample, passing: Passing, between: f32, g: f32, from_deeper: f32) -> f32 {
    let once = exp(-between * sample.distance_m) * henyey_greenstein(g, sample.cosine) * (1.0 - passing.halo);
    return (once + from_deeper) * sample.weight;
}

// As seen from the start of `span`, per unit of scattering coefficient. `extinction` is that of the slice.
fn lamplight_in(bins: vec2u, sight: Sight, span: vec2f, extinction: f32, albedo: vec3f, g: f32) -> vec3f {
    var sum = vec3f(0.0);
    let mean_albedo = min(dot(albedo, vec3f(1.0 / 3.0)), 1.0);
    // Light comes from the part of the slice that can be seen into, and is dimmed by its mean transmittance.
    let seen = vec2f(span.x, min(span.y, span.x + 2.0 / max(extinction, 1e-20)));
    for (var index = next_in(bins, 0u); index != NO_ITEM; index = next_in(bins, index + 1u)) {
        let passing = passing_of(index, sight);
        let inside = clamp(seen - passing.nearest_m, passing.span.xx, passing.span.yy);
        if inside.x >= inside.y {
            continue;
        }
        let past_m = 0.5 * (inside.x + inside.y);
        let away_m = passing.aside_m + sight.direction * past_m;
        let distance_m = sqrt(past_m * past_m + passing.miss_m * passing.miss_m);
        let table = textureSampleLevel(lamp_table, clamped, table_texel(index, away_m, distance_m) / vec3f(textureDimensions(lamp_table)), 0.0);
        let between = table.r / EXTINCTION_GAIN;
        let depths = vec3f(between * distance_m, max(table.b - between * distance_m, 0.0), extinction * distance_m) * (1.0 - mean_albedo * g);
        let from_deeper = frame.shadows.glow * slab_glow(depths.x, depths.y, depths.z, mean_albedo, g, -past_m / distance_m);
        var light = vec3f(0.0);

        // Far from the lamp one point stands for the whole slice.
        let is_short = inside.y - inside.x < 0.45 * distance_m;
        let middle = SweepSample(past_m, distance_m, -past_m / distance_m, (inside.y - inside.x) / (distance_m * distance_m));
        let beam = in_beam(index, passing, sight.direction, inside);
        if is_short && !is_spot(index) && !is_patterned(index) {
            light = tint_along(index, distance_m) * beam_share(middle, passing, between, g, from_deeper);
        } else if beam.x < beam.y {
            let sweep = sweep_over(passing, beam, g);
            let count = select(select(2.0, 3.0, is_spot(index)), f32(PATTERN_SAMPLES), is_patterned(index));
            for (var at = 0.5; at < count; at += 1.0) {
                let sample = sweep_sample(passing, sweep, at / count);
                light += beam_tint(index, passing, sight.direction, sample) * beam_share(sample, passing, between, g, from_deeper);
            }
            light /= count;
        }

        if frame.shadows.glow > 0.0 {
            var parts = vec2f(0.0);
            if is_short {
                parts = middle.weight * rescattered(between * distance_m, mean_albedo, g, table.g, middle.cosine);
            } else {
                // This glow is wide, so the grid may blur it by its own gaps.
                var blurred = passing;
                blurred.miss_m = length(vec2f(passing.miss_m, 0.6 * (frame.local.cell.x + frame.local.cell.y * span.y)));
                let sweep = sweep_over(blurred, inside, 0.5 * g);
                for (var at = 0.25; at < 1.0; at += 0.5) {
                    let sample = sweep_sample(blurred, sweep, at);
                    let weight = 0.5 * sample.weight;
                    parts += weight * rescattered(between * sample.distance_m, mean_albedo, g, table.g, sample.cosine);
                }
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
    return sum * (span.y - span.x) * decay_mean(extinction * (span.y - span.x)) / max(seen.y - seen.x, 1e-12);
}
