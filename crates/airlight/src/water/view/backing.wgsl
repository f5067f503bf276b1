// The host's picture behind the water.

// One of the host's samples, or with a coverage the part of it that is not covered.
struct Backing {
    color: vec3f,
    end_m: f32,
    share: f32,
}

fn backing_count() -> u32 {
    return SAMPLES << COVERAGE;
}

fn backing_at(sight: Sight, pixel: vec2u, layer: u32) -> Backing {
    let surface = surface_at(sight, pixel, layer % SAMPLES);
    let color = made_finite(load_color(inputs.color_origin + pixel, layer % SAMPLES));
    let covered = select(1.0, saturate(color.a), COVERAGE != 0u);
    if layer >= SAMPLES || surface.background {
        return Backing(vec3f(0.0), NEVER, select(covered, 1.0 - covered, layer >= SAMPLES));
    }
    return Backing(color.rgb / max(covered, 1e-6), surface.distance_m, covered);
}

// What the waves bend a sight onto. Nothing that is on the near side of the water is taken.
fn refracted_backing(own: Backing, passage: Passage, dive: Dive, face: Face, sight: Sight, layer: u32) -> Backing {
    let point_m = sight.origin + sight.direction * passage.distance_m;
    let beyond = face.up * select(-1.0, 1.0, passage.under);
    let path_m = min((own.end_m - passage.distance_m) * dive.scale, 2.5);
    let shift_m = (face.bulk - face.normal) * (path_m * 0.3);
    let seen = pictured_toward(sight.origin + sight.direction * own.end_m + shift_m, layer);
    let past_m = dot(seen.offset_m - point_m, beyond);
    if seen.background || past_m <= 0.0 || dot(seen.offset_m - point_m, sight.direction) <= 0.0 || is_dry_space(seen.offset_m) {
        return own;
    }
    let color = made_finite(load_color(inputs.color_origin + seen.pixel, layer));
    if COVERAGE != 0u && color.a < 1.0 {
        return own;
    }
    return Backing(color.rgb, dot(seen.offset_m - sight.origin, sight.direction), own.share);
}
