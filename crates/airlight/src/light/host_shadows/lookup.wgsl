// Reads the host's shadow maps.

// The share of a map's half width over which it gives way to the next.
const MAP_BORDER = 0.06;

// The share of direct light that the host's geometry lets through. One texel of each map is read, so `dither`, from
// -0.5 to 0.5, should change from call to call: the mean is then filtered.
fn host_transmittance(offset_m: vec3f, distance_m: f32, dither: vec2f) -> f32 {
    var left = smoothstep(0.0, 0.2, 1.0 - distance_m / maps.distance_m);
    var shadow = 0.0;
    for (var index = 0u; index < maps.count && left > 0.0; index++) {
        let map = maps.list[index];
        let clip = vec4f(offset_m, 1.0) * mat4x4f(map.rows[0], map.rows[1], map.rows[2], map.rows[3]);
        let place = clip.xyz / max(clip.w, 1e-20);
        let inside = saturate((1.0 - max(abs(place.x), abs(place.y))) / MAP_BORDER);
        // A later map may hold casters that lie beyond this one's depths.
        let deep_enough = abs(place.z - 0.5) <= 0.5 || index + 1u == maps.count;
        if inside > 0.0 && deep_enough {
            let texel = clamp((place.xy * vec2f(0.5, -0.5) + 0.5) * map.size + dither, vec2f(0.0), map.size - 1.0);
            let caster = textureLoad(shadow_maps, vec2u(map.corner + texel), map.layer, 0).r;
            shadow += left * inside * f32((saturate(place.z - map.away * map.bias) - caster) * map.away > 0.0);
            left *= 1.0 - inside;
        }
    }
    return 1.0 - shadow;
}
