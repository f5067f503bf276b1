// What all that reads or writes the wave tiles shares.

const TAU = 2.0 * PI;

fn complex_product(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn unit_at(turns: f32) -> vec2f {
    return vec2f(cos(TAU * turns), sin(TAU * turns));
}
