// Finds what each pixel sees in the visibility buffer, and lights it.

@group(1) @binding(2) var visibility: texture_2d_array<u32>;
// The first layer of the models' G-buffer.
@group(1) @binding(3) var models: texture_2d_array<u32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= lens.size) {
        return;
    }
    let ray = pixel_ray(id.xy);
    if HAS_MODELS && textureLoad(models, ray.texel, ray.face, 0).x != 0u {
        return;
    }
    let seen = textureLoad(visibility, ray.texel, ray.face, 0);
    let depth_m = bitcast<f32>(seen.x) / ray.slant;
    var color = vec3f(lens.background);
    if depth_m > 0.0 && (lens.output == SHOWS_COLOR || shows_a_property()) {
        let offset = ray.origin + depth_m * ray.step;
        let view = normalize(ray.step);
        var surface = surface_at(offset, view, seen.y);
        let sheen = weather_land(&surface, offset);
        if shows_a_property() {
            color = property(offset, surface.albedo, surface.normal, surface.slope_normal);
        } else {
            color = radiance(surface, sheen, offset, view);
        }
    }
    store_surface(id.xy, color, depth_m);
}
