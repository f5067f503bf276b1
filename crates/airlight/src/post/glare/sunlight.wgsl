// Finds how much sunlight reaches the lens, from sights spread over the disc.

const SIGHTS = 64u;
const GOLDEN_ANGLE = 2.39996323;
// Nothing is known of what hides a sun beyond the picture, so its light fades over this share of each side.
const FADING_EDGE = 0.06;

var<workgroup> clear: array<f32, SIGHTS>;

@compute @workgroup_size(SIGHTS)
fn main(@builtin(local_invocation_index) thread: u32) {
    let sun = frame.lights[SUN];
    let turn = f32(thread) * GOLDEN_ANGLE;
    // A disc of a few pixels would blink as an edge crossed it.
    let radius = max(sun.angular_radius / frame.eye.pixel_angle, 3.0) * sqrt((f32(thread) + 0.5) / f32(SIGHTS));
    let place = post.sun_place * frame.eye.size + radius * vec2f(cos(turn), sin(turn));
    let showing = showing_at(vec2u(clamp(place, vec2f(0.0), frame.eye.size - 1.0)));
    let is_dry = showing.water_m == NEVER && !layer_along(showing.sight).is_sunk;
    clear[thread] = select(0.0, 1.0 - showing.opacity, showing.background && is_dry) * luminance(backdrop(showing.sight).transmittance);
    workgroupBarrier();
    if thread == 0u {
        var share = 0.0;
        for (var at = 0u; at < SIGHTS; at++) {
            share += clear[at] / f32(SIGHTS);
        }
        // The horizon may hide the middle of the disc, so the colour is that of its top.
        let through = backdrop(sight_toward(sun.direction + frame.eye.up * sun.angular_radius)).transmittance;
        let inside = smoothstep(vec2f(0.0), vec2f(FADING_EDGE), min(post.sun_place, 1.0 - post.sun_place));
        sun_at_lens = vec4f(sun.irradiance * through * (share * inside.x * inside.y / max(luminance(through), 1e-12)), 0.0);
    }
}
