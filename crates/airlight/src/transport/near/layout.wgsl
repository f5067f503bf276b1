// Where the near grid is in `view_shade`: to the right of the clouds' shade.
//
// Slice n holds the share up to bound n + 1. A point reads only slices that end before it, so that the light behind a
// wall never counts.

fn near_end_m() -> f32 {
    return frame.near.start_m + frame.near.length_m;
}

fn near_bound_m(bound: f32) -> f32 {
    return frame.near.start_m + frame.near.even_m * (exp2(bound / frame.near.slices_per_octave) - 1.0);
}

fn near_slice(distance_m: f32) -> f32 {
    return frame.near.slices_per_octave * log2(1.0 + max(distance_m - frame.near.start_m, 0.0) / frame.near.even_m) - 2.0;
}
