// Reads the shadow volume.

fn read_field(texel: vec3f) -> vec3f {
    return textureSampleLevel(field, clamped, texel / FIELD_SIZE, 0.0).rgb;
}

fn square_texel(place: vec2f, count: u32) -> vec2f {
    return vec2f(node_texel(0.5 + 0.5 * place.x, count), node_texel(0.5 + 0.5 * place.y, count));
}

// Light below the layers, as shares of what a clear sky would give.
struct Overcast {
    // Of the key light: what comes straight through on average, and what comes through diffusely.
    direct: f32,
    diffused: f32,
    sky: f32,
}

// Below all layers.
fn overcast_below(offset_m: vec3f) -> vec3f {
    // Diffuse light comes from overhead, and not from the light's direction.
    let place = cascade_place(2u, ray_place(offset_m, dot(frame.shadows.deck_m, vec2f(0.5))));
    return read_field(vec3f(square_texel(place, OVERCAST_TEXELS), f32(OVERCAST_SLICE) + 0.5));
}

fn overcast_at(offset_m: vec3f, height_m: f32) -> Overcast {
    let deck_m = frame.shadows.deck_m;
    let below = saturate((deck_m.y - height_m) / (deck_m.y - deck_m.x));
    if frame.shadows.layered == 0u || below == 0.0 {
        return Overcast(1.0, 0.0, 1.0);
    }
    let shares = mix(vec3f(1.0, 0.0, 1.0), overcast_below(offset_m), below);
    return Overcast(shares.x, shares.y, shares.z);
}

// Below a share of the layers' cover.
fn overcast_under(offset_m: vec3f, cover: f32) -> Overcast {
    if cover <= 0.0 {
        return Overcast(1.0, 0.0, 1.0);
    }
    let all = overcast_below(offset_m);
    let shares = pow(max(vec3f(all.x, all.x + all.y, all.z), vec3f(1e-4)), vec3f(cover));
    return Overcast(shares.x, shares.y - shares.x, shares.z);
}

fn cascade_depth(cascade: u32, ray_m: vec2f, slice: f32) -> f32 {
    return read_field(vec3f(square_texel(cascade_place(cascade, ray_m), CASCADE_TEXELS), slice))[cascade];
}

// Optical depth of the layers toward the light, and in y how well the cascades know it, from 0 to 1.
fn layers_depth(offset_m: vec3f, height_m: f32) -> vec2f {
    let shadows = frame.shadows;
    if shadows.layered == 0u || height_m >= shadows.top_m {
        return vec2f(0.0, 1.0);
    }
    let ray_m = ray_place(offset_m, height_m);
    let slice = node_texel((height_m - shadows.base_m) / (shadows.top_m - shadows.base_m), SHADOW_SLICES + 1u);
    let inner = abs(cascade_place(0u, ray_m));
    // Each cascade is four times as wide as the last. They are centred to within a texel of their own.
    let level = max(0.5 * log2(max(inner.x, inner.y) / 0.97) + 1.0, 0.0);
    let cascade = min(u32(level), 2u);
    let fade = saturate((level - f32(cascade) - 0.8) * 5.0);
    var packed = cascade_depth(cascade, ray_m, slice);
    if cascade == 2u {
        return vec2f(unpacked_depth(packed), shadows.resolved * (1.0 - fade));
    }
    if fade > 0.0 {
        packed = mix(packed, cascade_depth(cascade + 1u, ray_m, slice), fade);
    }
    return vec2f(unpacked_depth(packed), shadows.resolved);
}

const NO_CLUSTER = 99u;

// Optical depth toward the light of all clusters but one.
fn clusters_depth(offset_m: vec3f, except: u32) -> f32 {
    var depth = 0.0;
    for (var index = 0u; index < frame.shadows.cluster_count; index++) {
        let sphere = frame.shadows.spheres[index];
        let place = (offset_m - sphere.xyz) * cluster_axes() / sphere.w;
        if index != except && dot(place.xy, place.xy) < 1.0 {
            let corner = vec2f(vec2u(index * CLUSTER_TEXELS, CASCADE_TEXELS));
            let texel = vec3f(corner + square_texel(place.xy, CLUSTER_TEXELS), node_texel(0.5 + 0.5 * place.z, SHADOW_SLICES + 1u));
            depth += unpacked_depth(read_field(texel).r);
        }
    }
    return depth;
}

// The share of the key light that gets past all detailed media.
fn cloud_transmittance(offset_m: vec3f, height_m: f32) -> f32 {
    let layers = layers_depth(offset_m, height_m);
    var through = exp(-layers.x);
    if layers.y < 1.0 {
        through = mix(overcast_at(offset_m, height_m).direct, through, layers.y);
    }
    return through * exp(-clusters_depth(offset_m, NO_CLUSTER));
}

// The other light casts no shadows, but is dimmed as much as the key light is on average.
fn cloud_transmittance_of(index: u32, offset_m: vec3f, height_m: f32) -> f32 {
    if index == frame.shadows.key {
        return cloud_transmittance(offset_m, height_m);
    }
    return overcast_at(offset_m, height_m).direct;
}
