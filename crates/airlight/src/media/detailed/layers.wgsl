// The density of cloud layers.
//
// A cloud is a rough signed distance: a dome over a 2D field of cells, pushed out by billows and then by finer detail.
// Keeping it in metres gives edges the same sharpness on clouds of any size, and tells a march how far it may skip.

// Clouds lean downwind by this much for each metre of height.
const LEAN = 0.12;
// Detail moves the surface out by at most this many of its standard deviations.
const DETAIL_REACH = 3.5;

// A point, as every layer sees it.
struct Aloft {
    offset_m: vec3f,
    // From the ground below the camera to the ground below the point.
    ground_m: vec3f,
    height_m: f32,
    up: vec3f,
    radius_m: f32,
}

fn aloft_at(offset_m: vec3f) -> Aloft {
    let site = site_at(offset_m);
    let ground_m = offset_m - site.up * site.height_m + frame.eye.up * frame.eye.height_m;
    return Aloft(offset_m, ground_m, site.height_m, site.up, site.radius_m);
}

// The point at a height, a level offset from the camera. To second order, which holds for a hundred kilometres.
fn aloft_over(level_m: vec3f, height_m: f32) -> Aloft {
    let tilt = level_m / frame.eye.radius_m;
    let drop_m = 0.5 * dot(level_m, tilt);
    let ground_m = level_m - tilt * height_m - frame.eye.up * drop_m;
    let offset_m = level_m + frame.eye.up * (height_m - frame.eye.height_m - drop_m);
    return Aloft(offset_m, ground_m, height_m, frame.eye.up + tilt, frame.eye.radius_m);
}

// The level that the cells must exceed for there to be cloud. It changes only over many kilometres.
fn cloud_threshold(layer: LayerUniform, ground_m: vec3f) -> f32 {
    var coverage = layer.coverage;
    if layer.map_size.x > 0.0 {
        let place = vec3f(dot(layer.map_u, vec4f(ground_m, 1.0)), dot(layer.map_v, vec4f(ground_m, 1.0)), 0.5);
        coverage *= stacked_value(weather_maps, layer.map_slice, layer.map_size, place);
    }
    coverage = clamp(coverage, 1e-5, 0.9995);
    // The logistic approximation to the normal distribution's quantile.
    let level = log((1.0 - coverage) / coverage) / 1.7;
    let region = noise_at(layer.region, to_noise_axes(ground_m)).a;
    return level * sqrt(1.0 + layer.variation * layer.variation) - region * layer.variation;
}

// The same, given it for a point nearby. Procedural regions change too slowly to matter, but a weather map may not.
fn threshold_near(layer: LayerUniform, point: Aloft, nearby: f32) -> f32 {
    if layer.map_size.x > 0.0 {
        return cloud_threshold(layer, point.ground_m);
    }
    return nearby;
}

// A layer near a point, before its detail.
struct Shape {
    // Positive inside.
    depth_m: f32,
    // 0 at a cloud's edge, and about 1 where it reaches its full height.
    strength: f32,
    // Of the way from base to top.
    height: f32,
    // Above the ragged base.
    above_base_m: f32,
    // 1 where the surface is crisp, and 0 where it is evaporating into wisps.
    firmness: f32,
    // 1, but 0 in an anvil, which is thin ice.
    water: f32,
}

// The strength that a cloud needs to reach a height.
fn needed_strength(height: f32) -> f32 {
    let tuck = saturate(1.0 - 7.0 * height);
    return height * (0.85 * sqrt(height) + 0.13 / (1.03 - height)) + 0.04 * tuck * tuck - 0.03;
}

// The share of the layer's thickness that a cloud of some strength reaches: roughly the inverse of the above.
fn reached_height(strength: f32) -> f32 {
    let positive = max(strength, 0.0);
    return (positive + 0.03) / (positive + 0.38);
}

// 0 at the layer's base and 1 at its top.
fn height_in_layer(layer: LayerUniform, point: Aloft) -> f32 {
    return saturate((point.height_m - layer.base_m) / layer.thickness_m);
}

fn layer_shape(layer: LayerUniform, point: Aloft, threshold: f32) -> Shape {
    let above_m = point.height_m - layer.base_m;
    let height = height_in_layer(layer, point);
    let cells = noise_at(layer.cells, to_noise_axes(point.ground_m - layer.downwind * (LEAN * above_m)));
    let billows = noise_at(layer.billows, to_noise_axes(point.offset_m));
    let strength = (cells.r - threshold) / layer.span;
    // Near the top the true slope is so steep that clear air would seem to be beside cloud, and billows would fill it.
    let slope = vec2f(7.0 / (layer.size_m * layer.span), (0.3 + 1.6 * sqrt(height)) / layer.thickness_m);
    var depth_m = (strength - needed_strength(height)) / length(slope);
    var bulge = mix(0.55, 1.2, saturate(5.0 * height));
    var water = 1.0;
    if layer.anvil > 0.0 {
        // Strong towers spread out downwind below the top, smooth and icy.
        let spread = noise_at(layer.cells, to_noise_axes(point.ground_m - layer.downwind * (0.5 * layer.thickness_m))).r;
        let reach = (mix(cells.r, spread, 0.6) - threshold) / layer.span - 0.25;
        let anvil_m = layer.thickness_m * min(0.3 * reach + 0.7 * (height - 0.9), 0.93 + 0.06 * reach - height);
        water = saturate((depth_m - anvil_m) / (0.08 * layer.thickness_m) + 0.7);
        bulge *= mix(0.15, 1.0, water);
        depth_m = max(depth_m, anvil_m);
    }
    // Wisps are low down, on weak clouds, on billows that have left their cloud, and in patches.
    let attached = saturate(1.25 + depth_m / (layer.billow_m + 1.0));
    let firmness = saturate(6.0 * height - 0.2) * saturate(0.15 + 2.2 * strength + 0.25 * billows.a) * attached * water * (0.4 + 0.6 * layer.heaped);
    depth_m += layer.billow_m * (billows.g * bulge * mix(0.65, 1.0, attached) - 0.5);
    let top_m = layer.thickness_m - above_m - 2.0 * layer.detail_m;
    return Shape(min(depth_m, top_m), strength, height, above_m - layer.detail_m * (1.2 + 0.3 * billows.a + 0.2 * cells.a), firmness, water);
}

