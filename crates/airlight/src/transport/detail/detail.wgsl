// What the detailed media do to one ray, in a form that can be filtered across pixels and frames.

// Half floats span 6 cm to 65,000 km in this unit.
const KILOMETRES_PER_METRE = 1e-3;

struct Detail {
    // Pre-exposed, with the air and fog in front of it.
    light: vec3f,
    transmittance: f32,
    // The mean and standard deviation of the distance at which light is stopped, each times the opacity.
    moments_km: vec2f,
}

fn detail_from(light: vec4f, moments: vec4f) -> Detail {
    return Detail(light.rgb, light.a, moments.xy);
}

fn detail_distance_m(found: Detail) -> vec2f {
    return found.moments_km / (max(1.0 - found.transmittance, 1e-4) * KILOMETRES_PER_METRE);
}

// The share of a ray's opacity that lies before a distance. Rays are marched to the furthest surface near them, and
// nearer surfaces take their part from this, so a thin pole against a cloud leaves no halo on either.
fn share_before(found: Detail, distance_m: f32) -> f32 {
    let place_m = detail_distance_m(found);
    let spread_m = max(place_m.y, 0.002 * abs(place_m.x) + 1e-3);
    let deviations = (distance_m - place_m.x) / spread_m;
    // A thin medium stops light evenly along its length, and a thick one exponentially from its face.
    let even = saturate(0.5 + deviations / sqrt(12.0));
    let exponential = 1.0 - exp(-max(deviations + 1.0, 0.0));
    let opacity = 1.0 - found.transmittance;
    return mix(even, exponential, opacity * opacity * opacity * opacity);
}

// Lays the detailed media over the smooth ones.
fn behind_detail(air: Transport, found: Detail, share: f32) -> Transport {
    let through = mix(1.0, found.transmittance, share);
    return Transport(air.light * through + found.light * share, air.transmittance * through);
}
