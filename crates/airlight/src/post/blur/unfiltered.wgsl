// Single precision cannot be filtered by a sampler. `filtered.wgsl` has the same function.

fn blurred_at(place: vec2f) -> vec4f {
    let at = vec4u(pixel_at(floor(place)), pixel_at(ceil(place)));
    let upper = mix(textureLoad(blurred, at.xy, 0), textureLoad(blurred, at.zy, 0), fract(place.x));
    return mix(upper, mix(textureLoad(blurred, at.xw, 0), textureLoad(blurred, at.zw, 0), fract(place.x)), fract(place.y));
}
