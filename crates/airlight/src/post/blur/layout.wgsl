// What the blur's passes share. A *streak* is the motion while the shutter is open, in pixels.

// A picture with no longer streak is left as it is.
const LEAST_STREAK = 0.3;

// Whether two streaks, or the longer of them and their difference, belong to different things.
fn is_other_motion(difference: vec2f, streak: vec2f) -> bool {
    return dot(difference, difference) > max(1.0, 0.04 * dot(streak, streak));
}
