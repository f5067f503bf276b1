// The shape that a puff belongs to: a layer or a placed cloud, without its finest detail.

struct Cloud {
    layered: bool,
    source: u32,
    threshold: f32,
}

struct Depth {
    // Positive inside, and blind to the base.
    depth_m: f32,
    above_base_m: f32,
    // As in `Shape`.
    firmness: f32,
}

// True extinction over reduced.
fn peakedness(sprite: Sprite) -> f32 {
    if BODIES == 0u || sprite.kind == LAYER_PUFF {
        return 1.0 / (1.0 - media.layers[sprite.source].optics.peak);
    }
    return 1.0 / (1.0 - bodies[sprite.source].optics.peak);
}

fn cloud_of(sprite: Sprite) -> Cloud {
    if LAYERS != 0u && sprite.kind == LAYER_PUFF {
        return Cloud(true, sprite.source, cloud_threshold(media.layers[sprite.source], aloft_at(sprite.center_m).ground_m));
    }
    return Cloud(false, sprite.source, 0.0);
}

fn depth_in(cloud: Cloud, offset_m: vec3f) -> Depth {
    if BODIES == 0u || cloud.layered {
        let shape = layer_shape(media.layers[cloud.source], aloft_at(offset_m), cloud.threshold);
        return Depth(shape.depth_m, shape.above_base_m, shape.firmness);
    }
    let body = bodies[cloud.source];
    let bulge_m = body.billow_m * noise_at(body.billows, to_noise_axes(offset_m)).g;
    return Depth(bulge_m - parts_distance(body, offset_m) - 0.5 * body.edge_m, 1e12, 0.9);
}
