// Solid noise, which needs no texture and no UVs. An octave of n has 3 times 2^n cells in a metre.

// Three times a rotation. It hides the lattice on level and upright faces, and its whole numbers keep the period.
const GRAIN_SKEW = mat3x3f(2.0, 1.0, 2.0, -2.0, 2.0, 1.0, -1.0, -2.0, 2.0);

struct Grain {
    // From -1 to 1, and its gradient for each cell. Both fade where a pixel is too large to show them.
    value: f32,
    slope: vec3f,
    shown: f32,
}

fn grain_cell(place: vec3f, octave: i32) -> vec3u {
    return bitcast<vec3u>(vec3i(floor(place))) & vec3u(u32(ldexp(f32(GRAIN_PERIOD_M), octave)) - 1u);
}

fn corner_values(seeds: vec4u) -> vec4f {
    let stirred = (seeds ^ (seeds >> vec4u(15u))) * 0x2c1b3c6du;
    return vec4f(((stirred ^ (stirred >> vec4u(12u))) * 0x297a2d39u) >> vec4u(8u)) / 8388608.0 - 1.0;
}

fn grain_at(lodging: Lodging, octave: i32) -> Grain {
    let scale = ldexp(1.0, octave);
    let shown = saturate(1.4 - 4.0 * scale * lodging.pixel_m);
    if shown == 0.0 {
        return Grain();
    }
    let place = GRAIN_SKEW * lodging.place_m * scale;
    let primes = vec3u(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    let low = grain_cell(place, octave) * primes;
    let high = grain_cell(floor(place) + 1.0, octave) * primes;
    let square = vec4u(low.x, high.x, low.x, high.x) + vec4u(low.yy, high.yy) + bitcast<u32>(octave) * 0x9e3779b9u;
    let near = corner_values(square + low.z);
    let along = corner_values(square + high.z) - near;
    let within = fract(place);
    let blend = within * within * (3.0 - 2.0 * within);
    let face = near + along * blend.z;
    let rows = mix(face.xz, face.yw, blend.x);
    let rises = mix(along.xz, along.yw, blend.x);
    let slope = vec3f(mix(face.y - face.x, face.w - face.z, blend.y), rows.y - rows.x, mix(rises.x, rises.y, blend.y)) * 2.0 * within * (1.0 - within);
    return Grain(mix(rows.x, rows.y, blend.y) * shown, lodging.from_place * (slope * GRAIN_SKEW) * shown, shown);
}

// The octaves that all parts of the layer share: about 1.3 m, 17 cm, 2 cm and 5 mm.
struct Grains {
    drifts: Grain,
    lumps: Grain,
    crumbs: Grain,
    powder: Grain,
}

fn grains_at(lodging: Lodging) -> Grains {
    return Grains(grain_at(lodging, -2), grain_at(lodging, 1), grain_at(lodging, 4), grain_at(lodging, 6));
}
