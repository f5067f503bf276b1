// Finds the parcel of water that lies over each texel. `query/tile.rs` does the same on the CPU.

fn parcel_at(tile: u32, place: vec2f) -> vec3f {
    return textureSampleLevel(parcels, tiling, place, 2u * tile, 0.0).xyz;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let turn = wave_tiles[id.z].turn;
    let here = (vec2f(id.xy) + 0.5) / f32(WAVE_SIDE);
    var home = here;
    var parcel = parcel_at(id.z, home);
    for (var round = 0; round < 3; round++) {
        home = here - complex_product(turn, parcel.yz);
        parcel = parcel_at(id.z, home);
    }
    let texel_m = 1.0 / (f32(WAVE_SIDE) * length(turn));
    let east = turn * (0.5 * texel_m);
    let north = vec2f(-east.y, east.x);
    let eastward = parcel_at(id.z, home + east) - parcel_at(id.z, home - east);
    let northward = parcel_at(id.z, home + north) - parcel_at(id.z, home - north);
    let slope = vec2f(eastward.x, northward.x) / max(texel_m + vec2f(eastward.y, northward.z), vec2f(0.3 * texel_m));
    textureStore(waves_out0, id.xy, 1u + 2u * id.z, vec4f(parcel, 0.0));
    store_levels(id.xy, 2u + 2u * id.z, vec4f(slope, textureSampleLevel(parcels, tiling, home, 2u * id.z + 1u, 0.0).xy));
}
