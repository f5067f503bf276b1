// Spreads each quad over two triangles, and hands all of it to their fragments.

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) outline: vec4f,
    @location(1) @interpolate(flat) form: vec4f,
    @location(2) @interpolate(flat) center: vec4f,
    @location(3) @interpolate(flat) up: vec4f,
    @location(4) @interpolate(flat) noise: vec4f,
    @location(5) @interpolate(flat) toward: vec4f,
    @location(6) @interpolate(flat) side: vec4f,
    @location(7) @interpolate(flat) light: vec4f,
    @location(8) @interpolate(flat) light_right: vec4f,
    @location(9) @interpolate(flat) light_above: vec4f,
    @location(10) @interpolate(flat) light_above_right: vec4f,
}

// The unit vector along a streak, and its length in pixels. One that is a point gets a little.
fn streak_axis(ends_px: vec4f) -> vec3f {
    let span = ends_px.zw - ends_px.xy;
    let length_px = length(span);
    return select(vec3f(1.0, 0.0, 0.05), vec3f(span / max(length_px, 0.05), length_px), length_px > 0.05);
}

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Fragment {
    var out = Fragment();
    out.position = vec4f(2.0, 2.0, 0.0, 1.0);
    if quads[index / 6u].form.x == HIDDEN {
        return out;
    }
    let quad = quads[index / 6u];
    // The corners go 0, 1, 2 and 2, 1, 3.
    let place = vec2f((vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u));
    var clip = mix(quad.outline.xy, quad.outline.zw, place);
    if quad.form.x == STREAK {
        let along = streak_axis(quad.outline).xy;
        let margin = (2.0 * place - 1.0) * STREAK_REACH * quad.form.y;
        let pixel = mix(quad.outline.xy, quad.outline.zw, place.x) + along * margin.x + vec2f(-along.y, along.x) * margin.y;
        clip = pixel / frame.eye.size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    }
    return Fragment(
        vec4f(clip, 0.0, 1.0), quad.outline, quad.form, quad.center, quad.up, quad.noise, quad.toward, quad.side,
        quad.light[0], quad.light[1], quad.light[2], quad.light[3],
    );
}
