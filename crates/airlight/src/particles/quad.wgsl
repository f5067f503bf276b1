// What the placing passes leave for the draw: one quad for each particle, the furthest first.

const HIDDEN = 0.0;
const PUFF = 1.0;
const STREAK = 2.0;
// A streak's Gaussian ends at this many deviations.
const STREAK_REACH = 3.2;

struct Quad {
    // A puff's bounds in clip space, or a streak's two ends in pixels.
    outline: vec4f,
    // The kind. Then a puff's opacity, thickness in metres and softness, or a streak's deviation in pixels and the
    // distances of its ends in metres.
    form: vec4f,
    // Only puffs have the next five. Centre and radius; up and half height.
    center: vec4f,
    up: vec4f,
    // Its place in the noise, and how deeply that cuts.
    noise: vec4f,
    // Toward its light, as long as that is one-sided; and its bulk.
    toward: vec4f,
    // From its left lights to its right ones.
    side: vec4f,
    // A puff's fogged radiance at four points, with in alpha the share of that which it scatters itself. A streak has
    // one: its premultiplied colour, summed over all pixels.
    light: array<vec4f, 4>,
}
