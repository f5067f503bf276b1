// What lies beyond the atmosphere: sun, moon, stars. Radiance is pre-exposed; `pixel` is a pixel's angular width.

// Limb darkening is a power of the cosine at the solar surface (Hestroffer and Magnan 1998), at 680, 550 and 440 nm.
const LIMB_EXPONENTS = vec3f(0.41, 0.51, 0.64);

// Star cells along each edge of a cube. A third hold a star, which reaches magnitude 7.2 and shows no lattice.
const STAR_CELLS = 96.0;
const STAR_SHARE = 0.35;
// The north galactic pole and the galactic centre, in equatorial coordinates.
const GALACTIC_POLE = vec3f(-0.8677, -0.1981, 0.4560);
const GALACTIC_CENTRE = vec3f(-0.0549, -0.8734, -0.4838);

// A pixel on a disc.
struct DiscSample {
    // In radii from the centre, at the middle of the pixel's covered part.
    offset: vec3f,
    coverage: f32,
    // Dims a disc that was widened to a pixel, or whose soft edge spills over its rim, so that its light is kept.
    gain: f32,
}

fn sample_disc(light: LightUniform, direction: vec3f, pixel: f32) -> DiscSample {
    let radius = max(light.angular_radius, pixel);
    let apart = direction - light.direction;
    let angle = max(length(apart), 1e-9);
    let coverage = saturate((radius - angle) / pixel + 0.5);
    let middle = min(angle, radius - 0.5 * pixel * coverage);
    let shrink = light.angular_radius / radius;
    let spill = 1.0 + 0.27 * pixel * pixel / (radius * radius);
    return DiscSample(apart * (middle / (angle * radius)), coverage, shrink * shrink / spill);
}

fn sun_radiance(disc: DiscSample) -> vec3f {
    let cosine = vec3f(max(complement(length(disc.offset)), 1e-3));
    return frame.lights[SUN].disc * disc.gain * pow(cosine, LIMB_EXPONENTS) * (1.0 + 0.5 * LIMB_EXPONENTS);
}

// Regolith follows Lommel and Seeliger's law, which is why the full moon looks flat.
fn moon_radiance(disc: DiscSample, pixel: f32) -> vec3f {
    let moon = frame.lights[MOON];
    let facing = complement(length(disc.offset));
    let normal = disc.offset - moon.direction * facing;
    let lit = max(dot(normal, frame.night.moon_lit_from), 0.0);

    let east = normalize(cross(moon.direction, frame.night.pole) + vec3f(1e-6));
    let surface = vec3f(dot(normal, east), dot(normal, cross(east, moon.direction)), facing);
    var seas = 0.25 * surface.y - 0.12 * surface.x + 0.2 * (facing - 0.6);
    var craters = 0.0;
    var frequency = 2.3;
    for (var octave = 0; octave < 5; octave++) {
        let noise = (value_noise3(surface * frequency + 7.0) - 0.5) * saturate(1.5 - frequency * pixel / moon.angular_radius);
        seas += noise.x * 2.3 / frequency;
        craters += noise.y * 0.14;
        frequency *= 2.1;
    }
    let albedo = mix(1.37, 0.75, smoothstep(-0.06, 0.14, seas)) * (1.0 + craters);
    return moon.disc * disc.gain * albedo * (2.0 * lit / (lit + facing + 1e-4) + frame.night.earthshine);
}

// Per unit of a magnitude 0 star's irradiance. `sky` is in equatorial coordinates.
fn star_radiance(sky: vec3f, pixel: f32) -> vec3f {
    let size = abs(sky);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    let turned = select(select(sky, sky.zxy, axis == 1u), sky.yzx, axis == 0u);
    let side = sign(turned.z);
    // Cells of equal angle keep the stars from crowding at the cube's corners.
    let cell = floor((atan(turned.xy / abs(turned.z)) * 2.0 / PI + 0.5) * STAR_CELLS);
    let seed = vec3u(vec2u(max(cell, vec2f(0.0))), 2u * axis + u32(side > 0.0));
    let draw = random3(seed);
    let star = normalize(vec3f(tan(((cell + 0.15 + 0.7 * draw.xy) / STAR_CELLS - 0.5) * PI / 2.0), side));

    // Counts triple with each magnitude, and more so toward the Milky Way.
    let crowding = 0.7 + 1.5 * exp(-16.0 * dot(sky, GALACTIC_POLE) * dot(sky, GALACTIC_POLE));
    let rank = draw.z / crowding;
    let irradiance = 5.75e-4 * pow(max(rank, 2e-5), -0.8) * (1.0 - smoothstep(0.0, STAR_SHARE, rank));
    let warmth = random3(seed + 101u).x;
    let color = mix(vec3f(0.78, 1.0, 1.5), vec3f(1.4, 0.93, 0.55), warmth * warmth);
    // A Gaussian of about a pixel does not flicker as the view turns. It must end within its cell.
    let spread = 0.55 * pixel;
    let drawn = min(spread, 0.1 / STAR_CELLS);
    let apart = turned - star;
    return color * irradiance * exp(-dot(apart, apart) / (2.0 * drawn * drawn)) / (2.0 * PI * spread * spread);
}

// In the same unit. Its core is about 1e-3 cd/m².
fn milky_way_radiance(sky: vec3f) -> vec3f {
    let latitude = dot(sky, GALACTIC_POLE);
    if abs(latitude) > 0.6 {
        return vec3f(0.0);
    }
    var clouds = vec3f(0.0);
    var frequency = 5.0;
    for (var octave = 0; octave < 4; octave++) {
        clouds += (value_noise3((sky + latitude * GALACTIC_POLE) * frequency) - 0.5) * sqrt(5.0 / frequency);
        frequency *= 2.4;
    }
    let core = exp(3.0 * (dot(sky, GALACTIC_CENTRE) - 1.0));
    let across = latitude / (0.11 + 0.07 * core);
    let lane = (latitude + 0.07 * clouds.y) / 0.045;
    let dust = exp(-lane * lane) * saturate(0.35 + core + 1.5 * clouds.z);
    let color = mix(vec3f(0.92, 1.0, 1.15), vec3f(1.2, 0.98, 0.74), core);
    return color * (90.0 + 380.0 * core) * exp(-across * across + clouds.x - 1.8 * dust);
}

fn celestial_radiance(direction: vec3f, pixel: f32) -> vec3f {
    var radiance = frame.night.glow;
    if frame.night.star_irradiance > 0.0 {
        let night = frame.night;
        let sky = direction * mat3x3f(night.equinox, cross(night.pole, night.equinox), night.pole);
        radiance += night.star_irradiance * (star_radiance(sky, pixel) + milky_way_radiance(sky));
    }
    let sun = sample_disc(frame.lights[SUN], direction, pixel);
    if sun.coverage > 0.0 {
        radiance += sun_radiance(sun) * sun.coverage;
    }
    if frame.lights[MOON].disc.g > 0.0 {
        let moon = sample_disc(frame.lights[MOON], direction, pixel);
        if moon.coverage > 0.0 {
            radiance = mix(radiance, frame.night.glow + moon_radiance(moon, pixel), moon.coverage);
        }
    }
    return radiance;
}
