// Where things are in the ring. Places count texels from the window's corner.

struct Panel {
    // Which panel of which ring the slot holds.
    name: vec2u,
    edition: u32,
    // The readings of `ring.travel` and `ring.change` when it was last painted.
    travel: u32,
    change: u32,
    paintings: u32,
    // How many paintings it is in effect the mean of, the last included.
    weight: f32,
    // 1 if no layer lay that way.
    blank: u32,
}

// The panels to paint this frame: x in the low half of each word, and y in the high.
struct Chosen {
    count: atomic<u32>,
    panels: array<u32>,
}

fn ring_direction(place: vec2f) -> vec3f {
    let angles = ring.corner + place * ring.texel_angle;
    return normalize((ring.ahead * cos(angles.x) + ring.aside * sin(angles.x)) * cos(angles.y) + ring.pole * sin(angles.y));
}

fn ring_place(direction: vec3f) -> vec2f {
    let along = direction * mat3x3f(ring.ahead, ring.aside, ring.pole);
    return (vec2f(atan2(along.y, along.x + 1e-20), atan2(along.z, length(along.xy) + 1e-20)) - ring.corner) / ring.texel_angle;
}

// `panel` is at most twice the window's size.
fn slot_of(panel: vec2u) -> u32 {
    var slot = panel + ring.first_slot;
    slot = min(slot, slot - ring.panels);
    slot = min(slot, slot - ring.panels);
    return slot.y * ring.panels.x + slot.x;
}

fn texel_index(texel: vec2u) -> u32 {
    return (slot_of(texel / PANEL) * PANEL + texel.y % PANEL) * PANEL + texel.x % PANEL;
}

// A texel keeps the exposure that it was painted with.
fn packed_texel(found: Detail) -> vec4u {
    let light = clamp(made_finite(vec4f(found.light, found.transmittance)), vec4f(0.0), vec4f(HALF_MAX));
    let moments_km = clamp(made_finite(vec4f(found.moments_km, 0.0, 0.0)).xy, vec2f(0.0), vec2f(HALF_MAX));
    return vec4u(pack2x16float(light.xy), pack2x16float(light.zw), pack2x16float(moments_km), bitcast<u32>(frame.eye.pre_exposure));
}

fn unpacked_texel(texel: vec4u) -> Detail {
    let light = vec4f(unpack2x16float(texel.x), unpack2x16float(texel.y));
    let exposure = frame.eye.pre_exposure / max(bitcast<f32>(texel.w), 1e-30);
    return Detail(light.rgb * min(exposure, 1e30), light.a, unpack2x16float(texel.z), 0.0);
}

fn mixed_detail(a: Detail, b: Detail, share: f32) -> Detail {
    let light = vec4f(a.light, a.transmittance);
    let mixed = light + (vec4f(b.light, b.transmittance) - light) * share;
    return Detail(mixed.rgb, mixed.a, mix(a.moments_km, b.moments_km, share), 0.0);
}
