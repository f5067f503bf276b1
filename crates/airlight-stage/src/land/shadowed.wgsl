// Reads the land's shadow maps.

@group(0) @binding(7) var<uniform> sweeps: array<Sweep, 2>;
@group(0) @binding(8) var shadow_maps: texture_2d_array<f32>;

const SUN_LAYER = 0;
const MOON_LAYER = 1;
// A little more than the sun's diameter, since its aureole softens shadows too.
const PENUMBRA_RADIANS = 0.016;

// For a point `lift_m` above the ground at a sample position.
fn unshadowed(layer: i32, position: vec2f, lift_m: f32, footprint_m: f32) -> f32 {
    let sweep = sweeps[layer];
    let size = oriented(sweep, vec2f(textureDimensions(shadow_maps)));
    var texel = oriented(sweep, position / f32(max(sweep.stride, 1)));
    texel.x = clamp(select(texel.x, texel.x - size.x * floor(texel.x / size.x), has(REPEATS)), 0.0, size.x - 1.0);
    texel.y = select(clamp(texel.y, 1.0, max(size.y - 2.0, 1.0)), texel.y, has(REPEATS)) - sweep.shear * texel.x;
    let shadow = textureSampleLevel(shadow_maps, repeating, oriented(sweep, (texel + 0.5) / size), layer, 0.0);
    let softness_m = PENUMBRA_RADIANS * shadow.y + 0.15 * sweep.step_m + 0.5 * footprint_m + 1e-3;
    return 1.0 - smoothstep(0.0, softness_m, shadow.x - lift_m);
}
