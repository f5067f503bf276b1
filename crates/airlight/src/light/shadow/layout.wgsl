// Where things are in `field`.
//
// A texel of the layers' cascades is a ray toward the light, and its slices are heights on it. A cluster's texels are
// rays too, sliced evenly through its sphere.

const FIELD_SIZE = vec3f(f32(CASCADE_TEXELS), f32(CASCADE_TEXELS + CLUSTER_TEXELS), f32(FIELD_SLICES));
const OVERCAST_SLICE = SHADOW_SLICES + 1u;

// Interpolating depth itself would swell every shadow by a texel.
fn packed_depth(depth: vec3f) -> vec3f {
    return log(1.0 + depth);
}

fn unpacked_depth(packed: f32) -> f32 {
    return exp(packed) - 1.0;
}

// Across and along the light's heading, where the ray through a point has the reference height.
fn ray_place(offset_m: vec3f, height_m: f32) -> vec2f {
    let shear_m = (height_m - frame.shadows.reference_m) * frame.shadows.run;
    return vec2f(dot(offset_m, frame.shadows.side), dot(offset_m, frame.shadows.heading) - shear_m);
}

// From -1 to 1.
fn cascade_place(cascade: u32, ray_m: vec2f) -> vec2f {
    return (ray_m - frame.shadows.cascades[cascade].xy) * frame.shadows.cascades[cascade].zw;
}

// The third axis points at the light.
fn cluster_axes() -> mat3x3f {
    let light = frame.lights[frame.shadows.key].direction;
    return mat3x3f(frame.shadows.side, cross(light, frame.shadows.side), light);
}
