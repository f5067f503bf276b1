// Snow, frost and water on the land, which is otherwise matt.

// What shines on it: matter with no colour of its own, and how much of its gloss shows.
struct Sheen {
    matter: Matter,
    share: f32,
}

fn weather_land(surface: ptr<function, Surface>, offset: vec3f) -> Sheen {
    var matter: Matter;
    matter.albedo = (*surface).albedo;
    matter.normal = (*surface).normal;
    matter.geometric_normal = (*surface).slope_normal;
    matter.roughness = 1.0;
    // Grass and stones stand out of thin snow, and forest holds no puddles.
    matter.height = mix(0.55, 1.0, (*surface).foliage);
    matter = weathered(matter, offset, Anchor());
    // Most of a crown is the dark between its boughs.
    (*surface).albedo = mix(matter.albedo, (*surface).albedo, 0.72 * (*surface).foliage);
    (*surface).normal = normalize(mix(matter.normal, (*surface).normal, (*surface).foliage));
    (*surface).surroundings = snowed((*surface).surroundings);
    matter.albedo = vec3f(0.0);
    return Sheen(matter, saturate(5.0 * (1.0 - matter.roughness)) * (1.0 - (*surface).foliage));
}

// For unit irradiance, times pi as a matt surface's albedo is.
fn sheen_from(sheen: Sheen, view: vec3f, toward_light: vec3f) -> vec3f {
    if !IS_FROSTED {
        return vec3f(0.0);
    }
    return PI * sheen.share * reflected(sheen.matter, response_of(sheen.matter, view), view, toward_light);
}

// The sky in it, and the lamps.
fn sheen_radiance(sheen: Sheen, offset: vec3f, view: vec3f, openness: f32) -> vec3f {
    if !IS_FROSTED {
        return vec3f(0.0);
    }
    let response = response_of(sheen.matter, view);
    var sum = openness * sheen.share * gloss_albedo(response) * mirrored_sky(reflect(view, sheen.matter.normal), response.roughness);
    var search = lamp_search(offset, sheen.matter.geometric_normal, false);
    while next_lamp(&search) {
        sum += search.found.irradiance * sheen_from(sheen, view, search.found.toward) / PI;
    }
    return sum;
}
