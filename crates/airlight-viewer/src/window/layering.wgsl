// Lays the panels over an HDR picture, and writes scRGB.

struct Placing {
    // The picture's corners, in pixels.
    low: vec2f,
    high: vec2f,
    white: f32,
}

@group(0) @binding(0) var panels: texture_2d<f32>;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var smoothly: sampler;
@group(0) @binding(3) var<uniform> placing: Placing;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

// The panels' colours and soft edges are meant to be blended as sRGB codes.
@fragment
fn layered(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var light = vec3f(0.0);
    if all(position.xy >= placing.low) && all(position.xy < placing.high) {
        light = textureSampleLevel(picture, smoothly, (position.xy - placing.low) / (placing.high - placing.low), 0.0).rgb;
    }
    let over = textureLoad(panels, vec2u(position.xy), 0);
    let under = select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, 12.92 * light, light <= vec3f(0.0031308));
    let code = over.rgb + under * (1.0 - over.a);
    return vec4f(placing.white * select(pow((code + 0.055) / 1.055, vec3f(2.4)), code / 12.92, code <= vec3f(0.04045)), 1.0);
}
