// A puff's own space, in which it is the unit ball.

// The lit points are this far to each side of the centre, and above and below it.
const LIT_SPAN = vec2f(0.5, 0.3);

fn to_ball(vector_m: vec3f, radius_m: f32, up: vec4f) -> vec3f {
    return vector_m / radius_m + up.xyz * dot(vector_m, up.xyz) * (1.0 / up.w - 1.0 / radius_m);
}

fn from_ball(vector: vec3f, radius_m: f32, up: vec4f) -> vec3f {
    return vector * radius_m + up.xyz * dot(vector, up.xyz) * (up.w - radius_m);
}
