// Walks one line of a shadow map.

@group(1) @binding(0) var<uniform> light_sweep: Sweep;
@group(1) @binding(1) var shadow_target: texture_storage_2d<rgba16float, write>;

const NO_SHADOW_M = -1e9;
const LARGEST_HALF = 65000.0;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let sweep = light_sweep;
    let size = oriented(sweep, vec2f(textureDimensions(shadow_target)));
    let line = f32(id.x);
    if line >= size.y {
        return;
    }
    let sideways = vec2i(oriented(sweep, vec2f(0.0, 1.0)));
    var top_m = NO_SHADOW_M;
    var caster_m = 0.0;
    var last_lap = 0.0;
    for (var step = -sweep.run_up; step < i32(size.x); step++) {
        let along = select(size.x - 1.0 - f32(step), f32(step), sweep.heading > 0);
        let unwrapped = line + sweep.shear * along;
        // A line that leaves one side of a height map comes back on the other, with no shadow.
        let lap = floor(unwrapped / size.y);
        top_m = select(NO_SHADOW_M, top_m, has(REPEATS) || lap == last_lap);
        last_lap = lap;

        let position = vec2f(along, unwrapped - lap * size.y) * f32(sweep.stride);
        let sample = vec2i(oriented(sweep, floor(position)));
        let ground_m = mix(height_at(sample), height_at(sample + sideways), fract(position.y));
        top_m -= sweep.fall_m;
        caster_m += sweep.step_m;
        if step >= 0 {
            let texel = vec2f(max(top_m - ground_m, -sweep.step_m), caster_m);
            let stored = clamp(texel, vec2f(-LARGEST_HALF), vec2f(LARGEST_HALF));
            textureStore(shadow_target, vec2i(oriented(sweep, vec2f(along, line))), vec4f(stored, 0.0, 0.0));
        }
        if ground_m >= top_m {
            top_m = ground_m;
            caster_m = 0.0;
        }
    }
}
