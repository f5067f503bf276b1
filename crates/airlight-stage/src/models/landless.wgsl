// In place of land/over.wgsl, where there is no terrain.

fn land_light(offset: vec3f) -> LandLight {
    return NO_LAND;
}
