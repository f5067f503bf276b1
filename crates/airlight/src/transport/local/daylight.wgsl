// The light of sun, moon and sky in the volumes of one slice.

struct Daylight {
    // Pre-exposed, per unit of reduced opacity.
    light: vec3f,
    // The share of the sky that the host's occluders leave.
    openness: f32,
}

// Diffuse light in volumes that have no cache: the sky's, and the key light's own later scatterings. Light scatters
// about as often as a medium is thick, whatever its shape (Blanco and Fournier 2003).
fn uncached_radiance(optics: Optics, offset_m: vec3f, glance: Glance, key: vec3f, light_depth: f32, thickness: f32) -> vec3f {
    var sky = vec3f(0.0);
    for (var side = -1.0; side < 2.0; side += 2.0) {
        sky += overcast_irradiance(offset_m, side * glance.direction) * (0.5 + 0.75 * side * optics.reduced_g);
    }
    let trapping = 0.75 * thickness * (1.0 - optics.peak);
    let albedo = (optics.albedo - optics.peak) / (1.0 - optics.peak);
    let survival = 1.0 / (1.0 + trapping * (1.0 - albedo));
    let again = trapping / (1.0 + 0.3 * trapping) * exp(-light_depth * (1.0 - optics.peak) / (1.0 + trapping));
    let phase = henyey_greenstein(optics.reduced_g * optics.reduced_g, glance.cosine);
    return (max(sky, vec3f(0.0)) / PI + key * albedo * (again * phase)) * survival;
}

// `span` is the part of the slice that the volumes fill, and `depth` the true optical depth before it.
fn daylight_in(gathered: Gathered, optics: Optics, sight: Sight, cell: vec3u, span: vec2f, distance_m: f32, depth: f32) -> Daylight {
    let offset_m = sight.origin + sight.direction * distance_m;
    let light = frame.lights[frame.shadows.key];
    let glance = Glance(sight.direction, dot(sight.direction, light.direction), depth);
    let cached = gathered.cached / gathered.mixture.amount;
    var key = light.irradiance * light_transmittance(frame.shadows.key, offset_m);
    var light_depth = volumes_light_depth(offset_m, true);
    var diffuse = vec3f(0.0);
    if CACHED != 0u && cached > 0.0 {
        light_depth += cluster_light_depth(gathered.cluster, offset_m);
        diffuse = cached * cached_radiance(gathered.cluster, offset_m, sight.direction, optics.reduced_g);
    } else if has_clouds() {
        key *= cloud_transmittance(offset_m, site_at(offset_m).height_m);
    }
    // Of diffuse and of direct light.
    var left = vec2f(1.0, mapped_light(bundle_of(sight, cell.xy, frame.local.rays - 1.0), cell.z, span));
    if SHELTERED != 0u {
        left *= air_openness(offset_m);
    }
    if cached < 0.999 {
        diffuse += (1.0 - cached) * uncached_radiance(optics, offset_m, glance, key * mix(0.5, 1.0, left.y), light_depth, gathered.thickness);
    }
    let physical = Scattered(direct_scattering(optics, glance, light_depth), 0.0, 0.0, (optics.albedo - optics.peak) * diffuse);
    let scattered = styled(physical, optics, glance, light_depth);
    let emission = gathered.emission * (frame.eye.pre_exposure / gathered.mixture.amount);
    return Daylight((scattered.key * key * left.y + scattered.cached * left.x) / (1.0 - optics.peak) + emission, left.x);
}
