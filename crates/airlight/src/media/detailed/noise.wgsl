// Tiling noise. Every field is scaled to a mean of 0 and a standard deviation of 1, so that coverage and erosion
// mean the same whichever is used.

fn lattice_random(cell: vec3f, cells: f32, salt: u32) -> vec3f {
    return random3(vec3u(cell + cells) % u32(cells) + salt);
}

// The squared distance to the nearest of one point in each cell, negated: round bumps with sharp creases (Worley 1996).
fn worley(tile: vec3f, cells: f32) -> f32 {
    let place = tile * cells;
    var nearest = 4.0;
    for (var index = 0; index < 27; index++) {
        let cell = floor(place) + vec3f(vec3i(index % 3, index / 3 % 3, index / 9) - 1);
        let apart = cell + lattice_random(cell, cells, u32(cells) * 64u) - place;
        nearest = min(nearest, dot(apart, apart));
    }
    return (0.3 - nearest) / 0.19;
}

fn perlin(tile: vec3f, cells: f32) -> f32 {
    let place = tile * cells;
    let within = fract(place);
    let blend = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    var sum = 0.0;
    for (var index = 0u; index < 8u; index++) {
        let corner = vec3f(vec3u(index, index >> 1u, index >> 2u) & vec3u(1u));
        let weight = mix(1.0 - blend, blend, corner);
        let gradient = 2.0 * lattice_random(floor(place) + corner, cells, 4096u + u32(cells) * 64u) - 1.0;
        sum += dot(gradient, within - corner) * weight.x * weight.y * weight.z;
    }
    return sum / 0.19;
}

fn noise_texel(texel: vec3u) -> vec4f {
    let tile = (vec3f(texel) + 0.5) / f32(NOISE_SIZE);
    var bumps: vec4f;
    var waves: vec4f;
    for (var octave = 0u; octave < 4u; octave++) {
        let cells = f32(4u << octave);
        bumps[octave] = worley(tile, cells);
        waves[octave] = perlin(tile + 0.37 * f32(octave) / cells, cells);
    }
    let fields = vec4f(
        dot(vec4f(bumps.xyz, waves.x), normalize(vec4f(0.65, 0.5, 0.22, 0.5))),
        dot(bumps, normalize(vec4f(1.0, 0.55, 0.28, 0.1))),
        dot(bumps.yzw, normalize(vec3f(1.0, 0.55, 0.28))),
        dot(waves, normalize(vec4f(1.0, 0.65, 0.4, 0.22))),
    );
    return saturate(0.5 + fields / 6.0);
}
