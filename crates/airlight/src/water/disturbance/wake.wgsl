// A hull's waves and foam. `wake.rs` is the twin of the heights.

// The tangent of Kelvin's angle, 19.47 degrees.
const KELVIN_TANGENT = 0.35355339;
// The stern makes the bow's waves again, upside down and this much as high.
const STERN_SHARE = 0.5;

// A place as the track sees it.
struct TrackPlace {
    // From the bow: along the track, and had the hull kept its usual speed.
    behind_m: f32,
    run_m: f32,
    aside_m: f32,
    age_s: f32,
    // The hull's, as it passed.
    speed: f32,
    // Falls to 0 at the track's sides.
    window: f32,
    // The gradients of `run_m` and `aside_m`.
    run_gradient: vec2f,
    outward: vec2f,
}

// The two trains of waves whose phase is stationary at a place behind a moving source (Kelvin 1887). Where they meet, at
// the edge of the wedge, that gives infinite heights, so there they blend into a tail as wide as Airy's.
fn kelvin_waves(hull: Hull, at: TrackPlace, start_m: f32, gain: f32, footprint_m: f32) -> Ripple {
    let run_m = max(at.run_m - start_m, 0.0) + 0.5 * hull.width_m;
    let bearing = max(at.aside_m / run_m, 1e-3);
    let inside = 1.0 - 8.0 * bearing * bearing;
    let blur = min(1.3 * pow(hull.wavenumber * run_m, -2.0 / 3.0), 0.8);
    let root = max(inside, 0.0) * inverseSqrt(max(inside, 0.0) + 0.3 * blur);
    let outside = max(0.4 - inside / blur, 0.0);
    let begun = smoothstep(-0.3, 0.7, (at.run_m - start_m) / hull.width_m);
    let spread = begun * exp(-0.7 * outside * outside) * inverseSqrt(sqrt(root * root + blur) * (hull.wavenumber * run_m + 1.0));
    let edge = min(bearing, KELVIN_TANGENT);
    // Of the angle between each train's course and the hull's: the transverse waves, then the divergent.
    let tangents = vec2f(2.0 * edge / (1.0 + root), (1.0 + root) / (4.0 * edge));
    var sum = Ripple();
    for (var train = 0u; train < 2u; train++) {
        let tangent = tangents[train];
        let secant = sqrt(1.0 + tangent * tangent);
        let along = hull.wavenumber * secant;
        let wavenumber = along * secant;
        let cycles = along * (run_m - at.aside_m * tangent);
        // A hull makes no waves much shorter than itself, and short ones die soonest.
        let wild_m = hull.source_m2 * wavenumber * spread * exp(-hull.bluntness_m * wavenumber - 0.004 * abs(cycles));
        let amplitude_m = gain * ripple_tamed_m(wild_m, wavenumber, hull.crest_m);
        let phase = cycles - 0.5 * PI * f32(train);
        var wave = ripple_train(amplitude_m, phase, along * (at.run_gradient - at.outward * tangent), footprint_m);
        // The first crests spill.
        wave.foam = smoothstep(0.07, 0.3, wave.height_m * wavenumber) * exp(-run_m / (5.0 * hull.width_m));
        sum = ripple_sum(sum, wave);
    }
    return sum;
}

// The water that the bow piles up.
fn bow_wave(hull: Hull, at: TrackPlace, footprint_m: f32) -> Ripple {
    let size_m = 0.55 * hull.width_m;
    let apart = vec2f(at.behind_m - 0.5 * size_m, at.aside_m) / size_m;
    let rest = max(1.0 - 0.25 * dot(apart, apart), 0.0);
    let top_m = min(0.2 * at.speed * at.speed / RIPPLE_GRAVITY, hull.crest_m) * hull.strength * ripple_shown(2.0 / size_m, footprint_m);
    let away = apart.x * normalize(at.run_gradient) + apart.y * at.outward;
    return Ripple(top_m * rest * rest * rest, -1.5 * top_m * rest * rest / size_m * away, 0.0, 0.0);
}

// A band about `half_m` to each side, which pixels widen and thin.
fn foam_band(apart_m: f32, half_m: f32, footprint_m: f32) -> f32 {
    let seen_m = length(vec2f(half_m, 0.5 * footprint_m));
    let share = apart_m / seen_m;
    return exp(-share * share) * half_m / seen_m;
}

