// Samples an atlas of per-face textures. `atlas.rs` describes the table in its first rows.

fn airlight_private_face_record(atlas: texture_2d<f32>, index: u32) -> vec4u {
    let width = textureDimensions(atlas).x;
    return vec4u(textureLoad(atlas, vec2u(index % width, index / width), 0));
}

fn airlight_private_face_size(face: vec4u) -> vec2u {
    return vec2u(1u) << vec2u(face.z % 16u, face.z / 16u);
}

// Each tile has a border from its neighbours, so the sampler filters across edges.
fn airlight_private_face_tile(atlas: texture_2d<f32>, linear: sampler, face: vec4u, uv: vec2f, level: u32) -> vec4f {
    let tile = airlight_private_face_record(atlas, 2048u * face.x + face.y + level);
    let size = vec2f(max(airlight_private_face_size(face) >> vec2u(level), vec2u(1u)));
    return textureSampleLevel(atlas, linear, (vec2f(2048u * tile.xz + tile.yw) + saturate(uv) * size) / vec2f(textureDimensions(atlas)), 0.0);
}

fn airlight_face_sample_level(atlas: texture_2d<f32>, linear: sampler, quad: u32, uv: vec2f, level: f32) -> vec4f {
    let face = airlight_private_face_record(atlas, quad);
    let kept = clamp(level, 0.0, f32(face.w));
    let finer = airlight_private_face_tile(atlas, linear, face, uv, u32(kept));
    return mix(finer, airlight_private_face_tile(atlas, linear, face, uv, min(u32(kept) + 1u, face.w)), fract(kept));
}

// A slanted pixel takes up to four samples along its length.
fn airlight_face_sample(atlas: texture_2d<f32>, linear: sampler, quad: u32, uv: vec2f, uv_dx: vec2f, uv_dy: vec2f) -> vec4f {
    let size = vec2f(airlight_private_face_size(airlight_private_face_record(atlas, quad)));
    let sides = vec2f(length(uv_dx * size), length(uv_dy * size));
    let longer = max(sides.x, sides.y);
    let width = max(max(min(sides.x, sides.y), 0.25 * longer), 1.0);
    let count = clamp(ceil(longer / width), 1.0, 4.0);
    let span = select(uv_dy, uv_dx, sides.x > sides.y) * saturate(1.0 - width / max(longer, 1e-9));
    var sum = vec4f(0.0);
    for (var at = 0.0; at < count; at += 1.0) {
        sum += airlight_face_sample_level(atlas, linear, quad, uv + span * (at / max(count - 1.0, 1.0) - 0.5), log2(width));
    }
    return sum / count;
}
