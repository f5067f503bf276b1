// Reads the host's depth.

const STANDARD = 0u;
const REVERSED = 1u;
const LINEAR = 2u;
const RADIAL = 3u;
const PACKED = 4u;
const LOGARITHMIC = 5u;

struct Surface {
    // Along the sight.
    distance_m: f32,
    raw_depth: f32,
    background: bool,
}

fn surface_at(sight: Sight, pixel: vec2u, index: u32) -> Surface {
    let texel = load_depth(inputs.depth_origin + pixel, index);
    let kind = inputs.depth_kind;
    var raw = texel.r;
    if !is_finite(raw) {
        return Surface(0.0, 0.0, true);
    }
    if kind <= REVERSED {
        let offset = raw - dot(frame.eye.depth_plane, vec3f(sight.clip, 1.0));
        let planar_m = select(frame.eye.depth_slope / offset, offset / frame.eye.depth_slope, sight.parallel);
        let beyond = !sight.parallel && !(planar_m > 0.0 && planar_m < 1e12);
        return Surface(planar_m * sight.stretch, raw, beyond || select((raw >= 1.0), (raw <= 0.0), kind == REVERSED));
    }
    var depth = raw;
    var background = raw == 0.0 || raw == HALF_MAX || raw >= 1e10 || (raw < 0.0 && !sight.parallel);
    if kind == PACKED {
        let fixed = pack4x8unorm(texel.wzyx);
        raw = f32(fixed) / 4294967296.0;
        depth = raw * inputs.depth_range;
        background = fixed == 0u || fixed == 0xffffffffu;
    } else if kind == LOGARITHMIC {
        depth = exp2(saturate(raw) * inputs.depth_range) - 1.0;
        background = raw >= 1.0;
    }
    let distance_m = depth * frame.eye.metres_per_unit * select(sight.stretch, 1.0, kind == RADIAL);
    return Surface(min(distance_m, 1e12), raw, background);
}
