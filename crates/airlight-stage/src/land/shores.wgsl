// What lies by and under water: the sand and rock of the sea, and the cobbles and mud of rivers and lakes. All of it
// is dry, since the library wets it.

const SAND = vec3f(0.56, 0.47, 0.33);
const DUNE_GRASS = vec3f(0.15, 0.16, 0.065);
const WEED = vec3f(0.05, 0.052, 0.022);
const SEA_ROCK = vec3f(0.17, 0.145, 0.115);
const SILT = vec3f(0.085, 0.066, 0.042);
const WARM_COBBLE = vec3f(0.19, 0.135, 0.07);
const GREY_COBBLE = vec3f(0.13, 0.125, 0.11);

const RIPPLE_M = 0.42;

// The slope east and south of the ridges that waves leave in sand, and their height from -1 to 1.
fn sand_ripples(site: Site) -> vec3f {
    let clarity = 1.0 - smoothstep(0.1, 0.4, site.footprint_m / RIPPLE_M);
    if clarity == 0.0 {
        return vec3f(0.0);
    }
    // Coarse levels of the mottling, which are smooth.
    let bends = detail(crag_map, site.place_m.xz, 23.0, 0.5).w;
    let forks = detail(crag_map, site.place_m.zx, 7.0, 0.2).w;
    let across = vec2f(0.94, 0.34);
    let phase = 2.0 * PI * (dot(site.place_m.xz, across) / RIPPLE_M + 1.1 * bends + 0.45 * forks);
    return clarity * saturate(0.75 + 0.5 * forks) * vec3f(across * (cos(phase) - 0.3 * sin(2.0 * phase)), sin(phase));
}

fn add_seashore(surface: ptr<function, Surface>, site: Site, relief: Relief) {
    let above_m = site.above_sea_m;
    let steepness = site.slope + 0.4 * abs(site.small_hollow) + 0.05 * relief.fine;
    let rock = smoothstep(0.2, 0.3, steepness - 0.25 * smoothstep(2.0, 4.0, above_m));
    let edge_m = above_m + 0.9 * relief.fine_mottle + 0.6 * relief.fine;
    // Spray keeps rock bare far above the sand.
    let bare = 1.0 - max(smoothstep(3.0, 4.2, edge_m) * (1.0 - rock), smoothstep(6.0, 14.0, edge_m));

    let ripples = sand_ripples(site) * mix(1.0, 0.0, smoothstep(-1.2, -0.3, above_m));
    let trodden = smoothstep(1.0, 2.0, above_m);
    let grain = 1.0 + (0.025 + 0.04 * trodden) * relief.fine_mottle + 0.05 * relief.broad_mottle + 0.07 * ripples.z;
    let sand_normal = site.normal + (0.012 + 0.1 * trodden) * relief.tilt - 0.3 * vec3f(ripples.x, 0.0, ripples.y);
    let weed = (1.0 - smoothstep(0.3, 2.0, edge_m)) * saturate(0.6 + 0.5 * relief.fine_mottle);
    let stone = mix(SEA_ROCK * clamp(1.0 + 0.5 * relief.fine + 0.3 * relief.fine_mottle, 0.3, 1.7), WEED, weed);

    let dune = (1.0 - smoothstep(6.0, 14.0, edge_m)) * saturate(0.8 + 0.3 * relief.fine);
    (*surface).albedo = mix(mix((*surface).albedo, DUNE_GRASS, dune), mix(SAND * grain, stone, rock), bare);
    let normal = normalize(mix(sand_normal, site.normal + 0.7 * relief.tilt, rock));
    (*surface).normal = normalize(mix((*surface).normal, normal, bare));
    (*surface).lift_m *= 1.0 - bare;
    (*surface).surroundings = mix((*surface).surroundings, 0.6 * SAND, bare * (1.0 - rock));
}

fn add_bank(surface: ptr<function, Surface>, site: Site, relief: Relief) {
    let place_m = site.place_m.xz + 0.03 * relief.tilt.xz;
    let large = detail(canopy_map, place_m * vec2f(0.8, 1.0), 9.0, 0.6 * site.footprint_m);
    let small = detail(canopy_map, place_m.yx, 3.1, 0.6 * site.footprint_m);
    let is_large = smoothstep(0.28, 0.38, large.z + 0.1 * relief.fine_mottle);
    let cobble = mix(small, large, is_large);
    let stone = mix(WARM_COBBLE, GREY_COBBLE, fract(7.0 * cobble.w)) * (0.45 + 1.2 * cobble.w);
    let gravel = mix(0.5 * SILT, stone, smoothstep(0.05, 0.4, cobble.z));

    let bank = site.bank + 0.12 * relief.fine_mottle;
    let stony = smoothstep(0.45, 0.7, bank);
    (*surface).albedo = mix(mix((*surface).albedo, SILT, smoothstep(0.15, 0.45, bank)), gravel, stony);
    let normal = site.normal + 1.3 * saturate(0.95 - cobble.z) * vec3f(cobble.x, 0.0, cobble.y);
    (*surface).normal = normalize(mix((*surface).normal, normalize(normal), stony));
}
