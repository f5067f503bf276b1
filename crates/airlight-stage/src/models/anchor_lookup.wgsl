// Reads the anchors. Where no model needs any, the two are one blank texel.

@group(1) @binding(4) var first_anchors: texture_2d_array<u32>;
@group(1) @binding(5) var second_anchors: texture_2d_array<u32>;

fn anchor_at(ray: Ray) -> Anchor {
    let texel = min(ray.texel, textureDimensions(first_anchors) - 1u);
    let face = min(ray.face, i32(textureNumLayers(first_anchors)) - 1);
    return unpack_anchor(Packed(textureLoad(first_anchors, texel, face, 0), textureLoad(second_anchors, texel, face, 0)));
}
