// Takes the air and fog within exclusions out of a transport that has them.

// Beyond each gap, light is what it would be less what the gap added, brightened by what the gap took.
fn without_excluded_fog(whole: Transport, sight: Sight, distance_m: f32, mask: u32) -> Transport {
    var added = vec3f(0.0);
    var gain = vec3f(1.0);
    for (var at_m = first_distance_m(sight); mask != 0u && at_m < distance_m;) {
        let gap = next_gap(mask, sight.origin, sight.direction, at_m);
        if gap.x >= distance_m {
            break;
        }
        let unhidden = detail_transmittance(coarse_detail(sight), gap.x);
        for (var side = 0u; side < 2u; side++) {
            let air = coarse_transport(sight, min(gap[side], distance_m), NO_DETAIL);
            let through = max(air.transmittance, vec3f(1e-15));
            if side == 0u {
                added += gain * air.light * unhidden;
                gain *= through;
            } else {
                gain /= through;
                added -= gain * air.light * unhidden;
            }
        }
        at_m = gap.y;
    }
    return Transport(max(added + gain * whole.light, vec3f(0.0)), min(gain * whole.transmittance, vec3f(1.0)));
}

// For what the camera sees. Clouds are marched coarsely, so a sight that never leaves an exclusion is made exact.
fn without_excluded(whole: Transport, sight: Sight, distance_m: f32) -> Transport {
    let first_m = first_distance_m(sight);
    let of_all = frame.local.excluding_fog & frame.local.excluding_clouds & frame.local.excluding_volumes;
    let gap = next_gap(of_all, sight.origin, sight.direction, first_m);
    if gap.x <= first_m && gap.y >= 0.9999 * distance_m {
        return Transport(vec3f(0.0), vec3f(1.0));
    }
    return without_excluded_fog(whole, sight, distance_m, frame.local.excluding_fog);
}