// The wash that the bow throws aside, and the churned water behind the stern. Neither has a height.
fn white_water(hull: Hull, at: TrackPlace, place_m: vec2f, footprint_m: f32) -> Ripple {
    let width_m = hull.width_m;
    let widths = max(at.behind_m, 0.0) / width_m;
    let wash_m = width_m * (0.5 * smoothstep(-0.1, 0.45, at.behind_m / hull.length_m) + 0.2 * (sqrt(1.0 + widths) - 1.0));
    if at.aside_m > 2.0 * wash_m + width_m + footprint_m {
        return Ripple();
    }
    let large = ripple_eddies(place_m, hull.eddy_m, footprint_m);
    let small = ripple_eddies(place_m + 0.2 * hull.eddy_m * large.xy, 0.25 * hull.eddy_m, footprint_m);
    let stirred = smoothstep(0.05, 0.7, at.speed * inverseSqrt(RIPPLE_GRAVITY * width_m)) * hull.strength;
    let age = at.age_s / hull.life_s;
    let aside_m = at.aside_m + (0.2 * large.x + 0.1 * small.z) * wash_m;

    let wash = foam_band(aside_m - wash_m, 0.1 * width_m + 0.14 * wash_m, footprint_m) * smoothstep(-0.25, 0.1, at.behind_m / width_m);
    let astern = smoothstep(-0.6, 0.0, (at.behind_m - hull.length_m) / width_m);
    let track = foam_band(aside_m, 0.25 * width_m + 0.4 * wash_m, footprint_m) * astern;
    let fresh = exp(-9.0 * age);
    let left = (1.0 - age) * (1.0 - age);
    let cover = wash * (0.75 * fresh + 0.22 * left) + track * (0.8 * fresh + 0.4 * left);
    let patches = 1.0 + (0.5 * large.z + 0.45 * small.x) * (1.0 - 0.6 * fresh);

    let churn = 0.2 * stirred * max(track, 0.6 * wash) * (0.7 * fresh + 0.3 * left);
    let turn = 12.0 * sqrt(age);
    let slope = churn * (small.yz * cos(turn) + small.zx * sin(turn) + 0.6 * large.yz);
    return Ripple(0.0, slope, saturate(cover * patches * stirred), 0.3 * churn * churn);
}

fn wake_at(hull: Hull, at: TrackPlace, place_m: vec2f, footprint_m: f32) -> Ripple {
    let age = at.age_s / hull.life_s;
    let pace = min(at.speed / hull.speed, 1.0);
    let gain = hull.strength * at.window * pace * pace * (1.0 - age * age) * (1.0 - age);
    var sum = ripple_sum(bow_wave(hull, at, footprint_m), white_water(hull, at, place_m, footprint_m));
    for (var end = 0u; end < 2u; end++) {
        sum = ripple_sum(sum, kelvin_waves(hull, at, f32(end) * 0.9 * hull.length_m, gain * select(1.0, -STERN_SHARE, end == 1u), footprint_m));
    }
    // Slow water draws in no air.
    sum.foam *= smoothstep(0.7, 2.5, at.speed) * at.window;
    return sum;
}

// Between the lines across the track at two nodes, which the place is `gaps_m` past and short of.
fn track_place(hull: Hull, near: TrackNode, far: TrackNode, gaps_m: vec2f, from_hull_m: vec2f) -> TrackPlace {
    let share = gaps_m.x / (gaps_m.x + gaps_m.y);
    let chord_m = far.place_m - near.place_m;
    let leg_m = far.state.x - near.state.x;
    // Hermite's cubic.
    let bend_m = mix(near.astern * leg_m - chord_m, chord_m - far.astern * leg_m, share) * share * (1.0 - share);
    let astern = normalize(mix(near.astern, far.astern, share));
    let side = vec2f(-astern.y, astern.x);
    let across_m = dot(from_hull_m - near.place_m - chord_m * share - bend_m, side);
    let reach_m = mix(near.reach_m, far.reach_m, share);
    let window = 1.0 - smoothstep(0.7, 1.0, abs(across_m) / select(reach_m.x, reach_m.y, across_m > 0.0));
    let state = mix(near.state, far.state, share);
    let run_gradient = astern * ((far.state.y - near.state.y) / (gaps_m.x + gaps_m.y));
    return TrackPlace(state.x, state.y, abs(across_m), state.z, state.w, window, run_gradient, select(-side, side, across_m > 0.0));
}

