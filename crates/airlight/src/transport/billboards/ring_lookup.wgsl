// Reads the ring. Panels share one grid of texels, so filtering runs across their edges and leaves no seam.

fn impostor_toward(direction: vec3f) -> Detail {
    let size = ring.panels * PANEL;
    let place = ring_place(direction) - 0.5;
    // A whole ring wraps, and no other window is read near its sides.
    let x = u32(max(floor(place.x) + f32(size.x), 0.0));
    let y = u32(clamp(place.y, 0.0, f32(size.y - 2u)));
    let left = min(x, x - size.x);
    var rows: array<Detail, 2>;
    for (var row = 0u; row < 2u; row++) {
        let first = unpacked_texel(impostors[texel_index(vec2u(left, y + row))]);
        rows[row] = mixed_detail(first, unpacked_texel(impostors[texel_index(vec2u(left + 1u, y + row))]), fract(place.x));
    }
    return mixed_detail(rows[0], rows[1], saturate(place.y - f32(y)));
}
