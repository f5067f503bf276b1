// Redraws the picture in pencil and wash.

struct Sheet {
    camera_m: vec3f,
    // A pixel is `pixel_m + pixel_radians * distance` wide.
    pixel_m: f32,
    pixel_radians: f32,
}

@group(1) @binding(0) var<uniform> sheet: Sheet;
@group(1) @binding(1) var picture: texture_2d<f32>;
@group(1) @binding(2) var depths: texture_2d<f32>;
@group(1) @binding(3) var result: HdrTarget;

const PAPER = vec3f(0.92, 0.885, 0.8);
const GRAPHITE = vec3f(0.045, 0.04, 0.045);
// The depth that stands for the sky's.
const SKY_M = 1e7;
const STEPS = array(vec2i(1, 0), vec2i(0, 1), vec2i(-1, 0), vec2i(0, -1));

// The radiance of level ground of a middling colour, which gets the palest wash.
var<private> white: f32;

fn within_sheet(pixel: vec2i) -> vec2u {
    return vec2u(clamp(pixel, vec2i(0), vec2i(lens.size) - 1));
}

fn depth_m_at(pixel: vec2i) -> f32 {
    let depth_m = textureLoad(depths, within_sheet(pixel), 0).x / lens.units_per_m;
    return select(SKY_M, depth_m, depth_m > 0.0);
}

// From 0 to 1.
fn tint_at(pixel: vec2i) -> vec3f {
    let color = max(textureLoad(picture, within_sheet(pixel), 0).rgb, vec3f(0.0)) / white;
    return sqrt(color / (0.6 + max(color.r, max(color.g, color.b))));
}

// What noise sticks to at a pixel: a place, and the pixel's width there.
fn footing_at(pixel: vec2i) -> vec4f {
    let ray = pixel_ray(within_sheet(pixel));
    let depth_m = depth_m_at(pixel);
    if depth_m == SKY_M {
        return select(vec4f(ray.origin + sheet.camera_m, sheet.pixel_m), vec4f(normalize(ray.step), sheet.pixel_radians), sheet.pixel_m == 0.0);
    }
    let width_m = sheet.pixel_m + sheet.pixel_radians * depth_m;
    // A slanted surface crowds its noise together, which a wider grain partly undoes.
    let rises_m = min(abs(vec2f(depth_m_at(pixel + STEPS[0]), depth_m_at(pixel + STEPS[1])) - depth_m), abs(vec2f(depth_m_at(pixel + STEPS[2]), depth_m_at(pixel + STEPS[3])) - depth_m));
    let anchor = anchor_at(ray);
    let place_m = select(sheet.camera_m + ray.origin + depth_m * ray.step, anchor.rest_m, anchor.is_model);
    return vec4f(place_m, sqrt(width_m * min(length(vec3f(width_m, rises_m)), 16.0 * width_m)));
}

fn noise_on(footing: vec4f, pixels: f32) -> vec3f {
    return airlight_coherent_noise(footing.xyz, pixels * footing.w);
}

// How dark a line is: along outlines and creases, and more faintly where the tone changes.
fn line_at(pixel: vec2i, reach: i32) -> f32 {
    let own_m = depth_m_at(pixel);
    var strongest = 0.0;
    for (var axis = 0; axis < 2; axis++) {
        let step = select(STEPS[0], STEPS[1], axis == 1) * reach;
        // One over the depth is even across a plane.
        let changes = vec2f(1.0 - own_m / depth_m_at(pixel - step), own_m / depth_m_at(pixel + step) - 1.0);
        let bend = abs(changes.x - changes.y) / (f32(reach) * (sheet.pixel_radians + sheet.pixel_m / own_m) + 0.7 * min(abs(changes.x), abs(changes.y)));
        let contrast = distance(tint_at(pixel - step), tint_at(pixel + step));
        strongest = max(strongest, max(smoothstep(0.7, 2.5, bend) * saturate(0.1 + 0.6 / (1.0 + 0.05 * own_m) + 5.0 * contrast), 0.6 * smoothstep(0.12, 0.4, contrast)));
    }
    return strongest;
}

fn wavy_line_at(pixel: vec2i, waver: vec2f, reach: i32) -> f32 {
    let first = pixel + vec2i(floor(waver));
    let past = fract(waver);
    let upper = mix(line_at(first, reach), line_at(first + STEPS[0], reach), past.x);
    return mix(upper, mix(line_at(first + STEPS[1], reach), line_at(first + 1, reach), past.x), past.y);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= lens.size) {
        return;
    }
    let up = host_direction(vec3f(0.0, 1.0, 0.0));
    let direct = airlight_sunlight(vec3f(0.0)) * max(dot(airlight_sun_direction(), up), 0.2) + 0.5 * airlight_moonlight(vec3f(0.0));
    white = max(dot(direct + airlight_sky_irradiance(vec3f(0.0), up), vec3f(0.1 / PI)) * 0.6, 1e-9);

    let pixel = vec2i(id.xy);
    let size = max(f32(lens.size.y) / 900.0, 0.6);
    // An outline belongs to the nearer of its sides, and wavers with that.
    var nearest = pixel;
    var steps = STEPS;
    for (var at = 0; at < 4; at++) {
        let other = pixel + steps[at] * i32(4.0 * size);
        nearest = select(nearest, other, depth_m_at(other) < 0.93 * depth_m_at(nearest));
    }
    let outline = footing_at(nearest);
    let hand = noise_on(outline, 22.0 * size);
    let second_hand = noise_on(outline, 60.0 * size);
    let own = footing_at(pixel);
    let tooth = noise_on(own, 1.3 * size);
    let blots = noise_on(own, 35.0 * size);

    // The wash strays from the lines, and pools in the paper's hollows.
    let tint = tint_at(pixel + vec2i(round(second_hand.yz * size)));
    let tone = 0.5 * (dot(tint, vec3f(0.25, 0.6, 0.15)) + max(tint.r, max(tint.g, tint.b)));
    let hue = mix(vec3f(1.0), (tint + 0.08) / (max(tint.r, max(tint.g, tint.b)) + 0.08), 0.72);
    let wash = pow(hue * mix(1.0, tone, 0.55), vec3f(max(1.9 * (1.0 + 0.07 * blots.x + 0.06 * tooth.x), 0.0)));
    // Pencil takes on the paper's peaks first.
    let shading = 0.55 * smoothstep(-1.0, 1.6, tooth.y + 7.0 * (0.36 - tone) + 0.15 * blots.y);
    let reach = i32(max(round(size), 1.0));
    let first_line = wavy_line_at(pixel, 1.2 * size * hand.xy, reach) * saturate(0.8 + 0.2 * hand.z);
    let second_line = wavy_line_at(pixel, 1.7 * size * second_hand.xy, reach) * saturate(0.25 + 0.2 * second_hand.z);
    let pressure = saturate(0.9 + 0.15 * tooth.y);
    let bare = (1.0 - shading) * (1.0 - first_line * pressure) * (1.0 - second_line * pressure);
    textureStore(result, id.xy, vec4f(mix(GRAPHITE, PAPER * wash * (1.0 + 0.015 * tooth.z), pow(bare, 1.6)), 1.0));
}
