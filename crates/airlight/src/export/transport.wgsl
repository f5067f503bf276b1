// What lies between the camera and a point. Read it through the functions below.
struct AirlightTransport {
    hidden: Transport,
}

fn air_before(sight: Sight, distance_m: f32, cloudy: bool) -> Transport {
    let air = carry(sight, distance_m, TO_SURFACE);
    if cloudy {
        return Transport(air.light * cloud_shade(sight, distance_m), air.transmittance);
    }
    return Transport(air.light, air.transmittance);
}

// The position is relative to the camera, in the host's axes and units.
fn airlight_transport(position: vec3f) -> AirlightTransport {
    let offset_m = position * frame.eye.metres_per_unit;
    var sight = sight_toward(offset_m);
    let distance_m = dot(offset_m - sight.origin, sight.direction);
    let cloudy = frame.shadows.layered + frame.shadows.cluster_count > 0u;
    let near_shaded = frame.near.length_m > 0.0;
    if cloudy || near_shaded {
        sight.clip = present_place(offset_m) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0) + frame.lens.jitter;
    }
    let air = air_before(sight, distance_m, cloudy);
    var transport = air;
    var found = NO_DETAIL;
    if cloudy {
        found = detail_from(read_shade(sight.clip, f32(SHADE_SLICES) + 0.5), read_shade(sight.clip, f32(SHADE_SLICES) + 1.5));
        transport = behind_detail(air, found, share_before(found, distance_m));
    }
    if near_shaded {
        let near_m = min(distance_m, near_end_m());
        var near = air.light;
        if distance_m > near_m {
            near = near_part(air.light, air_before(sight, near_m, cloudy).light, distance_m);
        }
        transport.light = max(transport.light - near * near_loss(sight, near_m) * unhidden_before(found, near_m), vec3f(0.0));
    }
    return AirlightTransport(hazed_surface(transport, sight, distance_m, projected_depth(offset_m)));
}

// Pre-exposed light added on the way.
fn airlight_inscatter(transport: AirlightTransport) -> vec3f {
    return transport.hidden.light;
}

// The share of the point's radiance that reaches the camera.
fn airlight_transmittance(transport: AirlightTransport) -> vec3f {
    return transport.hidden.transmittance;
}

// A surface's pre-exposed colour as the camera sees it. Apply this before multiplying by alpha.
fn airlight_apply(transport: AirlightTransport, color: vec3f) -> vec3f {
    return color * transport.hidden.transmittance + transport.hidden.light;
}
