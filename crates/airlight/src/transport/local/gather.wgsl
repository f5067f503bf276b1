// The volumes in one slice of a ray.

// Rays that pass near a volume count it as this thin, so that the pixels between them know its light.
const RIM_DEPTH = 1e-5;

// Sums over the volumes, each weighted by its optical depth.
struct Gathered {
    mixture: Mixture,
    emission: vec3f,
    span_m: vec2f,
    cached: f32,
    cluster: u32,
    // Of the part that pixels work out: without noise and with it.
    sharp: vec2f,
    // The volumes' extinction, each times its own mean chord.
    thickness: f32,
}

fn rim_span(index: u32, crossing: Crossing, span: vec2f) -> vec2f {
    let volume = &locals.volumes[index];
    let margin_m = 1.5 * (frame.local.cell.x + frame.local.cell.y * span.y);
    let shrink = 1.0 / (1.0 + margin_m * vec3f(length((*volume).cube_x.xyz), length((*volume).cube_y.xyz), length((*volume).cube_z.xyz)));
    return clamp(outline_interval((*volume).round != 0u, crossing.origin * shrink, crossing.step * shrink), span.xx, span.yy);
}

fn gather_volumes(bins: vec2u, sight: Sight, span: vec2f) -> Gathered {
    var sum = Gathered();
    for (var index = next_in(bins, 0u); index != NO_ITEM; index = next_in(bins, index + 1u)) {
        let volume = &locals.volumes[index];
        let crossing = crossing_of(index, sight.origin, sight.direction, span);
        let sharp = (*volume).sharp;
        var inside = crossing.span;
        // Without noise and with it.
        var depth = vec2f(0.0);
        if inside.x < inside.y {
            let shaping = (*volume).shaping;
            let length_m = inside.y - inside.x;
            let gauss_m = inside.x + length_m * GAUSS;
            let shares = 1e-12 + gauss_shares(index, crossing);
            let wisps = vec2f(
                wisps_share(shaping, sight.origin + sight.direction * gauss_m.x, 0.5 * length_m),
                wisps_share(shaping, sight.origin + sight.direction * gauss_m.y, 0.5 * length_m),
            );
            depth.x = (*volume).extinction * length_m * 0.5 * (shares.x + shares.y);
            if sharp > 0.0 {
                depth.x = kept_depth(index, crossing, sight.origin, sight.direction, EVERY_EXCLUSION * EXCLUDING);
            }
            depth.y = depth.x * select(dot(shares, wisps) / (shares.x + shares.y), 1.0, shaping.noise == 0.0);
        } else if sharp > 0.0 {
            inside = rim_span(index, crossing, span);
        }
        if inside.x >= inside.y {
            continue;
        }
        depth = max(depth, vec2f(RIM_DEPTH * sharp));
        sum.mixture = mixed_in(sum.mixture, (*volume).optics, depth.y);
        sum.emission += depth.y * (*volume).shaping.emission;
        sum.span_m += depth.y * inside;
        sum.thickness += depth.x / (inside.y - inside.x) * (*volume).chord_m;
        sum.cached += depth.y * (*volume).cached;
        sum.cluster = select(sum.cluster, (*volume).cluster, (*volume).cached > 0.0);
        sum.sharp += depth * sharp;
    }
    return sum;
}
