// Writes a layer of `waves` with its mip levels, from a workgroup of 16 by 16.

var<workgroup> square: array<vec4f, 256>;

fn store_levels(texel: vec2u, layer: u32, value: vec4f) {
    let own = texel.y % 16u * 16u + texel.x % 16u;
    textureStore(waves_out0, texel, layer, value);
    square[own] = value;
    for (var level = 1u; level < 4u; level++) {
        workgroupBarrier();
        let gap = 1u << (level - 1u);
        if all(texel % (2u * gap) == vec2u(0u)) {
            let mean = 0.25 * (square[own] + square[own + gap] + square[own + 16u * gap] + square[own + 17u * gap]);
            square[own] = mean;
            switch level {
                case 1u: { textureStore(waves_out1, texel / 2u, layer, mean); }
                case 2u: { textureStore(waves_out2, texel / 4u, layer, mean); }
                default: { textureStore(waves_out3, texel / 8u, layer, mean); }
            }
        }
    }
}
