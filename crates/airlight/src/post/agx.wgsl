// Troy Sobotka's AgX: pull the primaries toward white, apply one sigmoid to 16.5 stops of each channel, and push the
// primaries back out. The sigmoid's slope and powers are those of Blender's variant.

const AGX_INSET = mat3x3f(
    vec3f(0.842479, 0.042328, 0.042376),
    vec3f(0.078434, 0.878469, 0.078434),
    vec3f(0.079224, 0.079166, 0.879143),
);
const AGX_OUTSET = mat3x3f(
    vec3f(1.196879, -0.052897, -0.052972),
    vec3f(-0.098021, 1.151903, -0.098043),
    vec3f(-0.099030, -0.098961, 1.151074),
);
const AGX_STOPS_BELOW = 10.0;
const AGX_STOPS_ABOVE = 6.5;
const AGX_SLOPE_PER_STOP = 2.4 / 16.5;
const AGX_POWER = 1.5;
// Middle grey in a 2.4 gamma.
const AGX_PIVOT = 0.48944;

// The asymptote of a sigmoid arm that has risen by `rise` after `stops`.
fn agx_limit(stops: f32, rise: f32) -> f32 {
    let straight = AGX_SLOPE_PER_STOP * stops;
    return straight * pow(pow(straight / rise, AGX_POWER) - 1.0, -1.0 / AGX_POWER);
}

// From exposed scene light to linear display light.
fn agx_tone_map(color: vec3f) -> vec3f {
    let stops = clamp(log2(max(AGX_INSET * color, vec3f(1e-9)) / 0.18), vec3f(-AGX_STOPS_BELOW), vec3f(AGX_STOPS_ABOVE));
    let straight = AGX_SLOPE_PER_STOP * stops;
    let near_limit = max(straight * (1.0 / agx_limit(AGX_STOPS_ABOVE, 1.0 - AGX_PIVOT)), straight * (-1.0 / agx_limit(AGX_STOPS_BELOW, AGX_PIVOT)));
    // The root gives AGX_POWER for half the cost of `pow`.
    let bend = pow(1.0 + near_limit * sqrt(near_limit), vec3f(-1.0 / AGX_POWER));
    return pow(max(AGX_OUTSET * (AGX_PIVOT + straight * bend), vec3f(1e-9)), vec3f(2.4));
}
