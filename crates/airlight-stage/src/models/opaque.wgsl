// Fills the G-buffer.

struct Attachments {
    @location(0) first: vec4u,
    @location(1) second: vec4u,
}

fn attachments(in: Varyings, is_front: bool, albedo: vec3f) -> Attachments {
    let bits = pack_matter(matter_at(in, is_front, albedo), max(dot(face.forward, in.offset), 1e-20), in.shift_m);
    return Attachments(bits.first, bits.second);
}

@fragment
fn whole(in: Varyings, @builtin(front_facing) is_front: bool) -> Attachments {
    return attachments(in, is_front, base_color(in.uvs, in.color).rgb);
}

@fragment
fn cut_out(in: Varyings, @builtin(front_facing) is_front: bool) -> Attachments {
    let color = base_color(in.uvs, in.color);
    // Derivatives must be taken before any neighbour is discarded.
    let out = attachments(in, is_front, color.rgb);
    if color.a < material.alpha_cutoff {
        discard;
    }
    return out;
}
