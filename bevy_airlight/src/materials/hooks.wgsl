// This is appended to `bevy_pbr::pbr_functions`. The library's light is pre-exposed, and Bevy's is exposed at the end.

#ifdef AIRLIGHT_LIGHT
#import bevy_airlight::exported as airlight
#else ifdef AIRLIGHT_TRANSPORT
#import bevy_airlight::exported as airlight
#endif

fn from_camera(world_position: vec3f) -> vec3f {
    return world_position - view_bindings::view.world_position;
}

#ifndef PREPASS_FRAGMENT
#ifdef AIRLIGHT_LIGHT
// As in `shadows.rs`.
const SAME_DIRECTION: f32 = 0.99999;

// Of the surface that is being lit.
var<private> surface_weather: airlight::AirlightWeather;
var<private> face_normal: vec3f;
#endif

fn directional_light_with_airlight(index: u32, input: ptr<function, lighting::LightingInput>, has_diffuse: bool) -> vec3f {
    let returned = lighting::directional_light(index, input, has_diffuse);
#ifdef AIRLIGHT_LIGHT
    let toward = view_bindings::lights.directional_lights[index].direction_to_light;
    let position = from_camera((*input).P);
    var arriving: vec3f;
    if dot(toward, airlight::airlight_sun_direction()) > SAME_DIRECTION {
        arriving = airlight::airlight_sunlight(position);
    } else if dot(toward, airlight::airlight_moon_direction()) > SAME_DIRECTION {
        arriving = airlight::airlight_moonlight(position);
    } else {
        return returned;
    }
    let glitter = airlight::airlight_glitter(surface_weather, toward) * step(0.0, dot((*input).layers[LAYER_BASE].N, toward));
    let given = max(view_bindings::lights.directional_lights[index].color.rgb, vec3f(1e-20));
    return (returned / given + glitter) * arriving / view_bindings::view.exposure;
#else
    return returned;
#endif
}

fn ambient_light_with_airlight(
    world_position: vec4f, normal: vec3f, to_camera: vec3f, facing: f32,
    diffuse_color: vec3f, specular_color: vec3f, perceptual_roughness: f32, occlusion: vec3f,
) -> vec3f {
    var light = ambient::ambient_light(world_position, normal, to_camera, facing, diffuse_color, specular_color, perceptual_roughness, occlusion);
#ifdef AIRLIGHT_LIGHT
    let position = from_camera(world_position.xyz);
    let sky = airlight::airlight_sky_irradiance(position, normal) / 3.14159265;
#ifdef AIRLIGHT_REFLECTION
    let is_sunk = airlight::airlight_water_depth(position) > 0.0;
    let mirrored = select(airlight::airlight_reflection(reflect(-to_camera, normal), perceptual_roughness), sky, is_sunk);
#else
    let mirrored = sky;
#endif
    // Bevy takes a reflectance under 2% to mean that a surface has no gloss at all.
    let gloss = lighting::EnvBRDFApprox(specular_color, lighting::F_AB(perceptual_roughness, facing)) * saturate(dot(specular_color, vec3f(16.5)));
    var returned = mirrored * gloss;
#ifndef LIGHTMAP
    returned += sky * diffuse_color;
#endif
    let open = airlight::airlight_sky_visibility(position, faceForward(face_normal, -normal, face_normal));
    light += returned * occlusion * open / view_bindings::view.exposure;
#endif
    return light;
}

fn apply_pbr_lighting(given: pbr_types::PbrInput) -> vec4f {
    var input = given;
#ifdef AIRLIGHT_LIGHT
    face_normal = normalize(given.world_normal);
    surface_weather = airlight::airlight_weather(airlight::airlight_surface(
        from_camera(given.world_position.xyz), face_normal, given.N,
        given.material.base_color.rgb, given.material.perceptual_roughness, given.material.metallic,
    ));
    let cover = airlight::airlight_cover(surface_weather);
    input.N = airlight::airlight_normal(surface_weather);
    input.material.base_color = vec4f(airlight::airlight_color(surface_weather), mix(given.material.base_color.a, 1.0, cover * step(0.02, given.material.base_color.a)));
    input.material.perceptual_roughness = airlight::airlight_roughness(surface_weather);
    input.material.metallic = airlight::airlight_metallic(surface_weather);
    input.material.emissive = vec4f(given.material.emissive.rgb * (1.0 - 0.9 * cover), given.material.emissive.a);
    input.material.specular_transmission *= 1.0 - cover;
#endif
    return light_without_airlight(input);
}
#endif

// Opaque surfaces are fogged afterwards, from their depth.
fn main_pass_post_lighting_processing(input: pbr_types::PbrInput, lit: vec4f) -> vec4f {
    let color = finish_without_airlight(input, lit);
#ifdef AIRLIGHT_TRANSPORT
    if (input.material.flags & pbr_types::STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT) == 0u {
        return color;
    }
    let transport = airlight::airlight_transport(from_camera(input.world_position.xyz));
    let through = airlight::airlight_transmittance(transport);
    let added = airlight::airlight_inscatter(transport);
#ifdef BLEND_MULTIPLY
    return vec4f(mix(vec3f(color.a), color.rgb, through), color.a);
#else ifdef BLEND_PREMULTIPLIED_ALPHA
    return vec4f(color.rgb * through + added * color.a, color.a);
#else
    // What shows through glass has its fog already.
    let clear = input.material.specular_transmission * input.material.base_color.rgb;
    return vec4f(color.rgb * mix(through, vec3f(1.0), clear) + added * (1.0 - clear), color.a);
#endif
#else
    return color;
#endif
}
