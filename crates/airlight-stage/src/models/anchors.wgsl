// Writes the anchors of the models that the G-buffer shows. The last posture is here the one at rest, and the red of its
// tint is the model's hold.

struct Anchored {
    @builtin(position) @invariant clip: vec4f,
    @location(0) rest_m: vec3f,
    @location(1) @interpolate(flat) x_and_hold: vec4f,
    @location(2) @interpolate(flat) y: vec3f,
}

@vertex
fn anchored(in: Vertex) -> Anchored {
    let rest = last_instances[in.instance];
    let axes = axes_of(rest);
    // The inverse but for its size.
    let undone = transpose(mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]))) * sign(determinant(axes));
    let turn = axes_of(instances[in.instance]) * undone;
    let rest_m = vec3f(rest.axes[0].w, rest.axes[1].w, rest.axes[2].w) + axes * in.last_position;
    let clip = face.clip_from_offset * vec4f(placed(instances[in.instance], in.position), 1.0);
    return Anchored(clip, rest_m, vec4f(unit_or(turn[0], vec3f(1.0, 0.0, 0.0)), f32(rest.tint & 1023u) / 256.0), unit_or(turn[1], vec3f(0.0, 1.0, 0.0)));
}

struct Attachments {
    @location(0) first: vec4u,
    @location(1) second: vec4u,
}

@fragment
fn whole(in: Anchored) -> Attachments {
    let bits = pack_anchor(Anchor(true, in.rest_m, mat3x3f(in.x_and_hold.xyz, in.y, vec3f(0.0)), in.x_and_hold.w));
    return Attachments(bits.first, bits.second);
}
