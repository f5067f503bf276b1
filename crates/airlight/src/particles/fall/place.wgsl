// Moves and lights one drop or flake in each thread.

// A shell gives way to the next from this share of its radius on.
const SHELL_FADE = 0.7;
// A particle fades in and out over this share of its life.
const LIFE_FADE = 0.1;
// And in over this far below the clouds.
const CLOUD_FADE_M = 50.0;

struct Drop {
    offset_m: vec3f,
    // Without the flutter, in metres a second.
    course: vec3f,
    velocity: vec3f,
    // As times the mean.
    area: f32,
    presence: f32,
    is_flake: bool,
}

fn drop_of(shell: FallShell, index: u32, level: u32) -> Drop {
    let traits = random3(vec3u(index, level, 0x9e3779b9u));
    let is_flake = traits.x < shower.snow;
    let kind = u32(is_flake);
    let lives = shower.phases[kind] + traits.y;
    let age = fract(lives);
    let start = random3(vec3u(index, level, shower.lives[kind] + u32(lives)));
    let whim = random3(vec3u(index, level + 8u, shower.lives[kind] + u32(lives))) - 0.5;
    // Drops of 1 to 3 mm fall at 4 to 8 m/s (Gunn and Kinzer 1949), and flakes at about 1.
    let speed = select(5.0 + 3.5 * traits.z, 0.7 + 0.6 * traits.z, is_flake);
    let course = shower.wind * (1.0 + 0.3 * whim.x) + whim * select(0.3, 0.5, is_flake) - frame.eye.up * speed;
    let age_s = age * shower.lives_s[kind];
    let pace = 2.2 + 2.0 * whim.yzx;
    let swing = 2.0 * PI * start.zxy * 7.0 + pace * age_s;
    let flutter_m = 0.09 * f32(is_flake);
    let side_m = 2.0 * shell.radius_m;
    let place = start + (course * age_s + flutter_m * sin(swing)) / side_m - shell.anchor;
    let offset_m = (fract(place) - 0.5) * side_m;

    let within = 1.0 - smoothstep(vec2f(SHELL_FADE), vec2f(1.0), length(offset_m) / vec2f(shell.radius_m, shell.inner_radius_m));
    let alive = saturate(min(age, 1.0 - age) / LIFE_FADE) / (1.0 - LIFE_FADE);
    let below_clouds = saturate((shower.headroom_m - dot(offset_m, frame.eye.up)) / CLOUD_FADE_M);
    let area = 0.3 + 2.8 * traits.z * traits.z * traits.z;
    return Drop(offset_m, course, course + flutter_m * pace * cos(swing), area, (within.x - within.y) * alive * below_clouds, is_flake);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let shell = shower.shells[id.y];
    if id.x >= shell.count {
        return;
    }
    let slot = shell.first_slot + id.x;
    quads[slot].form = vec4f(HIDDEN);
    let drop = drop_of(shell, id.x, id.y);
    let half_way_m = 0.5 * shower.shutter_s * drop.velocity;
    let streak = streak_between(drop.offset_m - half_way_m, drop.offset_m + half_way_m);
    let area_m2 = shell.area_m2 * drop.area;
    // A flake is as wide as its area makes it. A drop stands for several, and is only as wide as one.
    let deviation_m = select(7e-4, 0.8 * sqrt(area_m2 / (2.0 * PI)) + 1e-3, drop.is_flake);
    let deviation_px = length(vec2f(LEAST_DEVIATION_PX, deviation_m * streak.pixels_per_m));
    if drop.presence <= 0.0 || !is_in_view(streak, deviation_px) {
        return;
    }
    if is_excluded(frame.local.excluding_particles, drop.offset_m) || is_under_roof(drop.offset_m, -drop.course) {
        return;
    }
    // The draw hides what is in water, but a dry room under it gets no rain either.
    if submersion_at(drop.offset_m).depth_m > 0.0 {
        return;
    }
    // A drop is a lens that shows what is behind it, and a flake is white all round.
    let matter = Matter(select(0.6, 0.4, drop.is_flake), select(0.1, 0.6, drop.is_flake), vec2f(0.1));
    let radiance = light_on_particle(drop.offset_m, matter).radiance;
    let seen = airlight_apply(transport_to(drop.offset_m, false), radiance);
    store_streak(slot, streak, deviation_px, vec4f(seen, 1.0) * (area_m2 * drop.presence * streak.pixels_per_square_m));
}
