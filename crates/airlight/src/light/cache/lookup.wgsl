// Reads the clusters' caches.

fn read_cache(index: u32, offset_m: vec3f, half: u32) -> vec4f {
    let place = clamp(cache_place(media.clusters[index], offset_m), vec3f(0.5), vec3f(f32(CACHE_CELLS) - 0.5));
    let texel = place + vec3f(vec3u(half, 0u, index) * CACHE_CELLS);
    return textureSampleLevel(light_cache, clamped, texel / vec3f(textureDimensions(light_cache)), 0.0);
}

// Optical depth toward the key light, of all detailed media.
fn cached_depth(index: u32, offset_m: vec3f) -> f32 {
    return read_cache(index, offset_m, 0u).a;
}

// Pre-exposed diffuse radiance after a scattering of mean cosine `g`, as seen looking along `direction`.
fn cached_radiance(index: u32, offset_m: vec3f, direction: vec3f, g: f32) -> vec3f {
    let mean = read_cache(index, offset_m, 0u).rgb;
    let toward_eye = -dot(read_cache(index, offset_m, 1u).xyz, direction) / max(luminance(mean), 1e-9);
    return mean * (max(1.0 + g * toward_eye, 0.0) * cache_unit());
}
