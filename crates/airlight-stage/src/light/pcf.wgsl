// Percentage-closer filtering (Reeves, Salesin and Cook 1987), with a tent of nine bilinear comparisons.

@group(2) @binding(15) var cascade_maps: texture_depth_2d_array;

const FILTER_REACH_TEXELS = 2.2;

fn filtered_light(index: u32, uv: vec2f, nearness: f32) -> f32 {
    var lit = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let step = vec2f(vec2i(tap % 3, tap / 3) - 1);
        let weights = 0.5 - 0.25 * abs(step);
        let at = uv + step / cascades.list[index].texels;
        lit += weights.x * weights.y * textureSampleCompareLevel(cascade_maps, nearer, at, index, nearness);
    }
    return lit;
}
