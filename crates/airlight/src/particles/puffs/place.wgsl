// Lights and fogs four points of each puff.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= batch.puff_count {
        return;
    }
    let puff = puffs[id.x];
    let up = vec4f(puff.up, puff.half_height_m);
    let ahead = normalize(to_ball(sight_toward(puff.center_m).direction, puff.radius_m, up));
    let level = cross(ahead, puff.up);
    let side = select(basis_around(ahead)[0], normalize(level), dot(level, level) > 1e-8);
    var toward = vec4f(0.0, 0.0, 0.0, 1e-30);
    for (var corner = 0u; corner < 4u; corner++) {
        let place = LIT_SPAN * (2.0 * vec2f(vec2u(corner & 1u, corner >> 1u)) - 1.0);
        let offset_m = puff.center_m + from_ball(side * place.x + cross(side, ahead) * place.y, puff.radius_m, up);
        let lit = light_on_particle(offset_m, Matter(puff.g, puff.bulk, 0.5 * vec2f(puff.radius_m, puff.half_height_m)));
        let transport = transport_to(offset_m, false);
        let seen = airlight_apply(transport, puff.albedo * lit.radiance + puff.emission);
        let own = luminance(puff.albedo * lit.radiance * airlight_transmittance(transport));
        quads[puff.slot].light[corner] = made_finite(vec4f(seen, saturate(own / max(luminance(seen), 1e-30))));
        toward += lit.toward;
    }
    quads[puff.slot].outline = puff.bounds;
    quads[puff.slot].form = vec4f(PUFF, puff.opacity, puff.thickness_m, puff.softness);
    quads[puff.slot].center = vec4f(puff.center_m, puff.radius_m);
    quads[puff.slot].up = up;
    quads[puff.slot].noise = vec4f(puff.noise_place, puff.noise);
    quads[puff.slot].toward = made_finite(vec4f(toward.xyz / toward.w, puff.bulk));
    quads[puff.slot].side = vec4f(side, puff.detail);
}
