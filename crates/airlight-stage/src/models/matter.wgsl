// What a model's surface is like at one point, and how the G-buffer holds that.

struct Matter {
    albedo: vec3f,
    metallic: f32,
    normal: vec3f,
    roughness: f32,
    // Without bumps. For a leaf it is that of its own face.
    geometric_normal: vec3f,
    occlusion: f32,
    // Pre-exposed radiance.
    emitted: vec3f,
    translucency: f32,
    is_unlit: bool,
    // From 0 in its joints to 1 on its tops.
    height: f32,
}

struct Packed {
    // The bits of the depth in metres, colour and metal, the normal, and the other shares.
    first: vec4u,
    // The root of what is emitted and the shift since the last frame, as six half floats, and the geometric normal.
    second: vec4u,
}

// The side that the sky is looked for on. A leaf's own could lead into the wall that it grows against.
fn open_side(matter: Matter) -> vec3f {
    return select(matter.geometric_normal, vec3f(0.0, 1.0, 0.0), matter.translucency > 0.0);
}

fn fold(pair: vec2f) -> vec2f {
    return (1.0 - abs(pair.yx)) * select(vec2f(-1.0), vec2f(1.0), pair >= vec2f(0.0));
}

// By the octahedral map.
fn pack_direction(direction: vec3f) -> u32 {
    let pair = direction.xz / dot(abs(direction), vec3f(1.0));
    return pack2x16snorm(select(pair, fold(pair), direction.y < 0.0));
}

fn unpack_direction(bits: u32) -> vec3f {
    let pair = unpack2x16snorm(bits);
    let rise = 1.0 - abs(pair.x) - abs(pair.y);
    return normalize(vec3f(select(pair, fold(pair), rise < 0.0), rise).xzy);
}

fn pack_matter(matter: Matter, depth_m: f32, shift_m: vec3f) -> Packed {
    let color = pack4x8unorm(vec4f(sqrt(matter.albedo), matter.metallic));
    let shares = pack4x8unorm(vec4f(matter.roughness, matter.occlusion, matter.translucency, 0.0)) | (u32(round(126.0 * matter.height)) << 24u) | (u32(matter.is_unlit) << 31u);
    let glow = min(sqrt(matter.emitted), vec3f(65504.0));
    let shift = clamp(shift_m, vec3f(-65504.0), vec3f(65504.0));
    let halves = vec3u(pack2x16float(glow.rg), pack2x16float(vec2f(glow.b, shift.x)), pack2x16float(shift.yz));
    let first = vec4u(bitcast<u32>(depth_m), color, pack_direction(matter.normal), shares);
    return Packed(first, vec4u(halves, pack_direction(matter.geometric_normal)));
}

fn unpack_matter(bits: Packed) -> Matter {
    let color = unpack4x8unorm(bits.first.y);
    let shares = unpack4x8unorm(bits.first.w);
    let glow = vec3f(unpack2x16float(bits.second.x), unpack2x16float(bits.second.y).x);
    let normal = unpack_direction(bits.first.z);
    let geometric_normal = unpack_direction(bits.second.w);
    return Matter(color.rgb * color.rgb, color.a, normal, shares.x, geometric_normal, shares.y, glow * glow, shares.z, shares.w > 0.5, f32((bits.first.w >> 24u) & 127u) / 126.0);
}

fn unpack_shift_m(second: vec4u) -> vec3f {
    return vec3f(unpack2x16float(second.y).y, unpack2x16float(second.z));
}

// Where a point was while its model was at rest, which is what patterns stick to.
struct Anchor {
    is_model: bool,
    rest_m: vec3f,
    from_rest: mat3x3f,
    // How far the model holds its snow as it turns.
    hold: f32,
}

fn pack_anchor(anchor: Anchor) -> Packed {
    let turn = vec2u(pack_direction(anchor.from_rest[0]), pack_direction(anchor.from_rest[1]));
    return Packed(bitcast<vec4u>(vec4f(anchor.rest_m, anchor.hold)), vec4u(turn, 1u, 0u));
}

fn unpack_anchor(bits: Packed) -> Anchor {
    let x = unpack_direction(bits.second.x);
    let y = unpack_direction(bits.second.y);
    return Anchor(bits.second.z != 0u, bitcast<vec3f>(bits.first.xyz), mat3x3f(x, y, cross(x, y)), bitcast<f32>(bits.first.w));
}
