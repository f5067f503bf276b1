// Noise that sticks to objects and keeps its size on the screen (after Bénard, Bousseau and Thollot 2009).
//
// Octaves are fixed in the object. Four about the wanted size are blended, and each fades in and out as the view zooms.

// Three fields from -0.5 to 0.5, by the pcg3d hash of Jarzynski and Olano (2020).
fn airlight_private_coherent_draw(cell: vec3i) -> vec3f {
    var bits = bitcast<vec3u>(cell) * 1664525u + 1013904223u;
    for (var turn = 0; turn < 2; turn++) {
        bits.x += bits.y * bits.z;
        bits.y += bits.z * bits.x;
        bits.z += bits.x * bits.y;
        bits ^= bits >> vec3u(16u);
    }
    return vec3f(bits >> vec3u(8u)) / 16777216.0 - 0.5;
}

// From the four corners of a simplex (Perlin 2001), where a cube would take eight. Its deviation is 1 everywhere.
fn airlight_private_coherent_octave(place: vec3f, octave: i32) -> vec3f {
    // Turned, so that no level or upright face lies along the lattice.
    let turned = mat3x3f(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6) * ldexp(place, vec3i(-octave));
    let skewed = turned + dot(turned, vec3f(1.0 / 3.0)) + vec3f(0.31, 0.57, 0.83) * f32(octave);
    let within = fract(skewed);
    let leads = step(within.yzx, within);
    var sum = vec4f(0.0);
    var corners = array(vec3f(0.0), min(leads, 1.0 - leads.zxy), max(leads, 1.0 - leads.zxy), vec3f(1.0));
    for (var at = 0; at < 4; at++) {
        let apart = within - corners[at] - dot(within - corners[at], vec3f(1.0 / 6.0));
        let nearness = max(0.5 - dot(apart, apart), 0.0);
        let weight = nearness * nearness;
        sum += vec4f(airlight_private_coherent_draw(vec3i(floor(skewed) + corners[at]) + 7919 * octave), weight) * weight;
    }
    return sum.xyz * inverseSqrt(sum.w / 12.0 + 1e-20);
}

fn airlight_coherent_noise(place: vec3f, grain: f32) -> vec3f {
    let level = log2(max(grain, 1e-20)) - 0.5;
    let octave = i32(floor(level));
    // The squares of these sum to 1, so the blend loses no variance.
    let turn = 0.785398 * (fract(level) + 1.0);
    var weights = 0.707107 * cos(vec4f(0.0, 0.785398, 1.570796, 2.356194) - turn);
    var sum = vec3f(0.0);
    for (var at = 0; at < 4; at++) {
        sum += airlight_private_coherent_octave(place, octave + at) * weights.x;
        weights = weights.yzwx;
    }
    return sum;
}
