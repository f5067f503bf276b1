// Pre-exposed radiance of the sky from a unit direction, as seen from the camera, blurred for a GGX perceptual
// roughness from 0 to 1. It has no sun or moon disc, since the host shades those as lights.
fn airlight_reflection(direction: vec3f, roughness: f32) -> vec3f {
    return probe_radiance(direction, roughness);
}
