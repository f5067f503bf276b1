// Walks the lights on a surface other than sun and moon: the library's, under the models' shadows, and then glTF's
// directional ones.

struct Lamplight {
    toward: vec3f,
    irradiance: vec3f,
}

struct LampSearch {
    offset: vec3f,
    // Without bumps.
    normal: vec3f,
    is_leaf: bool,
    next_light: u32,
    next_beam: u32,
    found: Lamplight,
}

fn lamp_search(offset: vec3f, normal: vec3f, is_leaf: bool) -> LampSearch {
    return LampSearch(offset, normal, is_leaf, 0u, 0u, Lamplight());
}

fn next_lamp(search: ptr<function, LampSearch>) -> bool {
    let position = host_position((*search).offset);
    var at = airlight_no_light;
    if (*search).next_beam == 0u {
        at = airlight_next_light(position, (*search).next_light);
    }
    if at != airlight_no_light {
        var irradiance = airlight_light_irradiance(at, position);
        if any(irradiance > vec3f(0.0)) {
            irradiance *= lamp_shadow(airlight_light_id(at), (*search).offset, (*search).normal, (*search).is_leaf);
        }
        (*search).found = Lamplight(lens.terrain_from_host * airlight_light_direction(at, position), irradiance);
        (*search).next_light = at + 1u;
        return true;
    }
    if (*search).next_beam == beam_count() {
        return false;
    }
    let parallel = beam((*search).next_beam);
    (*search).found = Lamplight(parallel[0], parallel[1]);
    (*search).next_beam++;
    return true;
}

// On a matt surface, whose bumps turn it from `plain_normal` to `normal`.
fn lamp_irradiance(offset: vec3f, normal: vec3f, plain_normal: vec3f) -> vec3f {
    var irradiance = vec3f(0.0);
    var search = lamp_search(offset, plain_normal, false);
    while next_lamp(&search) {
        irradiance += search.found.irradiance * saturate(dot(normal, search.found.toward));
    }
    return irradiance;
}
