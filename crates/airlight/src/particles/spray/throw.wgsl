// Where a droplet is. Water leaves in fingers, which are strings of droplets that part as they fly.

const SPRAY_GRAVITY = 9.81;
// Seconds over which a droplet is drawn out.
const SPRAY_SHUTTER_S = 0.008;
// Round a crown, and in one life of a bow's spray.
const CROWN_FINGERS = 46.0;
const BOW_FINGERS = 160u;
// The share of a splash's droplets that are in the jet that follows the crown.
const JET_SHARE = 0.24;

struct Launch {
    // In metres to the right, ahead and up from the burst, and the same a second.
    place_m: vec3f,
    velocity: vec3f,
    // Of the air, a second. A burst that moves has a head wind.
    wind: vec3f,
    // Since it left. Negative before that.
    flown_s: f32,
    // The way to the next of its finger, while they hold together.
    strand_m: vec3f,
}

// How a finger wanders, `along` from its tip to its foot.
fn kinks(traits: vec3f, along: f32) -> vec3f {
    return sin(40.0 * traits + along * (17.0 + 14.0 * traits.yzx));
}

// Surface tension draws a finger together into beads.
fn beaded(along: f32, whim: f32) -> f32 {
    let pace = 45.0 + 30.0 * whim;
    return along - sin(pace * along) / pace;
}

// The sheet that the crater's rim throws up as it widens: fast and thin at first, and then slow and thick.
fn crown_launch(burst: Burst, whim: vec3f, stray: vec3f) -> Launch {
    let beat_s = sqrt(burst.size_m / SPRAY_GRAVITY);
    let finger = floor(whim.x * CROWN_FINGERS);
    let traits = random3(vec3u(u32(finger), burst.seed)) - 0.5;
    let late = whim.y;
    // Fingers run together into a wall toward their feet.
    let azimuth = 2.0 * PI * (finger + 0.8 * traits.x + (fract(whim.x * CROWN_FINGERS) - 0.5) * (0.12 + 1.8 * late * late)) / CROWN_FINGERS;
    let outward = vec3f(cos(azimuth), sin(azimuth), 0.0);
    let lobes = sin(3.0 * azimuth + f32((burst.seed.x + 5u * burst.seed.y) % 64u));
    let way = normalize(outward * (0.42 + 0.3 * traits.y) + vec3f(0.0, 0.0, 1.0));
    let speed = burst.speed * (0.85 + 0.5 * traits.z + 0.1 * lobes);
    let velocity = (way + 0.06 * stray + 0.035 * kinks(traits, late)) * speed * (1.0 - 0.85 * beaded(late, traits.x));
    let flown_s = burst.age_s - late * beat_s;
    return Launch(outward * burst.size_m * (0.45 + 0.5 * sqrt(late)), velocity, vec3f(0.0), flown_s, way * (0.04 * speed * flown_s));
}

// The column that shoots up as the crater closes (Worthington 1908).
fn jet_launch(burst: Burst, whim: vec3f, stray: vec3f) -> Launch {
    let beat_s = sqrt(burst.size_m / SPRAY_GRAVITY);
    let traits = random3(vec3u(64u + u32(whim.x * 9.0), burst.seed)) - 0.5;
    let late = pow(whim.y, 0.8);
    let way = vec3f(0.2 * traits.xy, 1.0);
    let speed = burst.speed * (0.85 + 0.45 * traits.z);
    let place_m = vec3f(stray.xy, 0.0) * burst.size_m * (0.15 + 0.9 * late * late);
    let flown_s = burst.age_s - (2.6 + 1.5 * late) * beat_s;
    return Launch(place_m, (way + 0.06 * stray.yzx + 0.03 * kinks(traits, late)) * speed * (1.0 - 0.8 * beaded(late, traits.x)), vec3f(0.0), flown_s, way * (0.035 * speed * flown_s));
}

