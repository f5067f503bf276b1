// The sun's flare, in radiance for each unit of its irradiance. The shapes are set by eye, after a lens with seven blades.
// Lengths are in heights of the picture. `without_flare.wgsl` has the same function.

const BLADES = 7.0;
const APERTURE_TURN = 0.2;

// Each blade's edge diffracts light to both sides.
fn rays_at(from_sun: vec2f, pixel_width: f32) -> vec3f {
    let radius = max(length(from_sun), 1e-6);
    let rays = (atan2(from_sun.y, from_sun.x + 1e-9) - APERTURE_TURN) * (BLADES / PI) + 4.0 * BLADES;
    let own = random3(vec3u(u32(round(rays)) % u32(BLADES), 3u, 0u));
    let aside = (rays - round(rays)) * (PI / BLADES) * radius;
    let width = 0.0011 + 0.022 * radius;
    let seen_width = length(vec2f(width, 0.5 * pixel_width));
    // Red bends furthest.
    let reach = (0.03 + 0.03 * own.x) * vec3f(1.1, 1.0, 0.9);
    let ray = exp(-aside * aside / (seen_width * seen_width) - radius / reach) * (width / seen_width);
    let near = 1.0 + radius * radius / 4e-4;
    return 0.012 * ray / (0.012 + radius) + 0.25 / (near * sqrt(near));
}

// An image of the aperture, `along` of the way from the picture's middle to the sun.
fn ghost_at(place: vec2f, sun: vec2f, along: f32, radius: f32) -> f32 {
    let apart = (place - sun * along) / radius;
    let distance = length(apart);
    if distance > 1.2 {
        return 0.0;
    }
    let sides = (atan2(apart.y, apart.x + 1e-9) - APERTURE_TURN) * (BLADES / (2.0 * PI));
    // The blades are curved.
    let outward = distance * mix(1.0, cos((sides - round(sides)) * (2.0 * PI / BLADES)), 0.7);
    return (1.0 - smoothstep(0.88, 1.04, outward)) * (0.6 + 0.4 * outward * outward);
}

// Coatings tint each reflection, and a smaller image is brighter.
fn ghosts_at(place: vec2f, sun: vec2f) -> vec3f {
    var sum = ghost_at(place, sun, 0.45, 0.022) * vec3f(1.6, 1.0, 0.3);
    sum += ghost_at(place, sun, -0.25, 0.045) * vec3f(0.25, 0.7, 0.35);
    sum += ghost_at(place, sun, -0.52, 0.012) * vec3f(0.8, 2.2, 1.2);
    sum += ghost_at(place, sun, -0.72, 0.075) * vec3f(0.15, 0.2, 0.45);
    sum += ghost_at(place, sun, -1.25, 0.15) * vec3f(0.2, 0.09, 0.16);
    return 0.0022 * sum;
}

fn flare_at(pixel: vec2u) -> vec3f {
    if all(sun_at_lens.rgb <= vec3f(0.0)) {
        return vec3f(0.0);
    }
    let size = vec2f(post.size);
    let place = (vec2f(pixel) + 0.5 - 0.5 * size) / size.y;
    let sun = (post.sun_place - 0.5) * size / size.y;
    return sun_at_lens.rgb * (post.flare_gains.x * rays_at(place - sun, 1.0 / size.y) + post.flare_gains.y * ghosts_at(place, sun));
}
