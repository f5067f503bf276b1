// The light that a particle scatters toward the camera.

struct Matter {
    g: f32,
    // The share of its light that has been scattered so often that it has no direction left.
    bulk: f32,
    // Shadows and lamps are averaged this far to the sides, and up and down.
    blur_m: vec2f,
}

struct Lit {
    // Pre-exposed, for an albedo of 1.
    radiance: vec3f,
    // The sum of the directions that light comes from, and in w that of their weights.
    toward: vec4f,
}

fn with_beam(lit: Lit, matter: Matter, ahead: vec3f, direction: vec3f, irradiance: vec3f) -> Lit {
    // A thick white ball is on average about half as bright as a surface that faces the light.
    let radiance = irradiance * mix(henyey_greenstein(matter.g, dot(ahead, direction)), 0.5 / PI, matter.bulk);
    return Lit(lit.radiance + radiance, lit.toward + luminance(radiance) * vec4f(direction, 1.0));
}

fn light_on_particle(offset_m: vec3f, matter: Matter) -> Lit {
    let ahead = sight_toward(offset_m).direction;
    let up = site_at(offset_m).up;
    var open = vec2f(1.0, unshadowed_share(offset_m, up, matter.blur_m));
    if is_sheltered() {
        open *= air_openness(offset_m);
    }
    var lit = Lit();
    // The hemispheres above, below, and behind the particle or before it.
    let lobe = abs(matter.g) * (1.0 - matter.bulk);
    for (var half = 0u; half < 3u; half++) {
        let normal = select(up * (1.0 - 2.0 * f32(half)), ahead * select(1.0, -1.0, matter.g < 0.0), half == 2u);
        let radiance = overcast_irradiance(offset_m, normal) * (open.x * select(0.5 - 0.5 * lobe, lobe, half == 2u) / PI);
        lit = Lit(lit.radiance + radiance, lit.toward + luminance(radiance) * vec4f(normal * f32(half < 2u), 1.0));
    }
    for (var index = 0u; index < frame.eye.light_count; index++) {
        let light = frame.lights[index];
        let shadow = select(open.x, open.y, index == frame.shadows.key);
        lit = with_beam(lit, matter, ahead, light.direction, light.irradiance * shadowed_transmittance(index, offset_m) * shadow);
    }
    let position = offset_m / frame.eye.metres_per_unit;
    for (var lamp = airlight_next_light(position, 0u); lamp != airlight_no_light; lamp = airlight_next_light(position, lamp + 1u)) {
        // The point stands for its surroundings, so it must not flare up as it passes a lamp.
        let apart_m = locals.lamps[lamp].offset_m - offset_m;
        let spread = dot(apart_m, apart_m) / (dot(apart_m, apart_m) + matter.blur_m.x * matter.blur_m.x);
        let irradiance = airlight_light_irradiance(lamp, position) * (spread * locals.lamps[lamp].fog_gain);
        lit = with_beam(lit, matter, ahead, airlight_light_direction(lamp, position), irradiance);
    }
    return lit;
}
