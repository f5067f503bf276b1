// Reads the material of a fragment.

fn matter_at(in: Varyings, is_front: bool, albedo: vec3f) -> Matter {
    let side = select(-1.0, 1.0, is_front || material.keeps_normals == 1u);
    let smooth_normal = unit_or(in.normal, vec3f(0.0, 1.0, 0.0));
    var normal = smooth_normal;
    var height = 0.5;
    if has_map(2u) {
        let texel = read_map(2u, normal_map, normal_sampler, in.uvs);
        let bump = 2.0 * texel.xyz - 1.0;
        height = select(height, texel.a, has_map(RELIEF));
        let tangent = unit_or(in.tangent.xyz - normal * dot(normal, in.tangent.xyz), vec3f(0.0));
        let across = bump.x * tangent + bump.y * sign(in.tangent.w) * cross(normal, tangent);
        normal = unit_or(material.normal_scale * across + bump.z * normal, normal);
    }
    let face_normal = unit_or(cross(dpdy(in.offset), dpdx(in.offset)), smooth_normal);
    let leaf_normal = select(face_normal, -face_normal, dot(face_normal, smooth_normal) < 0.0);
    let finish = read_map(1u, finish_map, finish_sampler, in.uvs);

    var matter: Matter;
    matter.albedo = albedo;
    matter.metallic = material.metallic * finish.b;
    matter.roughness = material.roughness * finish.g;
    matter.normal = side * normal;
    matter.geometric_normal = side * select(smooth_normal, leaf_normal, material.translucency > 0.0);
    matter.occlusion = mix(1.0, read_map(3u, occlusion_map, occlusion_sampler, in.uvs).r, material.occlusion_strength);
    matter.emitted = material.emissive_nits * in.emission * read_map(4u, emissive_map, emissive_sampler, in.uvs).rgb;
    matter.translucency = material.translucency;
    matter.is_unlit = material.is_unlit == 1u;
    matter.height = height;
    return matter;
}
