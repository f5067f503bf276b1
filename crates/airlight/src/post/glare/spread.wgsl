// The part of a pixel that blooms.

// The levels are half floats, and hold this share of the light so that the sun's disc fits.
const GLOW_SCALE = 1.0 / 16.0;

fn blooming(color: vec3f) -> vec3f {
    return clamp(color, vec3f(0.0), vec3f(HALF_MAX / GLOW_SCALE));
}
