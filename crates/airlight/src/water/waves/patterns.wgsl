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

// 0 in the middle of a hole and 1 on the strands between holes, with all values as common as each other.
fn strands(place: vec2f, cells: f32) -> f32 {
    var nearest = vec2f(9.0);
    for (var at = 0u; at < 25u; at++) {
        let cell = floor(place * cells) + vec2f(vec2u(at % 5u, at / 5u)) - 2.0;
        let draw = cell_draw(cell, cells, 1000u + u32(cells));
        let apart = distance(cell + draw.xy, place * cells) * (0.75 + 0.6 * draw.z);
        nearest = vec2f(min(nearest.x, apart), clamp(apart, nearest.x, nearest.y));
    }
    return nearest.x * nearest.x / (nearest.y * nearest.y);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = (vec2f(id.xy) + 0.5) / f32(WAVE_SIDE);
    let broad = blotches(place, 4.0, 0.6);
    let warped = place + 0.05 * blotches(place, 6.0, 0.42).xy;
    let holes = vec3f(strands(warped, 9.0), strands(warped, 22.0), strands(place, 53.0));
    let lace = 0.5 + dot(holes - 0.5, vec3f(0.5, 0.32, 0.12)) + 0.2 * broad.z;
    store_levels(id.xy, 0u, saturate(vec4f(lace, 0.5 + 0.6 * broad.xy, holes.z)));
}
