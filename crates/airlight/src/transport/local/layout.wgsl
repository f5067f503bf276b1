// Where things are in `local_grid`: three slabs side by side. Slice n holds sums up to bound n.

// The light that volumes add, per unit of their opacity, times a weight; and that weight. Each pixel multiplies by its
// own opacity, so edges stay exact.
const VOLUME_SLAB = 0u;
// Lamplight that all other media scatter, and the optical depth of the volumes that pixels leave to the grid.
const LAMP_SLAB = 1u;
// The slice's own extinction; what noise makes of the optical depth that pixels work out; the marched media's share
// of the lamplight; and their opacity.
const MEDIUM_SLAB = 2u;

// Keeps dim light and thin air within half floats.
const LOCAL_GAIN = 16.0;
const MEDIUM_GAIN = 256.0;

fn first_distance_m(sight: Sight) -> f32 {
    let start_m = frame.eye.media_start_m * sight.stretch;
    return select(max(start_m, 0.0), start_m, sight.parallel);
}
