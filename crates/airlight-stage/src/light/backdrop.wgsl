// Puts lamplight and the shadows of models on the planet's ground, which the library has already drawn.

struct Backdrop {
    // The ground's normal below the camera, and the camera's height above it.
    up: vec3f,
    height_m: f32,
    albedo: vec3f,
}

@group(1) @binding(0) var<uniform> backdrop: Backdrop;
@group(1) @binding(1) var picture: texture_2d<f32>;
@group(1) @binding(2) var depths: texture_2d<f32>;
@group(1) @binding(3) var result: HdrTarget;

fn relit(color: vec3f, offset: vec3f) -> vec3f {
    let up = backdrop.up;
    let shadow = cast_shadow(offset, up, false);
    let openness = sky_openness(offset, up);
    let from_lamps = lamp_irradiance(offset, up, up);
    if shadow == 1.0 && openness == 1.0 && all(from_lamps == vec3f(0.0)) {
        return color;
    }
    let position = host_position(offset);
    let toward_sun = lens.terrain_from_host * airlight_sun_direction();
    let toward_moon = lens.terrain_from_host * airlight_moon_direction();
    let sun = airlight_sunlight(position) * saturate(dot(up, toward_sun));
    let moon = airlight_moonlight(position) * saturate(dot(up, toward_moon));
    let sky = airlight_sky_irradiance(position, host_direction(up));
    let lost = sun * (1.0 - shadow_from(toward_sun, shadow)) + moon * (1.0 - shadow_from(toward_moon, shadow)) + sky * (1.0 - openness);

    // Only the ground's own share of the pixel is dimmed, and not the light of the air before it.
    let transport = airlight_transport(position);
    let ground = max(color - airlight_inscatter(transport), vec3f(0.0));
    let gained = airlight_transmittance(transport) * backdrop.albedo * from_lamps / PI;
    return color - ground * saturate(lost / max(sun + moon + sky, vec3f(1e-30))) + gained;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= lens.size) {
        return;
    }
    var color = textureLoad(picture, id.xy, 0);
    let ray = pixel_ray(id.xy);
    let height_m = backdrop.height_m + dot(backdrop.up, ray.origin);
    let descent = -dot(backdrop.up, ray.step);
    if textureLoad(depths, id.xy, 0).x == 0.0 && height_m > 0.0 && descent > 1e-4 {
        let offset = ray.origin + ray.step * (height_m / descent);
        color = vec4f(min(relit(color.rgb, offset), vec3f(LARGEST_RADIANCE)), color.a);
    }
    textureStore(result, id.xy, color);
}
