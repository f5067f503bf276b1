// The kinds of `Quad`, whose fields are documented in Rust.

const HIDDEN = 0.0;
const PUFF = 1.0;
const STREAK = 2.0;
// A streak's Gaussian ends at this many deviations.
const STREAK_REACH = 3.2;
