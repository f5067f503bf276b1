// The light that the surface reflects, lets through and scatters.

const FOAM_ALBEDO = 0.88;

// The facets within a pixel as the eye sees them.
struct Facet {
    // On the eye's side.
    normal: vec3f,
    cosine: f32,
    mirrored: vec3f,
}

// What the screen holds along a mirrored sight.
struct Mirrored {
    color: vec3f,
    distance_m: f32,
    // How far it can be trusted, from 0 to 1.
    share: f32,
    // The sky there, and the same for that.
    sky: vec4f,
}

// At a grazing angle the facets that lean toward the eye hide the rest, which is why a rough sea is dark at the horizon.
fn facet_of(face: Face, sight: Sight, under: bool) -> Facet {
    let side = select(1.0, -1.0, under);
    let facing = -side * dot(face.normal, sight.direction);
    let cosine = min(sqrt(max(facing, 0.0) * max(facing, 0.0) + 0.7 * face.variance + 1e-8) + 0.3 * max(-facing, 0.0), 1.0);
    let aside = side * face.normal + sight.direction * facing;
    let normal = aside * (complement(cosine) / max(length(aside), 1e-6)) - sight.direction * cosine;
    let mirrored = sight.direction + 2.0 * cosine * normal;
    // What is sent back at the water bounces again.
    return Facet(normal, cosine, mirrored - face.up * (2.0 * side * min(side * dot(mirrored, face.up), 0.0)));
}

// The variance of slopes that would widen a point to the light's disc. A hidden disc does not show in flat water.
fn glitter_variance(variance: f32) -> vec2f {
    let light = frame.lights[frame.shadows.key];
    return vec2f(variance + 0.125 * light.angular_radius * light.angular_radius, f32(variance > 0.0 || light.disc.g > 0.0));
}

// Radiance for unit irradiance, from Gaussian slopes (Cox and Munk 1954).
fn glitter(face: Face, facet: Facet, sight: Sight, toward: vec3f, variance: f32) -> f32 {
    let halfway = normalize(toward - sight.direction);
    let upright = max(dot(halfway, face.normal), 0.05);
    let apart = cross(halfway, face.normal);
    let density = exp(-dot(apart, apart) / (upright * upright * variance)) / (PI * variance * upright * upright * upright * upright);
    let rise = max(dot(toward, face.bulk), 0.0);
    return density * reflectance(dot(halfway, toward), WATER_INDEX) * rise / (4.0 * facet.cosine * (rise + 0.3 * sqrt(variance)));
}

fn water_sky(direction: vec3f, variance: f32) -> vec3f {
    return mix(probe_level(direction, 0u), probe_level(direction, 1u), saturate(8.0 * sqrt(variance) - 0.15));
}

fn foam_radiance(face: Face, lighting: Lighting) -> vec3f {
    let toward = frame.lights[frame.shadows.key].direction;
    // Light spreads within foam, and so wraps round it.
    let level = saturate(dot(face.up, toward));
    let lit = 0.55 * level + 0.4 * smoothstep(-0.35, 1.2, dot(face.normal, toward)) * saturate(0.3 + 2.0 * level) + 0.12;
    // Hollows see less of the sky, lose a low sun first, and hold more water, which takes red.
    let sun = lighting.sun * (lighting.unshadowed * lit * (1.0 - face.hollow * mix(0.75, 0.45, level)));
    let sky = lighting.sky * (0.7 + 0.3 * dot(face.normal, face.up)) * (1.0 - 0.3 * face.hollow);
    return (sun + sky) * (1.0 - face.hollow * vec3f(0.22, 0.06, 0.04)) * (FOAM_ALBEDO / PI);
}

