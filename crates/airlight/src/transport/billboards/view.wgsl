// Where a ball falls on the picture.

fn is_in_view(center_m: vec3f, radius_m: f32) -> bool {
    if frame.eye.projection != PERSPECTIVE {
        return true;
    }
    let rows = frame.lens.present;
    let x = rows[0].xyz;
    let y = rows[1].xyz;
    let w = rows[2].xyz;
    let sides = mat4x3f(normalize(w - x), normalize(w + x), normalize(w - y), normalize(w + y));
    return all(center_m * sides > vec4f(-radius_m)) && dot(center_m, w) > -radius_m;
}

// The clip coordinates along `row` of the two planes through the eye that touch a ball in front of it.
fn touching_planes(row: vec3f, center: vec3f, radius: f32) -> vec2f {
    let w = frame.lens.present[2].xyz;
    let depth = dot(center, w);
    let lean = dot(row, w);
    let aside = row - w * lean;
    let along = dot(center, normalize(aside));
    let spread = radius * sqrt(max(along * along + depth * depth - radius * radius, 0.0));
    return lean + length(aside) * (along * depth + vec2f(-spread, spread)) / (depth * depth - radius * radius);
}

// Left, top, right and bottom, where the picture runs from 0 to 1. A panorama's may run past its sides.
fn ball_bounds(center_m: vec3f, radius_m: f32) -> vec4f {
    let whole = vec4f(0.0, 0.0, 1.0, 1.0);
    let distance_m = length(center_m);
    if distance_m <= 1.01 * radius_m {
        return whole;
    }
    let center = center_m / distance_m;
    let radius = radius_m / distance_m;
    let rows = frame.lens.present;
    if frame.eye.projection == PERSPECTIVE {
        if dot(center, rows[2].xyz) <= 1.01 * radius {
            return whole;
        }
        let x = touching_planes(rows[0].xyz, center, radius);
        let y = touching_planes(rows[1].xyz, center, radius);
        return saturate(vec4f(place_of_clip(vec2f(x.x, y.y)), place_of_clip(vec2f(x.y, y.x))));
    }
    let place = present_place(center);
    let level = complement(dot(center, rows[1].xyz));
    let half = vec2f(select(0.5, asin(min(radius / max(level, 1e-6), 1.0)) / (2.0 * PI), radius < level), asin(radius) / PI);
    return vec4f(place - half, place + half);
}
