// Facets of ice that mirror a light. They lie in the patterns and know no time, so they hold still when the view does.
// Their lattice doubles with distance to keep each about two pixels wide, and two sizes are faded into each other.

// Beyond this a pixel holds so many facets that they even out.
const LAST_GLITTER_PIXEL_M = 0.06;
// The sine of the angle by which a facet may miss, and its radiance then for each unit of irradiance.
const GLINT_WIDTH = 0.14;
const GLINT_RADIANCE = 7.0;

// Its normal, and how much of the pixel it fills.
fn facet_at(lodging: Lodging, normal: vec3f, octave: i32) -> vec4f {
    let place = GRAIN_SKEW * lodging.place_m * ldexp(1.0, octave);
    let luck = random3(grain_cell(place, octave) + u32(octave) * 0x9e3779b9u);
    let height = 2.0 * luck.x - 1.0;
    let any_way = lodging.from_place * vec3f(complement(height) * vec2f(cos(2.0 * PI * luck.y), sin(2.0 * PI * luck.y)), height);
    let from_middle = fract(place) - 0.5;
    return vec4f(any_way * sign(dot(any_way, normal)), luck.z * saturate(1.3 - 4.0 * dot(from_middle, from_middle)));
}

fn facets_at(lodging: Lodging, coat: Coat) -> mat2x4f {
    let gain = frame.frost.glitter * coat.crystals * saturate(1.0 - lodging.pixel_m / LAST_GLITTER_PIXEL_M);
    if gain == 0.0 {
        return mat2x4f();
    }
    let octave = clamp(-log2(5.0 * lodging.pixel_m), 0.0, 8.0);
    return mat2x4f(
        facet_at(lodging, lodging.plain_normal, i32(octave)) * vec4f(1.0, 1.0, 1.0, gain * (1.0 - fract(octave))),
        facet_at(lodging, lodging.plain_normal, i32(octave) + 1) * vec4f(1.0, 1.0, 1.0, gain * fract(octave)),
    );
}

fn glint_of(facets: mat2x4f, halfway: vec3f) -> f32 {
    let cosines = saturate(vec4f(halfway, 0.0) * facets);
    let hits = saturate(1.0 - (1.0 - cosines * cosines) / (GLINT_WIDTH * GLINT_WIDTH));
    return GLINT_RADIANCE * dot(hits * hits, vec2f(facets[0].w, facets[1].w));
}
