// Fills the maps of the nearest water's waves, and after them that of the caustics. One more row of
// workgroups finds nine heights about the lens.

// The cascade before that of the caustics focuses light too, but more gently than its curvature would say.
const BROAD_FOCUSING = 0.25 * 2.2;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let id = invocation + vec3u(0u, LENS_ONLY * CASCADE_TEXELS, 0u);
    if id.z == WATER_MAPS {
        if id.y < CASCADE_TEXELS {
            textureStore(field_out, vec3u(id.xy, WATER_SLICE + WATER_MAPS), gathered_gains(id.xy));
        }
        return;
    }
    let water = nearest_water();
    let own = &frame.water[water];
    let map = frame.waters.maps[id.z];
    let at_lens = id.y >= CASCADE_TEXELS;
    var place_m = (vec2f(id.xy) + 0.5 - 0.5 * f32(CASCADE_TEXELS)) / map.z - map.xy;
    if at_lens {
        if id.z > 0u || id.y > CASCADE_TEXELS || id.x >= 9u {
            return;
        }
        place_m = (vec2f(vec2u(id.x % 3u, id.x / 3u)) - 1.0) * frame.waters.port_m;
    }
    var gain = 1.0;
    if is_river(water) {
        let ribbon = ribbon_at(water, vec3f((*own).eye_m + place_m, (*own).height_m));
        place_m = ribbon.place_m;
        gain = river_gain(water, ribbon.speed) * f32(ribbon.distance_m < NEVER);
    }
    let found = waves_at(water, place_m, gain, select(0.03 / map.z, 0.0, at_lens)) * vec3f(f32(frame.waters.steps > 0u), 1.0, 1.0);
    if at_lens {
        locals.water_port[id.x] = found.x;
        return;
    }
    var focusing = 0.0;
    if (*own).caustic - 1u < (*own).cascade_count && id.z == 0u {
        let cascade = (*own).cascades[(*own).caustic - 1u];
        let gathering = textureSampleLevel(waves, tiling, tile_place(cascade, found.yz), cascade.layer + 1u, 0.0).z;
        // Choppy troughs are wider than crests, which would take light away on average. That counts twice here, since the
        // place has been through this cascade's own shift.
        focusing = BROAD_FOCUSING * gain * (gathering + 2.0 * (*own).choppiness * cascade.slope_variance);
    }
    textureStore(field_out, vec3u(id.xy, WATER_SLICE + id.z), vec4f(found.x, place_m - found.yz, focusing));
}
