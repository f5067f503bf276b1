// What the detailed media do to one ray, in a form that can be filtered across pixels and frames.

// Half floats span 6 cm to 65,000 km in this unit.
const KILOMETRES_PER_METRE = 1e-3;

struct Detail {
    // Pre-exposed, with the air and fog in front of it.
    light: vec3f,
    transmittance: f32,
    // The mean and standard deviation of the distance at which light is stopped, each times the opacity.
    moments_km: vec2f,
    // One over the distance at which the host's geometry ended the ray, or 0.
    per_limit_km: f32,
}

const NO_DETAIL = Detail(vec3f(0.0), 1.0, vec2f(0.0), 0.0);

fn detail_from(light: vec4f, moments: vec4f) -> Detail {
    return Detail(light.rgb, light.a, moments.xy, moments.z);
}

// The second of the two texels that `detail_from` reads.
fn depth_texel(found: Detail) -> vec4f {
    return min(vec4f(found.moments_km, found.per_limit_km, 0.0), vec4f(HALF_MAX));
}

fn detail_distance_m(found: Detail) -> vec2f {
    return found.moments_km / (max(1.0 - found.transmittance, 1e-4) * KILOMETRES_PER_METRE);
}

// The share of a ray's opacity that lies before a distance. Rays are marched to the furthest surface near them, and
// nearer surfaces take their part from this, so a thin pole against a cloud leaves no halo on either.
//
// The medium is taken as the one uniform slab that has the ray's opacity, mean and deviation.
fn share_before(found: Detail, distance_m: f32) -> f32 {
    let place_m = detail_distance_m(found);
    // Thinner and thicker slabs stop light at the same places as these, and would lose precision.
    let through = clamp(found.transmittance, 1e-4, 0.75);
    let depth = -log(through);
    let odds = through / (1.0 - through);
    let free_path_m = max(place_m.y, 0.001 * abs(place_m.x) + 1e-3) * inverseSqrt(1.0 - depth * depth * odds * (1.0 + odds));
    let limit_m = 1.0 / max(found.per_limit_km * KILOMETRES_PER_METRE, 1e-12);
    let depths = (vec2f(distance_m, limit_m) - place_m.x) / free_path_m + 1.0 - depth * odds;
    let stopped = 1.0 - exp(-clamp(depths, vec2f(0.0), vec2f(depth)));
    return select(saturate(stopped.x / max(stopped.y, 1e-4)), 1.0, distance_m >= limit_m);
}

// Lays the detailed media over the smooth ones.
fn behind_detail(air: Transport, found: Detail, share: f32) -> Transport {
    let through = mix(1.0, found.transmittance, share);
    return Transport(air.light * through + found.light * share, air.transmittance * through);
}
