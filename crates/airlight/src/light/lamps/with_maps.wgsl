// The share of a lamp's light that the host's geometry lets through. `without_maps.wgsl` has the same function.
fn lamp_transmittance(index: u32, offset_m: vec3f) -> f32 {
    for (var at = locals.lamps[index].first_map; at < locals.lamps[index].end_map; at++) {
        let map = locals.maps[at];
        let clip = vec4f(offset_m, 1.0) * mat4x4f(map.rows[0], map.rows[1], map.rows[2], map.rows[3]);
        if clip.w <= 0.0 || max(abs(clip.x), abs(clip.y)) > 1.0001 * clip.w {
            continue;
        }
        let texel = (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * map.size - 0.5;
        var casters: vec4f;
        for (var tap = 0u; tap < 4u; tap++) {
            let corner = clamp(floor(texel) + vec2f(vec2u(tap & 1u, tap >> 1u)), vec2f(0.0), map.size - 1.0);
            casters[tap] = textureLoad(lamp_maps, vec2u(map.corner + corner), map.layer, 0).r;
        }
        let lit = vec4f((saturate(clip.z / clip.w - map.away * map.bias) - casters) * map.away <= vec4f(0.0));
        let columns = mix(lit.xy, lit.zw, fract(texel.y));
        return mix(columns.x, columns.y, fract(texel.x));
    }
    return 1.0;
}
