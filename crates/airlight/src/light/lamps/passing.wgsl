// Integrates a lamp's light along a ray.
//
// Samples that are even in the angle seen from the lamp cancel the inverse square (Kulla and Fajardo 2012). Here they
// also crowd toward forward scattering, as a Henyey-Greenstein lobe in a plane does, so that a few are enough. With s
// the tangent of half the scattering angle, that lobe is even in the angle of the vector (1, s (1 + g) / (1 - g)), and
// samples lie on the chord between two such unit vectors, which needs no trigonometry.

struct Passing {
    // Along the ray, to where it is nearest to the lamp.
    nearest_m: f32,
    // From the lamp to there.
    aside_m: vec3f,
    // That distance, widened by the lamp's own size.
    miss_m: f32,
    // The part of the ray within range, measured from the nearest point.
    span: vec2f,
    // The share of the once-scattered light that the pixel works out, and the local grid leaves out.
    halo: f32,
}

fn passing_of(index: u32, sight: Sight) -> Passing {
    let lamp = &locals.lamps[index];
    let nearest_m = dot((*lamp).offset_m - sight.origin, sight.direction);
    let aside_m = sight.origin + sight.direction * nearest_m - (*lamp).offset_m;
    let squared = dot(aside_m, aside_m);
    // A point of light is infinitely bright on its own ray, so none passes nearer than a small part of a pixel.
    let miss_m = max(sqrt(squared + (*lamp).radius_m * (*lamp).radius_m), min(0.3 * frame.eye.pixel_angle, 1e-3) * abs(nearest_m) + 1e-4);
    let half_m = sqrt(max((*lamp).range_m * (*lamp).range_m - miss_m * miss_m, 0.0));
    let inside = saturate(1.0 - squared / max((*lamp).halo_m * (*lamp).halo_m, 1e-20)) * f32(nearest_m > 0.0 || sight.parallel);
    return Passing(nearest_m, aside_m, miss_m, vec2f(-half_m, half_m), inside * inside * inside);
}

// The part of `span` that lies in a lamp's beam.
fn in_beam(index: u32, passing: Passing, direction: vec3f, span: vec2f) -> vec2f {
    if !is_spot(index) {
        return span;
    }
    let rim = locals.lamps[index].rim;
    let along = dot(direction, locals.lamps[index].axis);
    let ahead_m = dot(passing.aside_m, locals.lamps[index].axis);
    var a = along * along - rim * rim;
    a = select(a, -1e-7, abs(a) < 1e-7);
    let middle_m = -along * ahead_m / a;
    let half_m = rim * sqrt(max(ahead_m * ahead_m + a * dot(passing.aside_m, passing.aside_m), 0.0)) / abs(a);
    var beam = middle_m + vec2f(-half_m, half_m) * f32(ahead_m > 0.0);
    if a > 0.0 {
        beam = select(vec2f(-NEVER, middle_m - half_m), vec2f(middle_m + half_m, NEVER), along > 0.0);
    }
    return clamp(beam, span.xx, span.yy);
}

struct Sweep {
    first: vec2f,
    last: vec2f,
    crowding: f32,
    weight: f32,
}

fn sweep_over(passing: Passing, span: vec2f, g: f32) -> Sweep {
    let crowding = (1.0 + g) / (1.0 - g);
    let far_side = (sqrt(span * span + passing.miss_m * passing.miss_m) + abs(span)) / passing.miss_m;
    let slopes = crowding * select(1.0 / far_side, far_side, span > vec2f(0.0));
    let runs = inverseSqrt(1.0 + slopes * slopes);
    let weight = 2.0 * crowding * (slopes.y - slopes.x) * runs.x * runs.y / passing.miss_m;
    return Sweep(runs.x * vec2f(1.0, slopes.x), runs.y * vec2f(1.0, slopes.y), crowding, weight);
}

struct SweepSample {
    // Along the ray from its nearest point, and from the lamp.
    past_m: f32,
    distance_m: f32,
    // Of the scattering angle.
    cosine: f32,
    // The mean of this over the samples is the integral of the inverse square.
    weight: f32,
}

fn sweep_sample(passing: Passing, sweep: Sweep, share: f32) -> SweepSample {
    let half_angle = mix(sweep.first, sweep.last, share) * vec2f(sweep.crowding, 1.0);
    let squares = half_angle * half_angle;
    let scale_m = 0.5 * passing.miss_m / (half_angle.x * half_angle.y);
    let per_sum = 1.0 / (squares.x + squares.y);
    return SweepSample(scale_m * (squares.y - squares.x), scale_m * (squares.x + squares.y), (squares.x - squares.y) * per_sum, sweep.weight * per_sum);
}

// All that tints or shadows the light that comes straight from a lamp to a sample.
fn beam_tint(index: u32, passing: Passing, direction: vec3f, sample: SweepSample) -> vec3f {
    let away_m = passing.aside_m + direction * sample.past_m;
    var tint = tint_along(index, sample.distance_m) * tint_across(index, away_m);
    if locals.lamps[index].shader > 0u {
        let authored = authored_tint(locals.lamps[index].shader, in_lamp_axes(index, away_m));
        tint *= clamp(made_finite(vec4f(authored, 0.0)).rgb, vec3f(0.0), vec3f(HALF_MAX));
    }
    return tint * lamp_transmittance(index, locals.lamps[index].offset_m + away_m);
}

// Whether its light has detail that takes more samples.
fn is_patterned(index: u32) -> bool {
    let lamp = &locals.lamps[index];
    return (*lamp).cookie + (*lamp).shader + (*lamp).stops_across + (*lamp).end_map > 0u;
}
