// Lamps on and in the water. `without_lamps.wgsl` has the same functions.

const TORCH_SAMPLES = 8.0;

fn lamp_light_at(lamp: u32, offset_m: vec3f) -> vec3f {
    return lamp_irradiance_at(lamp, offset_m) * lamp_transmittance(lamp, offset_m);
}

fn lamp_bins_of(sight: Sight) -> vec2u {
    return vec2u(bin_start(LAMP_BINS, tile_at(place_of_clip(sight.clip - frame.lens.jitter))));
}

// Their glitter, and their light on foam. A lamp's width counts as roughness.
fn lamps_on_skin(face: Face, facet: Facet, sight: Sight, point_m: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    let bins = lamp_bins_of(sight);
    for (var lamp = next_in(bins, 0u); lamp != NO_ITEM; lamp = next_in(bins, lamp + 1u)) {
        let apart_m = locals.lamps[lamp].offset_m - point_m;
        if dot(apart_m, apart_m) > locals.lamps[lamp].range_m * locals.lamps[lamp].range_m {
            continue;
        }
        let toward = normalize(apart_m + 1e-6 * face.up);
        let width = (locals.lamps[lamp].radius_m + 0.05) / max(length(apart_m), 0.1);
        let returned = mix(glitter(face, facet, sight, toward, face.variance + 0.125 * width * width), saturate(dot(toward, face.bulk)) * FOAM_ALBEDO / PI, face.foam);
        if returned > 1e-5 {
            sum += returned * lamp_light_at(lamp, point_m);
        }
    }
    return sum;
}

// What sunken lamps scatter along a span of a sight in the water, from samples at even angles about each (Kulla and
// Fajardo 2012). Light that scatters forward counts as unscattered on its way.
fn lamps_in_water(water: u32, sight: Sight, span_m: vec2f) -> vec3f {
    if frame.waters.has_sunk_lamps == 0u {
        return vec3f(0.0);
    }
    let optics = &frame.water[water].optics;
    let dimming = (*optics).absorption + (*optics).scattering * (1.0 - (*optics).g * (*optics).g);
    var sum = vec3f(0.0);
    let bins = lamp_bins_of(sight);
    for (var lamp = next_in(bins, 0u); lamp != NO_ITEM; lamp = next_in(bins, lamp + 1u)) {
        let lamp_m = locals.lamps[lamp].offset_m;
        let passing = passing_of(lamp, sight);
        let lit_m = in_beam(lamp, passing, sight.direction, clamp(span_m - passing.nearest_m, passing.span.xx, passing.span.yy));
        if lit_m.x >= lit_m.y || !footing_at(water, lamp_m, 0.0).inside {
            continue;
        }
        let sweep = sweep_over(passing, lit_m, (*optics).g);
        for (var at = 0.5; at < TORCH_SAMPLES; at += 1.0) {
            let sample = sweep_sample(passing, sweep, at / TORCH_SAMPLES);
            let through = exp(-dimming * (sample.distance_m + passing.nearest_m + sample.past_m - span_m.x));
            let phase = henyey_greenstein((*optics).g, sample.cosine);
            sum += locals.lamps[lamp].intensity * beam_tint(lamp, passing, sight.direction, sample) * through * (locals.lamps[lamp].fog_gain * sample.weight * phase);
        }
    }
    return sum * (*optics).scattering / TORCH_SAMPLES;
}