// Not physical: light that comes through a thin crest, or back from the bubbles under foam.
fn shallow_glow(optics: WaterOptics, face: Face, sight: Sight, lighting: Lighting) -> vec3f {
    let toward = frame.lights[frame.shadows.key].direction;
    let against = 0.5 + 0.5 * dot(sight.direction, toward);
    let facing = saturate(0.25 + 3.0 * dot(face.up - face.normal, sight.direction));
    let sun = lighting.sun * lighting.unshadowed;
    let crest = (sun * (0.008 + 0.06 * against * against * against) + lighting.sky * 0.035) * (face.crest * facing);
    let milk = (sun * saturate(dot(toward, face.up)) + lighting.sky) * (0.07 * face.milk);
    let tint = exp(-optics.absorption * min(2.0, 2.5 / max(optics.scattering.g, 0.1)));
    return (crest * tint + milk) * tint;
}

fn skin_from_above(water: u32, face: Face, facet: Facet, sight: Sight, lighting: Lighting, scene: Mirrored) -> Skin {
    let reflected = reflectance(facet.cosine, WATER_INDEX);
    var light = reflected * mix(mix(water_sky(facet.mirrored, face.variance), scene.sky.rgb, scene.sky.a), scene.color, scene.share);
    let spread = glitter_variance(face.variance);
    let toward = frame.lights[frame.shadows.key].direction;
    light += lighting.sun * (lighting.unshadowed * spread.y * (1.0 - scene.share) * glitter(face, facet, sight, toward, spread.x));
    if face.crest + face.milk > 0.0 {
        light += (1.0 - reflected) * shallow_glow(frame.water[water].optics, face, sight, lighting);
    }
    let through = (1.0 - reflected) / (WATER_INDEX * WATER_INDEX) * (1.0 - 0.5 * face.milk);
    return Skin(mix(light, foam_radiance(face, lighting), face.foam), through * (1.0 - face.foam));
}

// Beyond the critical angle the surface mirrors the water. Unresolved ripples soften that edge.
fn skin_from_below(water: u32, face: Face, facet: Facet, dive: Dive, lighting: Lighting, scene: Mirrored) -> Skin {
    let optics = frame.water[water].optics;
    let critical = complement(1.0 / WATER_INDEX);
    let spread = 1.5 * sqrt(face.variance) + 1e-6;
    let eased = clamp(facet.cosine - critical + spread, 0.0, 2.0 * spread);
    let reflected = select(reflectance(max(facet.cosine, critical + eased * eased / (4.0 * spread)), 1.0 / WATER_INDEX), 1.0, eased == 0.0);
    let cosine = dot(facet.mirrored, toward_refracted(frame.lights[frame.shadows.key].direction, face.up));
    // The bed counts for less as it is less trusted, as if it were further.
    let length_m = select(BOTTOMLESS_M, scene.distance_m - 2.0 * sighting_m(optics) * log(scene.share), scene.share > 0.01);
    let glow = water_glow(optics, dive.light, 0.0, -dot(facet.mirrored, face.up), cosine, length_m);
    let mirrored = glow.beam + glow.rest + scene.color * scene.share * exp(-(optics.absorption + optics.scattering) * length_m);
    let foam = 0.85 * face.foam;
    return Skin(mix(reflected * mirrored, 0.6 * foam_radiance(face, lighting), foam), (1.0 - reflected) * WATER_INDEX * WATER_INDEX * (1.0 - foam));
}

// The sky, with sun or moon, that a sight from below sees through Snell's window.
fn sky_through(face: Face, facet: Facet, sight: Sight, lighting: Lighting, ratio: f32) -> vec3f {
    let level = (sight.direction + facet.normal * facet.cosine) * ratio;
    var way = normalize(level - facet.normal * complement(length(level)));
    way -= face.up * min(dot(way, face.up) - 0.01, 0.0);
    let spread = glitter_variance(0.05 * face.variance);
    let apart = way - frame.lights[frame.shadows.key].direction;
    let disc = exp(-dot(apart, apart) / (4.0 * spread.x)) / (4.0 * PI * spread.x);
    return water_sky(normalize(way), 0.1 * face.variance) + lighting.sun * (disc * spread.y);
}
