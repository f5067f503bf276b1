// Conifers, each one upright triangle that faces the camera and is cut into tiers.
//
// The tag holds four bytes: the place across the crown, the share of the tree's height, a value for the tree, and
// its height in units of TALLEST_TREE_M / 255, which is never 0.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) depth_m: f32,
    // From -1 to 1 across the foot, and from 0 to 1 upward.
    @location(1) place: vec2f,
    @location(2) @interpolate(flat) variety_and_height: vec2f,
}

// Four values from 0 to 1, by the pcg2d hash of Jarzynski and Olano (2020).
fn random(cell: vec2i) -> vec4f {
    var bits = vec2u(cell) * 1664525u + 1013904223u;
    for (var round = 0; round < 2; round++) {
        bits.x += bits.y * 1664525u;
        bits.y += bits.x * 1664525u;
        bits ^= bits >> vec2u(16u);
    }
    return vec4f(unpack2x16unorm(bits.x), unpack2x16unorm(bits.y));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) square: vec3i) -> Varyings {
    let tree = i32(index / 3u);
    let cell = vec2i(tree % land.trees_per_patch.x, tree / land.trees_per_patch.x);
    let luck = random(square.xy * 16 + cell);
    let within = (vec2f(cell) + luck.xy) / vec2f(land.trees_per_patch) * f32(PATCH_QUADS << u32(square.z));
    let sample = square.xy + vec2i(within);
    let level_offset_m = level_offset(square.xy) + within * land.spacing_m;

    let growth = textureSampleLevel(growth_map, repeating, map_uv(sample_position(level_offset_m), 0.0), 0.0);
    let on_land = has(REPEATS) || all(sample < land.size - 1);
    let presence = tree_presence(level_offset_m);
    let ground_m = drawn_height(sample, fract(within));
    let forest = growth.x * inland(above_sea_m(level_offset_m, ground_m));
    if !on_land || luck.z >= stocking(forest) * min(4.0 * presence, 1.0) {
        return Varyings(vec4f(0.0, 0.0, -1.0, 1.0), 0.0, vec2f(0.0), vec2f(0.0));
    }

    let tall_m = TALLEST_TREE_M * mix(0.42, 1.0, luck.w * luck.w) * mix(0.5, 1.0, forest);
    let foot = offset_of(level_offset_m, ground_m - 1.5 - 0.7 * tall_m * (1.0 - presence));
    let toward = select(face.forward.xz, level_offset_m, land.pixel_radians > 0.0) + vec2f(1e-6, 0.0);
    let sideways = normalize(vec3f(-toward.y, 0.0, toward.x));
    let corner = index % 3u;
    let place = select(vec2f(2.0 * f32(corner) - 1.0, 0.0), vec2f(0.0, 1.0), corner == 2u);
    let offset = foot + sideways * place.x * (2.2 + 0.17 * tall_m) + vec3f(0.0, place.y * tall_m, 0.0);
    let traits = vec2f(fract(61.0 * luck.z), tall_m / TALLEST_TREE_M);
    return Varyings(face.clip_from_offset * vec4f(offset, 1.0), dot(face.forward, offset), place, traits);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec2u {
    let variety = in.variety_and_height.x;
    let across = in.place.x / max(1.0 - in.place.y, 1e-3);
    // Boughs droop, and those to the left and right are out of step.
    let tier = fract((in.place.y + 0.12 * abs(in.place.x)) * (9.0 + 4.0 * variety) + variety * sign(across) * 3.0);
    let reach = (1.0 - 0.45 * tier) * saturate(0.12 + 9.0 * in.place.y);
    if abs(across) > reach {
        discard;
    }
    let tag = pack4x8unorm(vec4f(0.5 + 0.5 * across / reach, in.place.y, in.variety_and_height));
    return vec2u(bitcast<u32>(in.depth_m), tag);
}
