// Light at the boundary of air and water.

const WATER_INDEX = 1.333;
// The share of an even sky's light that gets in.
const SKY_ADMITTED = 0.934;

// Of unpolarised light. `ratio` is the index beyond the boundary over that before it.
fn reflectance(cosine: f32, ratio: f32) -> f32 {
    let beyond = sqrt(max(ratio * ratio - 1.0 + cosine * cosine, 0.0));
    let amplitudes = (vec2f(1.0, ratio * ratio) * cosine - beyond) / max(vec2f(1.0, ratio * ratio) * cosine + beyond, vec2f(1e-9));
    return select(0.5 * dot(amplitudes, amplitudes), 1.0, beyond == 0.0);
}

// What sun and sky give above the surface, as it is just below. `rise` is the sun's cosine from the vertical.
fn admitted(sun: vec3f, rise: f32, sky: vec3f) -> WaterLight {
    let above = saturate(rise);
    let below = complement(complement(above) / WATER_INDEX);
    return WaterLight(sun * ((1.0 - reflectance(above, WATER_INDEX)) * above / below), below, sky * SKY_ADMITTED);
}

// Toward a light, from under a surface whose normal is `up`.
fn toward_refracted(toward: vec3f, up: vec3f) -> vec3f {
    let level = (toward - up * dot(toward, up)) / WATER_INDEX;
    return level + up * complement(length(level));
}