// A sheet peels off each side of the bow, in gouts.
fn bow_launch(burst: Burst, index: u32, whim: vec3f, stray: vec3f) -> Launch {
    let finger = index % BOW_FINGERS;
    let lives = burst.age_s / burst.life_s + f32(finger) / f32(BOW_FINGERS) + 0.05 * whim.x;
    let life = burst.seed.y + u32(lives);
    let traits = random3(vec3u(finger, burst.seed.x, life));
    let side = f32(finger & 1u) * 2.0 - 1.0;
    let gout = random3(vec3u(finger / 16u * 2u + (finger & 1u) + BOW_FINGERS, burst.seed.x, life)).x;
    let aft = 0.04 + 0.3 * traits.x + 0.04 * stray.y;
    // It leaves from the top of the bow wave.
    let raised_m = min(0.02 * burst.headway * burst.headway, 0.14 * burst.size_m);
    let place_m = vec3f(side * 0.5 * burst.size_m * smoothstep(-0.1, 0.45, aft), (0.5 - aft) * burst.length_m, raised_m);
    let way = vec3f(side * (0.75 + 0.5 * traits.y), 0.0, 0.5 + 0.25 * traits.z + 0.35 * gout);
    let velocity = (way + 0.2 * stray) * burst.speed * (1.0 - 0.6 * beaded(whim.y, traits.x)) - vec3f(0.0, 0.55 * burst.headway, 0.0);
    let flown_s = fract(lives) * burst.life_s;
    return Launch(place_m, velocity, vec3f(0.0, -burst.headway, 0.0), flown_s, way * (0.04 * burst.speed * flown_s));
}

struct Droplet {
    // The ends of its streak, in the axes of `Launch`.
    head_m: vec3f,
    tail_m: vec3f,
    // As times the mean.
    area: f32,
    // Of its Gaussian, for mist.
    haze_m: f32,
    // Times its light. Each drop is a lens, which shows the dark water or a glint.
    shine: f32,
}

fn droplet_of(burst: Burst, index: u32) -> Droplet {
    let seed = vec2u(burst.seed.x, select(burst.seed.y, 0u, burst.length_m > 0.0));
    let whim = random3(vec3u(index + 1024u, seed));
    let traits = random3(vec3u(~index, seed));
    let scatter = random3(vec3u(index + 0x40000000u, seed)) - 0.5;
    // Most keep to their finger, and a few fly wide.
    let stray = scatter * (0.5 + 4.0 * pow(traits.z, 6.0) + 2.5 * pow(traits.x, 40.0));
    var launch: Launch;
    if burst.length_m > 0.0 {
        launch = bow_launch(burst, index, whim, stray);
    } else if whim.z < JET_SHARE {
        launch = jet_launch(burst, whim, stray);
    } else {
        launch = crown_launch(burst, whim, stray);
    }
    let flown_s = max(launch.flown_s, 0.0);
    let is_mist = traits.y < 0.05;
    // Drag in proportion to speed, which the finest feel most.
    let drag = select(0.6 - 0.5 * traits.x, 1.4, is_mist);
    let terminal = launch.wind - vec3f(0.0, 0.0, SPRAY_GRAVITY / drag);
    let head_m = launch.place_m + (terminal + (launch.velocity - terminal) * decay_mean(drag * flown_s)) * flown_s;
    let velocity = terminal + (launch.velocity - terminal) * exp(-drag * flown_s);
    // A sheet hides more than the drops that it tears into.
    let whole = exp(-1.2 * flown_s * SPRAY_GRAVITY / burst.speed);
    let tail_m = head_m - velocity * min(SPRAY_SHUTTER_S, flown_s) - launch.strand_m * (whole * (1.0 - pow(traits.x, 20.0)));
    let is_flying = launch.flown_s > 0.0 && head_m.z > -0.1 * burst.size_m;
    let left = select(1.0, saturate(5.0 - 5.0 * flown_s / max(burst.life_s, 1e-3)), burst.length_m > 0.0);
    let area = select(0.25 + 3.5 * pow(traits.x, 16.0), 1.5, is_mist) * (0.35 + 0.65 * whole) * f32(is_flying) * left;
    let shine = select(0.45 + 2.6 * pow(fract(64.0 * traits.y), 3.0), 1.1, is_mist);
    return Droplet(head_m, tail_m, area, f32(is_mist) * (0.03 * burst.size_m + 0.035 * burst.speed * flown_s), shine);
}
