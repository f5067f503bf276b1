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

// The optical depths before a distance and before the ray's end, of the one uniform slab that has the ray's opacity,
// mean and deviation. They go on past what the slab holds, which is in z.
fn slab_depths(found: Detail, distance_m: f32) -> vec3f {
    let place_m = detail_distance_m(found);
    // Thinner and thicker slabs stop light at the same places as these, and would lose precision.
    let through = clamp(found.transmittance, 1e-4, 0.75);
    let depth = -log(through);
    let odds = through / (1.0 - through);
    let free_path_m = max(place_m.y, 0.001 * abs(place_m.x) + 1e-3) * inverseSqrt(1.0 - depth * depth * odds * (1.0 + odds));
    return vec3f((vec2f(distance_m, detail_limit_m(found)) - place_m.x) / free_path_m + 1.0 - depth * odds, depth);
}

fn detail_limit_m(found: Detail) -> f32 {
    return 1.0 / max(found.per_limit_km * KILOMETRES_PER_METRE, 1e-12);
}

// The share of a ray's opacity that lies before a distance. Rays are marched to the furthest surface near them, and
// nearer surfaces take their part from this, so a thin pole against a cloud leaves no halo on either.
fn share_before(found: Detail, distance_m: f32) -> f32 {
    return thinned_share_before(found, distance_m, 1.0);
}

// The same for a medium that is `thinning` times as dense.
fn thinned_share_before(found: Detail, distance_m: f32, thinning: f32) -> f32 {
    let depths = slab_depths(found, distance_m);
    let stopped = 1.0 - exp(-thinning * clamp(depths.xy, vec2f(0.0), depths.zz));
    return select(saturate(stopped.x / max(stopped.y, 1e-4)), 1.0, distance_m >= detail_limit_m(found));
}

// Lays the detailed media over the smooth ones.
fn behind_detail(air: Transport, found: Detail, share: f32) -> Transport {
    let through = mix(1.0, found.transmittance, share);
    return Transport(air.light * through + found.light * share, air.transmittance * through);
}
