@group(0) @binding(0) var color: texture_storage_2d<rgba16float, write>;
@group(0) @binding(1) var depth: texture_storage_2d<r32float, write>;

// The lower half of the picture is a red wall, 100 m away.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let position = vec3f(0.0, 0.0, -100.0);
    let normal = vec3f(0.0, 0.0, 1.0);
    let light = airlight_sunlight(position) * dot(normal, airlight_sun_direction()) + airlight_sky_irradiance(position, normal);
    textureStore(color, id.xy, vec4f(vec3f(0.6, 0.05, 0.05) / 3.14159 * light, 1.0));
    textureStore(depth, id.xy, vec4f(select(0.0, 100.0, id.y >= 8u)));
}

// It only has to compile.
fn every_other_function(place: vec3f, way: vec3f, atlas: texture_2d<f32>, linear: sampler) {
    var vector: vec3f = airlight_moon_direction() + airlight_moonlight(place) + airlight_sun_transmittance(place);
    var number: f32 = airlight_water_depth(place) + airlight_sky_visibility(place, way) + airlight_ambient_occlusion(place, way);
    for (var at = airlight_next_light(place, 0u); at != airlight_no_light; at = airlight_next_light(place, at + 1u)) {
        let id: u32 = airlight_light_id(at);
        vector += airlight_light_direction(at, place) + airlight_light_irradiance(at, place);
    }
    let transport: AirlightTransport = airlight_transport(place);
    vector += airlight_apply(transport, vector) + airlight_inscatter(transport) + airlight_transmittance(transport);
    vector += airlight_reflection(way, number) + airlight_coherent_noise(place, number);

    var surface: AirlightSurface = airlight_surface(place, way, way, vector, number, number);
    surface = airlight_with_object(airlight_with_height(surface, number), place, mat3x3f(), way, number);
    let weather: AirlightWeather = airlight_weather(airlight_with_exposure(surface, number));
    vector += airlight_color(weather) + airlight_normal(weather);
    number += airlight_roughness(weather) + airlight_metallic(weather) + airlight_cover(weather) + airlight_glitter(weather, way);

    let packed: vec4f = airlight_pack_depth(number, number);
    number += airlight_unpack_depth(packed, number) + airlight_linear_depth(number, mat4x4f()) + airlight_soft_fade(number, number, number, number);
    let texel: vec4f = airlight_face_sample(atlas, linear, 0u, way.xy, way.xy, way.xy) + airlight_face_sample_level(atlas, linear, 0u, way.xy, number);
}
