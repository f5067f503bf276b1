// Patterns that tile, from 0 to 1 about a mean of a half: the lace of foam, two kinds of blotch, and bubbles.

fn cell_draw(cell: vec2f, cells: f32, seed: u32) -> vec3f {
    return random3(vec3u(vec2u(cell + 4.0 * cells) % u32(cells), seed));
}

fn blotches(place: vec2f, first_cells: f32, persistence: f32) -> vec3f {
    var sum = vec3f(0.0);
    var weight = 1.0;
    for (var cells = first_cells; cells < 100.0; cells = 2.0 * cells + 1.0) {
        let within_cell = fract(place * cells);
        let blend = smoothstep(vec2f(0.0), vec2f(1.0), within_cell);
        for (var corner = 0u; corner < 4u; corner++) {
            let offset = vec2f(vec2u(corner & 1u, corner >> 1u));
            let share = mix(1.0 - blend, blend, offset);
            let draw = cell_draw(floor(place * cells) + offset, cells, u32(cells));
            // Gradient noise, whose lattice shows less than that of plain values.
            sum += weight * share.x * share.y * (cos(TAU * draw) * (within_cell.x - offset.x) + sin(TAU * draw) * (within_cell.y - offset.y));
        }
        weight *= persistence;
    }
    return sum;
}

// How far a place is from the middle of the nearest hole, in cells.
fn from_hole(place: vec2f, cells: f32) -> f32 {
    var nearest = 2.0;
    for (var at = 0u; at < 9u; at++) {
        let cell = floor(place * cells) + vec2f(vec2u(at % 3u, at / 3u)) - 1.0;
        let draw = cell_draw(cell, cells, 1000u + u32(cells));
        nearest = min(nearest, distance(cell + draw.xy, place * cells) * (0.85 + 0.5 * draw.z));
    }
    return nearest;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = (vec2f(id.xy) + 0.5) / f32(WAVE_SIDE);
    let broad = blotches(place, 4.0, 0.6);
    let warped = place + 0.035 * blotches(place, 7.0, 0.45).xy;
    let holes = vec3f(from_hole(warped, 9.0), from_hole(warped, 23.0), from_hole(place, 61.0));
    let lace = 0.5 + dot(holes - 0.46, vec3f(0.8, 0.5, 0.22)) + 0.2 * broad.z;
    store_levels(id.xy, 0u, saturate(vec4f(lace, 0.5 + 0.6 * broad.xy, holes.z)));
}
