// The sharp map is written twice, since the filter cannot read the texture that it writes.
fn store_sharp(texel: vec2u, sky: Transport) {
    let radiance = vec4f(min(sky.light + sky.transmittance * frame.night.glow, vec3f(HALF_MAX)), 1.0);
    textureStore(sharp_sky_out, texel, radiance);
    textureStore(probe_out, texel, radiance);
}
