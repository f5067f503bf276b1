// A blended surface, which is lit and fogged as it is drawn.

@fragment
fn whole(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let color = base_color(in.uvs, in.color);
    let matter = weathered(matter_at(in, is_front, color.rgb), in.offset, Anchor());
    let is_orthographic = face.clip_from_offset[3].w != 0.0;
    let view = select(normalize(in.offset), face.forward, is_orthographic);
    let radiance = model_radiance(matter, in.offset, view);
    let seen = airlight_apply(airlight_transport(host_position(in.offset)), radiance);
    return vec4f(min(seen, vec3f(65504.0)), 1.0) * mix(color.a, 1.0, weather_cover() * saturate(20.0 * color.a));
}
