// Outlines, and density within them. Places are in a volume's cube.

// Where a ray enters (x) and leaves (y) the cube from -1 to 1. It misses if x >= y.
fn cube_interval(origin: vec3f, direction: vec3f) -> vec2f {
    let inverse = 1.0 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
    let enter = -origin * inverse - abs(inverse);
    let leave = -origin * inverse + abs(inverse);
    // Along a face the two terms cancel, so there it is the origin that decides.
    let along = abs(direction) < vec3f(1e-12);
    let first = select(enter, select(vec3f(NEVER), vec3f(-NEVER), abs(origin) < vec3f(1.0)), along);
    let last = select(leave, vec3f(NEVER), along);
    return vec2f(max(first.x, max(first.y, first.z)), min(last.x, min(last.y, last.z)));
}

// The same for the cube or the ball within it.
fn outline_interval(is_round: bool, origin: vec3f, step: vec3f) -> vec2f {
    if !is_round {
        return cube_interval(origin, step);
    }
    let nearest_m = -dot(origin, step) / dot(step, step);
    let nearest = origin + step * nearest_m;
    return nearest_m + vec2f(-1.0, 1.0) * sqrt(max(1.0 - dot(nearest, nearest), 0.0) / dot(step, step));
}

fn eased(share: vec3f) -> vec3f {
    return share * share * (3.0 - 2.0 * share);
}

// From 0 on the outline to 1 on a smaller copy of it.
fn edge_share(edge: vec3f, is_round: bool, place: vec3f) -> f32 {
    if is_round {
        let outer = length(place);
        let inner = length(place / (1.0 - edge));
        return eased(vec3f(saturate(((1.0 - outer) * inner + 1e-12) / max(inner - outer, 1e-12)))).x;
    }
    let shares = eased(saturate((1.0 - abs(place)) / edge));
    return shares.x * shares.y * shares.z;
}

fn falloff_exponent(shaping: Shaping, place: vec3f) -> f32 {
    return min(dot(shaping.falloff, vec4f(place, 1.0)), 0.0);
}

// Of the full extinction, without noise.
fn shaped_share(shaping: Shaping, is_round: bool, place: vec3f) -> f32 {
    let share = exp(falloff_exponent(shaping, place));
    if shaping.edge.x == 0.0 {
        return share;
    }
    return share * edge_share(shaping.edge, is_round, place);
}

// `shaped_share` summed over a span of a ray that lies within the outline. It is exact but for a soft edge, which is
// crossed by three-point Gauss quadrature on the way in and on the way out.
fn shaped_length(shaping: Shaping, is_round: bool, origin: vec3f, step: vec3f, span: vec2f) -> f32 {
    var core = span;
    var sum = 0.0;
    if shaping.edge.x > 0.0 {
        let inner = outline_interval(is_round, origin / (1.0 - shaping.edge), step / (1.0 - shaping.edge));
        core = clamp(select(vec2f(0.5 * (inner.x + inner.y)), inner, inner.x < inner.y), span.xx, span.yy);
        for (var side = 0u; side < 2u; side++) {
            let shell = select(vec2f(span.x, core.x), vec2f(core.y, span.y), side == 1u);
            if shell.x < shell.y {
                let middle = origin + step * (0.5 * (shell.x + shell.y));
                let apart = step * (0.38729833 * (shell.y - shell.x));
                let ends = shaped_share(shaping, is_round, middle - apart) + shaped_share(shaping, is_round, middle + apart);
                sum += (shell.y - shell.x) * (5.0 * ends + 8.0 * shaped_share(shaping, is_round, middle)) / 18.0;
            }
        }
    }
    let ends = vec2f(falloff_exponent(shaping, origin + step * core.x), falloff_exponent(shaping, origin + step * core.y));
    return sum + (core.y - core.x) * exp(max(ends.x, ends.y)) * decay_mean(abs(ends.x - ends.y));
}