// Two trains of rings that beat against each other, so that they come in groups.
fn bobbing_rings(hull: Hull, from_hull_m: vec2f, footprint_m: f32) -> Ripple {
    let keel_m = hull.keel_m * clamp(dot(from_hull_m, hull.keel_m) / max(dot(hull.keel_m, hull.keel_m), 1e-9), -1.0, 1.0);
    let apart_m = max(length(from_hull_m - keel_m), 1e-6);
    let widths = apart_m / hull.width_m;
    let left = max(1.0 - widths / f32(BOBBING_WIDTHS), 0.0);
    let amplitude_m = hull.bobbing_m * smoothstep(0.2, 0.6, widths) * left * left * inverseSqrt(0.5 + widths);
    var sum = Ripple();
    for (var train = 0u; train < 2u; train++) {
        let wavenumber = hull.bobbing_wavenumbers[train];
        let wave_vector = (from_hull_m - keel_m) * (wavenumber / apart_m);
        let phase = wavenumber * apart_m - hull.bobbing_phases[train];
        sum = ripple_sum(sum, ripple_train(amplitude_m / f32(1u + train), phase, wave_vector, footprint_m));
    }
    return sum;
}

fn piece_at(piece: TrackPiece, place_m: vec2f, footprint_m: f32) -> Ripple {
    let hull = disturbances.hulls[piece.hull];
    let from_hull_m = place_m - hull.place_m;
    var sum = Ripple();
    if piece.bobbing_reach_m > length(from_hull_m) {
        sum = bobbing_rings(hull, from_hull_m, footprint_m);
    }
    var past_m = -1.0;
    for (var node = piece.first_node; node < piece.end_node; node++) {
        let short_m = dot(track_nodes[node].place_m - from_hull_m, track_nodes[node].astern);
        if past_m >= 0.0 && short_m > 0.0 {
            let at = track_place(hull, track_nodes[node - 1u], track_nodes[node], vec2f(past_m, short_m), from_hull_m);
            if at.window > 0.0 {
                sum = ripple_sum(sum, wake_at(hull, at, place_m, footprint_m));
            }
        }
        past_m = -short_m;
    }
    return sum;
}

// Narrows a span of a line to where a value, given at the line's ends, is not negative.
fn span_where(span: vec2f, ends: vec2f) -> vec2f {
    if all(ends < vec2f(0.0)) {
        return vec2f(1.0, 0.0);
    }
    let zero = ends.x / select(ends.x - ends.y, 1.0, ends.x == ends.y);
    return vec2f(select(span.x, max(span.x, zero), ends.x < 0.0), select(span.y, min(span.y, zero), ends.y < 0.0));
}

// The line's ends are the matrix's columns, in metres from the hull.
fn is_leg_near(near: TrackNode, far: TrackNode, line_m: mat2x2f, margin_m: f32) -> bool {
    var span = span_where(vec2f(0.0, 1.0), near.astern * line_m - dot(near.astern, near.place_m) + margin_m);
    span = span_where(span, dot(far.astern, far.place_m) - far.astern * line_m + margin_m);
    if span.x > span.y {
        return false;
    }
    let chord_m = far.place_m - near.place_m;
    // The track, and its edges, bulge past their chords.
    let bulge = 0.25 * length(far.astern - near.astern);
    for (var side = 0u; side < 2u; side++) {
        let way = 2.0 * f32(side) - 1.0;
        let start_m = near.place_m + vec2f(-near.astern.y, near.astern.x) * (way * near.reach_m[side]);
        let edge_m = far.place_m + vec2f(-far.astern.y, far.astern.x) * (way * far.reach_m[side]) - start_m;
        let outward = normalize(vec2f(-edge_m.y, edge_m.x)) * way;
        let bulge_m = bulge * (length(edge_m) + length(chord_m));
        span = span_where(span, dot(outward, start_m) - outward * line_m + margin_m + bulge_m);
    }
    return span.x <= span.y;
}
