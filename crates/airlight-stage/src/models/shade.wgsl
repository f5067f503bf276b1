// Lights the pixels that show a model.

@group(1) @binding(2) var first_layer: texture_2d_array<u32>;
@group(1) @binding(3) var second_layer: texture_2d_array<u32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= lens.size) {
        return;
    }
    let ray = pixel_ray(id.xy);
    let first = textureLoad(first_layer, ray.texel, ray.face, 0);
    if first.x == 0u {
        return;
    }
    let depth_m = bitcast<f32>(first.x) / ray.slant;
    let offset = ray.origin + depth_m * ray.texel_step;
    let matter = weathered(unpack_matter(Packed(first, textureLoad(second_layer, ray.texel, ray.face, 0))), offset, anchor_at(ray));
    var color = vec3f(0.0);
    if lens.output == SHOWS_COLOR {
        color = model_radiance(matter, offset, normalize(ray.step));
    } else if shows_a_property() {
        color = property(offset, matter.albedo, matter.normal, open_side(matter));
    }
    store_surface(id.xy, color, depth_m);
}
