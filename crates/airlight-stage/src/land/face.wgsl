// The flat picture that is being rasterised.

struct Face {
    clip_from_offset: mat4x4f,
    forward: vec3f,
}

@group(1) @binding(0) var<uniform> face: Face;
