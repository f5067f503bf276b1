// Decides which panels to paint this frame, and how much of their old picture to keep.

// In texels of parallax. A stale panel takes every fourth frame as its turn, and a spoilt one cannot wait.
const STALE = 0.4;
const SPOILT = 3.0;
// A panel takes the same early turns until it is the mean of this many paintings.
const YOUNG = 3u;

// No cloud of the ring is nearer along a direction.
fn nearest_cloud_m(direction: vec3f) -> f32 {
    let eye = aloft_at(vec3f(0.0));
    var nearest_m = NEVER;
    for (var index = 0u; index < media.layer_count; index++) {
        let layer = media.layers[index];
        // Cirrus is too soft to show the parallax of its nearest wisps.
        let least_m = select(ring.far_m, 0.2 * layer.size_m, layer.fibrous > 0.0);
        nearest_m = min(nearest_m, max(distance_to_layer(layer, eye, direction), least_m));
    }
    return nearest_m;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= ring.panels) {
        return;
    }
    var panel = panels[slot_of(id.xy)];
    panel.fresh_share = 0.0;
    let direction = ring_direction((vec2f(id.xy) + 0.5) * f32(PANEL));
    if is_in_view(direction, f32(PANEL) * ring.texel_angle) {
        let name = ring.first_panel + id.xy;
        // A panel that straddles a layer's edge is judged by its side toward the layer.
        let tilt = frame.eye.up * (f32(PANEL) * ring.texel_angle);
        let nearest_m = min(nearest_cloud_m(normalize(direction + tilt)), nearest_cloud_m(normalize(direction - tilt)));
        let parallax = f32(ring.travel - panel.travel) / (nearest_m * ring.texel_angle);
        let error = (parallax + f32(ring.change - panel.change)) / f32(COUNTS_PER_UNIT);
        let spoilt = panel.edition != ring.edition || any(panel.name != name) || error > SPOILT;
        let turns = select(ring.turns, 4u, error > STALE || panel.paintings < YOUNG);
        // Neighbours' turns are far apart, so that no front sweeps across the sky.
        let due = turns != 0u && (ring.frame + 5u * name.x + 3u * name.y) % max(turns, 1u) == 0u;
        if spoilt || due {
            // The mean lags by its weight times the error, which is kept to about a texel.
            let weight = select(min(panel.weight + 1.0, 1.0 + 1.0 / max(error, 0.125)), 1.0, spoilt);
            panel = Panel(name, ring.edition, ring.travel, ring.change, select(panel.paintings + 1u, 1u, spoilt), weight, 1.0 / weight);
        }
    }
    panels[slot_of(id.xy)] = panel;
}
