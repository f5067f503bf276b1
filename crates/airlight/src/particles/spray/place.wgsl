// Lights one droplet of spray in each thread.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let burst = bursts[id.y];
    if id.x >= burst.count {
        return;
    }
    let slot = burst.first_slot + id.x;
    quads[slot].form = vec4f(HIDDEN);
    let droplet = droplet_of(burst, id.x);
    let axes = mat3x3f(cross(burst.ahead, burst.up), burst.ahead, burst.up);
    let offset_m = burst.origin_m + axes * droplet.head_m;
    let streak = streak_between(burst.origin_m + axes * droplet.tail_m, offset_m);
    let area_m2 = droplet.area * burst.area_m2 / f32(burst.count);
    let deviation_m = max(0.16 * sqrt(area_m2), droplet.haze_m);
    let deviation_px = length(vec2f(LEAST_DEVIATION_PX, deviation_m * streak.pixels_per_m));
    // One that is about to strike the lens would fill the picture.
    let clear = 1.0 - smoothstep(0.02, 0.05, deviation_px / frame.eye.size.y);
    if area_m2 * clear <= 0.0 || min(streak.distances_m.x, streak.distances_m.y) <= 0.0 || !is_in_view(streak, deviation_px) {
        return;
    }
    if is_excluded(frame.local.excluding_particles, offset_m) {
        return;
    }
    // Torn water is full of air, and white from every side.
    let radiance = light_on_particle(offset_m, Matter(0.6, 0.75, vec2f(0.1 * burst.size_m))).radiance * droplet.shine;
    let seen = airlight_apply(transport_to(offset_m, false), radiance);
    store_streak(slot, streak, deviation_px, vec4f(seen, 1.0) * (area_m2 * clear * streak.pixels_per_square_m));
}
