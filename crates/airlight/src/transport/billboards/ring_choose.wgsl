// Decides which panels to paint this frame, and how much of their old picture to keep.

// In texels of parallax. A stale panel takes every fourth frame as its turn, and a spoilt one cannot wait.
const STALE = 0.6;
const SPOILT = 3.0;
// A panel takes the same early turns until it is the mean of this many paintings.
const YOUNG = 3u;

// No cloud of the ring is nearer along a direction. NEVER if there is none.
fn nearest_cloud_m(direction: vec3f) -> f32 {
    var nearest_m = NEVER;
    for (var index = 0u; index < media.layer_count; index++) {
        let layer = media.layers[index];
        let from_m = select(ring.far_m, 0.0, layer.fibrous > 0.0);
        let enter_m = from_m + distance_to_layer(layer, aloft_at(direction * from_m), direction);
        // Cirrus is too soft to show the parallax of its nearest wisps.
        nearest_m = min(nearest_m, max(enter_m, select(1e-3, 0.2 * layer.size_m, layer.fibrous > 0.0)));
    }
    return nearest_m;
}

// The same over a panel. Only the slope of a sight matters, so its middle, top and bottom will do.
fn nearest_in_panel_m(direction: vec3f) -> f32 {
    let rise = dot(direction, frame.eye.up);
    let heading = normalize(direction - frame.eye.up * rise + 1e-6 * frame.eye.north);
    let elevation = atan2(rise, dot(direction, heading));
    var nearest_m = NEVER;
    for (var side = -1.0; side <= 1.0; side += 1.0) {
        let angle = clamp(elevation + side * f32(PANEL) * ring.texel_angle, -0.5 * PI, 0.5 * PI);
        let tilted = normalize(heading * cos(angle) + frame.eye.up * sin(angle));
        let course = course_of(sight_from_eye(tilted));
        let cloud_m = nearest_cloud_m(tilted);
        if !meets_ground(course) || cloud_m < ground_distance(course) {
            nearest_m = min(nearest_m, cloud_m);
        }
    }
    return nearest_m;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let direction = ring_direction((vec2f(id.xy) + 0.5) * f32(PANEL));
    if any(id.xy >= ring.panels) || !is_in_view(direction, f32(PANEL) * ring.texel_angle) {
        return;
    }
    let panel = panels[slot_of(id.xy)];
    let name = ring.first_panel + id.xy;
    let foreign = panel.edition != ring.edition || any(panel.name != name);
    let nearest_m = nearest_in_panel_m(direction);
    let blank = u32(nearest_m >= 1e10);
    if !foreign && blank + panel.blank == 2u {
        return;
    }
    let parallax = f32(ring.travel - panel.travel) / (nearest_m * ring.texel_angle);
    let error = (parallax + f32(ring.change - panel.change)) / f32(COUNTS_PER_UNIT);
    let spoilt = foreign || blank != panel.blank || error > SPOILT;
    let turns = select(ring.turns, 4u, error > STALE || panel.paintings < YOUNG);
    // Neighbours' turns are far apart, so that no front sweeps across the sky.
    if spoilt || (turns != 0u && (ring.frame + 5u * name.x + 3u * name.y) % max(turns, 1u) == 0u) {
        // The mean lags by its weight times the error, which is kept to about a texel.
        let weight = select(min(panel.weight + 1.0, 1.0 + 1.0 / max(error, 0.125)), 1.0, spoilt);
        panels[slot_of(id.xy)] = Panel(name, ring.edition, ring.travel, ring.change, select(panel.paintings + 1u, 1u, foreign), weight, blank);
        chosen.panels[atomicAdd(&chosen.count, 1u)] = id.x | (id.y << 16u);
    }
}