// `sharpness` fades the detail in, from 0 to 1, and up to 2 adds a finer octave for close looks.
fn detail_noise(layer: LayerUniform, point: Aloft, sharpness: f32) -> vec4f {
    let turned_m = to_noise_axes(point.offset_m);
    var detail = noise_at(layer.detail, turned_m) * min(sharpness, 1.0);
    if sharpness > 1.0 {
        detail += noise_at(layer.detail * 5.0, turned_m) * (0.25 * (sharpness - 1.0));
    }
    return detail;
}

fn eroded_extinction(layer: LayerUniform, shape: Shape, detail: vec4f) -> f32 {
    let firm = shape.firmness;
    let depth_m = shape.depth_m + layer.detail_m * mix((1.5 * detail.a - 0.8 * detail.b) * mix(0.4, 1.0, shape.water), 1.35 * detail.g, firm);
    let above_base_m = max(shape.above_base_m + layer.detail_m * (0.35 * detail.a - 0.15 * detail.b), 0.0);
    let edge = saturate(depth_m / (layer.edge_m + (1.0 - firm) * (1.0 - firm) * 7.0 * layer.detail_m));
    // Droplets grow as they rise from the base.
    let growth = above_base_m / (above_base_m + layer.detail_m + 5.0);
    return layer.extinction * edge * mix(edge, 1.0, firm) * growth * mix(0.1, 1.0, shape.water);
}

fn shape_extinction(layer: LayerUniform, point: Aloft, shape: Shape, sharpness: f32) -> f32 {
    if shape.depth_m < -DETAIL_REACH * layer.detail_m {
        return 0.0;
    }
    var detail = vec4f(0.0);
    if sharpness > 0.0 {
        detail = detail_noise(layer, point, sharpness);
    }
    return eroded_extinction(layer, shape, detail);
}

fn cirrus_extinction(layer: LayerUniform, point: Aloft, threshold: f32) -> f32 {
    let height = height_in_layer(layer, point);
    let cells = noise_at(layer.cells, to_noise_axes(point.ground_m));
    // Fibres run along the wind, bent by the large cells, and trail sideways as they fall.
    let across = cross(layer.downwind, point.up);
    let bend_m = across * (layer.size_m * (0.03 * cells.a + 0.004 * cells.b + 0.004 * height));
    let fibre_m = to_noise_axes(point.ground_m - layer.downwind * (dot(point.ground_m, layer.downwind) * layer.fibrous) + bend_m);
    let fibres = 0.6 * noise_at(layer.billows, fibre_m).a + 0.4 * noise_at(layer.detail, fibre_m).a;
    let strength = saturate((0.5 * (cells.r + cells.a) + fibres * layer.billow_m - threshold) / (1.5 * layer.span));
    return layer.extinction * strength * strength * 6.0 * height * (1.0 - height);
}

fn layer_extinction(layer: LayerUniform, point: Aloft, threshold: f32, sharpness: f32) -> f32 {
    if abs(point.height_m - layer.base_m - 0.5 * layer.thickness_m) >= 0.5 * layer.thickness_m {
        return 0.0;
    }
    if layer.fibrous > 0.0 {
        return cirrus_extinction(layer, point, threshold);
    }
    return shape_extinction(layer, point, layer_shape(layer, point, threshold), sharpness);
}

// How far a ray goes before it is within a layer's heights.
fn distance_to_layer(layer: LayerUniform, point: Aloft, direction: vec3f) -> f32 {
    let nearest_m = clamp(point.height_m, layer.base_m, layer.base_m + layer.thickness_m);
    let climb_m = nearest_m - point.height_m;
    if climb_m == 0.0 {
        return 0.0;
    }
    let along = point.radius_m * dot(direction, point.up);
    let growth = climb_m * (2.0 * point.radius_m + climb_m);
    let squared = along * along + growth;
    if climb_m > 0.0 {
        return select(sqrt(squared) - along, growth / (sqrt(squared) + along), along > 0.0);
    }
    return select(NEVER, -growth / (sqrt(max(squared, 0.0)) - along), along < 0.0 && squared > 0.0);
}
