// What covers the land: meadow, scree, layered rock, snow and forest. Albedos are linear, and near measured ones.

const PASTURE = vec3f(0.072, 0.115, 0.032);
const ALPINE_TURF = vec3f(0.108, 0.108, 0.044);
const SCRUB = vec3f(0.036, 0.056, 0.022);
const SCREE = vec3f(0.235, 0.23, 0.215);
const DARK_ROCK = vec3f(0.048, 0.054, 0.054);
const PALE_ROCK = vec3f(0.205, 0.205, 0.17);
const SNOW = vec3f(0.78, 0.81, 0.85);
const SPRUCE = vec3f(0.016, 0.031, 0.017);
const LARCH = vec3f(0.054, 0.074, 0.024);

const DETAIL_TEXELS = 256.0;

struct Surface {
    position: vec2f,
    footprint_m: f32,
    albedo: vec3f,
    normal: vec3f,
    // The normal of the hillside, without its bumps.
    slope_normal: vec3f,
    // Above the ground, as shadows see it.
    lift_m: f32,
    sky_visibility: f32,
    // The mean albedo of the land nearby.
    surroundings: vec3f,
    // How much of it is forest, and how far that stands clear of its neighbours (about 0 to 1).
    foliage: f32,
    exposure: f32,
}

// The maps at one point. See terrain/cover.rs.
struct Site {
    // East, height and south, from the origin.
    place_m: vec3f,
    normal: vec3f,
    slope: f32,
    small_hollow: f32,
    large_hollow: f32,
    forest: f32,
    water: f32,
    variation: f32,
    // The width of the pixel on the ground.
    footprint_m: f32,
    above_sea_m: f32,
    // 1 under a lake or river, and 0 above its banks.
    bank: f32,
}

struct Relief {
    // What to add to a normal.
    tilt: vec3f,
    // These run from about -1 to 1, and fade to 0 with distance.
    broad: f32,
    fine: f32,
    broad_mottle: f32,
    fine_mottle: f32,
}

fn detail(map: texture_2d<f32>, place_m: vec2f, period_m: f32, footprint_m: f32) -> vec4f {
    return textureSampleLevel(map, repeating, place_m / period_m, log2(footprint_m * DETAIL_TEXELS / period_m));
}

fn relief_at(site: Site) -> Relief {
    // From above, crags stretch down the fall line like gullies. From the side, they are squashed into ledges.
    let broad = detail(crag_map, site.place_m.xz, 1130.0, site.footprint_m);
    let ribs = detail(crag_map, site.place_m.zx, 370.0, 0.7 * site.footprint_m);
    let ledge_m = 1.1 * site.place_m.y + 30.0 * broad.w;
    let faces_east = detail(crag_map, vec2f(site.place_m.z, ledge_m), 230.0, site.footprint_m);
    let faces_south = detail(crag_map, vec2f(site.place_m.x, ledge_m), 230.0, site.footprint_m);
    var fine = detail(crag_map, site.place_m.xz + 0.3 * site.place_m.y, 47.0, site.footprint_m);
    // Tussocks and stones, which have faded out by this footprint.
    if site.footprint_m < 1.0 {
        fine += detail(crag_map, site.place_m.xz - 0.3 * site.place_m.y, 5.3, 0.5 * site.footprint_m);
        fine += detail(crag_map, site.place_m.xz + 0.4 * site.place_m.y, 0.9, 0.3 * site.footprint_m);
    }

    let steep = smoothstep(0.15, 0.6, site.slope);
    let eastward = site.normal.x * site.normal.x / (dot(site.normal.xz, site.normal.xz) + 1e-6);
    let weights = steep * sqrt(saturate(vec2f(eastward, 1.0 - eastward)));
    let side = weights.x * faces_east + weights.y * faces_south;
    let side_tilt = vec3f(weights.y * faces_south.x, side.y, weights.x * faces_east.x);
    let tilt = vec3f(broad.x + ribs.y + 0.6 * fine.x, 0.0, broad.y + ribs.x + 0.6 * fine.y) + side_tilt;
    return Relief(-tilt, broad.z, 0.7 * (side.z + ribs.z) + 0.5 * fine.z, broad.w, 0.7 * (side.w + fine.w));
}

fn meadow_albedo(site: Site, relief: Relief) -> vec3f {
    let above_trees_m = site.place_m.y - land.tree_line_m;
    let dryness = smoothstep(-700.0, 350.0, above_trees_m + 250.0 * (relief.broad_mottle - site.large_hollow));
    let grass = mix(PASTURE, ALPINE_TURF, saturate(dryness + 0.3 * (site.variation - relief.fine) + 0.2));
    let shelter = 0.5 * relief.broad_mottle + 0.6 * relief.fine_mottle + 2.0 * site.forest;
    let scrub = smoothstep(0.0, 0.8, shelter + 0.3 * min(site.slope, 1.0) - saturate(above_trees_m / 500.0));
    return mix(grass, SCRUB, 0.8 * scrub) * max(1.0 + 0.22 * relief.fine_mottle + 0.15 * relief.fine, 0.3);
}

fn rock_albedo(site: Site, relief: Relief) -> vec3f {
    // Beds dip gently and are folded by the broad variation.
    let bed_m = dot(site.place_m, vec3f(0.21, 1.0, 0.12)) + 160.0 * site.variation + 14.0 * relief.broad_mottle;
    let bed = detail(crag_map, vec2f(0.04 * (site.place_m.x + site.place_m.z), bed_m), 1000.0, site.footprint_m).w;
    let paleness = 0.45 + 0.33 * bed + 0.3 * site.variation + 0.2 * relief.fine_mottle;
    let cracks = clamp(0.9 + 0.45 * relief.fine + 0.15 * relief.broad, 0.3, 1.25);
    return mix(DARK_ROCK, PALE_ROCK, saturate(paleness)) * cracks;
}

// Snow lasts in gullies and on north faces, and slides or blows off cliffs and ribs.
fn snow_cover(site: Site, relief: Relief, rough_normal: vec3f) -> f32 {
    let shelter = 0.9 * site.large_hollow + 0.4 * site.small_hollow + 0.5 * site.water - 0.9 * site.normal.z;
    let depth_m = site.place_m.y - land.snow_line_m + 210.0 * shelter + 60.0 * (relief.broad_mottle - relief.broad - relief.fine);
    let hollow = 0.08 * site.small_hollow + 0.10 * site.large_hollow + 0.08 * site.water - 0.085 * relief.fine;
    let grip = rough_normal.y + hollow + 0.06 * saturate(depth_m / 700.0);
    let blur = saturate(site.footprint_m / 80.0);
    let lying = smoothstep(-1.0, 1.0, depth_m / (15.0 + 120.0 * blur));
    return lying * smoothstep(-1.0, 1.0, (grip - 0.70) / (0.045 + 0.1 * blur));
}

fn needle_albedo(site: Site, variety: f32) -> vec3f {
    let sunny = smoothstep(-500.0, 100.0, site.place_m.y - land.tree_line_m);
    let stand = detail(crag_map, site.place_m.zx, 5300.0, site.footprint_m).w;
    let larches = 0.4 * stand + 0.3 * site.variation + 0.2 * sunny + 0.3 * site.water + 0.25 * site.large_hollow;
    let needles = mix(SPRUCE, LARCH, saturate(0.55 * variety * variety + larches));
    return mix(needles, SNOW, 0.1 * smoothstep(0.0, 400.0, site.place_m.y - land.snow_line_m));
}

fn bare_ground(surface: ptr<function, Surface>, site: Site) {
    let relief = relief_at(site);
    let rough_normal = normalize(site.normal + 0.35 * relief.tilt);
    let barren = smoothstep(-100.0, 650.0, site.place_m.y - land.tree_line_m + 120.0 * relief.broad_mottle);

    let steepness = site.slope - 0.14 * site.small_hollow + 0.13 * relief.broad + 0.2 * relief.fine;
    let rock = smoothstep(-0.07, 0.07, steepness - mix(1.08, 0.6, barren));
    let debris = 0.6 * site.water + 0.25 * site.large_hollow + 0.14 * relief.fine_mottle + 1.05 * barren;
    let scree = smoothstep(0.55, 0.9, debris) * max(barren, smoothstep(0.2, 0.5, site.slope));
    let snow = snow_cover(site, relief, rough_normal);

    let scree_albedo = SCREE * (0.85 + 0.2 * site.water + 0.1 * relief.fine_mottle + 0.2 * site.variation);
    let soil = mix(meadow_albedo(site, relief), scree_albedo, scree);
    (*surface).albedo = mix(mix(soil, rock_albedo(site, relief), rock), SNOW, snow);
    let roughness = mix(mix(0.14 + 0.14 * saturate(site.slope), 0.75, rock), 0.16, snow);
    (*surface).normal = normalize(site.normal + roughness * relief.tilt);
    (*surface).lift_m = 6.0 * roughness * (relief.broad + relief.fine);
    (*surface).sky_visibility *= saturate(1.0 + 0.25 * roughness * (relief.fine + relief.broad));
    if site.above_sea_m < 18.0 {
        add_seashore(surface, site, relief);
    }
    if site.bank > 0.0 {
        add_bank(surface, site, relief);
    }
}

// Forest as a texture, which is also the dim floor between the trees that are drawn one by one.
fn add_canopy(surface: ptr<function, Surface>, site: Site, view: vec3f, trees: f32) {
    let crown = detail(canopy_map, site.place_m.xz, 270.0, site.footprint_m);
    let stand = detail(canopy_map, site.place_m.zx, 1100.0, site.footprint_m);
    let cover = smoothstep(-0.3, 0.3, 1.6 * stocking(site.forest + 0.8 * site.forest * (stand.w - 0.5)) - 0.3 - crown.w);
    let under_trees = trees * smoothstep(0.9, 0.6, -view.y);
    let needles = needle_albedo(site, mix(crown.w, stand.w, 0.4));
    // Some of the ground shows between the trunks, which matters under snow.
    (*surface).albedo = mix((*surface).albedo, needles + (0.05 + 0.2 * under_trees) * (*surface).albedo, cover);
    (*surface).normal = normalize(mix((*surface).normal, vec3f(crown.x, 0.6, crown.y) - 0.4 * view, cover) + vec3f(0.0, 1e-3, 0.0));
    (*surface).foliage = cover;
    (*surface).exposure = mix((0.25 + 0.9 * crown.z) * (0.85 + 0.5 * stand.z), 0.3, under_trees);
    (*surface).lift_m += cover * (1.0 - under_trees) * 30.0 * crown.z;
}

fn tree(surface: ptr<function, Surface>, site: Site, view: vec3f, tag: vec4f) {
    let across = 2.0 * tag.x - 1.0;
    let toward = normalize(vec3f(-view.x, 0.0, -view.z) + vec3f(1e-6, 0.0, 0.0));
    let outward = across * vec3f(toward.z, 0.0, -toward.x) + sqrt(saturate(1.0 - across * across)) * toward;
    let boughs = detail(crag_map, vec2f(site.place_m.x + site.place_m.z, 2.0 * site.place_m.y), 23.0, site.footprint_m);
    (*surface).albedo = needle_albedo(site, tag.z) * max(1.0 + 0.4 * boughs.w, 0.2);
    (*surface).normal = normalize(outward + vec3f(0.0, 0.45, 0.0) + 0.5 * boughs.xyx);
    (*surface).lift_m = tag.y * tag.w * TALLEST_TREE_M;
    (*surface).foliage = 1.0;
    (*surface).exposure = mix(0.8, 0.1, stocking(site.forest)) * (1.0 - tag.y) + tag.y * (0.6 + 0.6 * tag.w);
}

fn surface_at(offset: vec3f, view: vec3f, tag: u32) -> Surface {
    let position = sample_position(offset.xz);
    let pixel_m = land.pixel_m + land.pixel_radians * length(offset);
    let mip = log2(0.8 * pixel_m / min(land.spacing_m.x, land.spacing_m.y));
    let shape = textureSampleLevel(shape_map, repeating, map_uv(position, mip), mip);
    let growth = textureSampleLevel(growth_map, repeating, map_uv(position, mip), mip);
    let normal = normalize(vec3f(-shape.x, 1.0, -shape.y));
    // Between the long and the short side of a pixel that lies aslant.
    let footprint_m = 0.6 * pixel_m * inverseSqrt(max(abs(dot(normal, view)), 0.02));
    let place_m = offset + land.camera_m + vec3f(0.0, sag_m(offset.xz), 0.0);
    let above_m = above_sea_m(offset.xz, place_m.y);
    let site = Site(
        place_m, normal, length(shape.xy), shape.z, shape.w, growth.x * inland(above_m), max(growth.z, 0.0),
        2.0 * growth.w - 1.0, footprint_m, above_m, max(-growth.z, 0.0),
    );

    var surface: Surface;
    surface.position = position;
    surface.footprint_m = pixel_m;
    surface.slope_normal = normal;
    surface.sky_visibility = growth.y * saturate(1.0 - 0.1 * shape.z);
    let open_land = mix(SCRUB, 0.6 * SCREE, smoothstep(-300.0, 500.0, place_m.y - land.tree_line_m));
    surface.surroundings = mix(open_land, 0.65 * SNOW, smoothstep(-200.0, 500.0, place_m.y - land.snow_line_m));
    if tag != 0u {
        tree(&surface, site, view, unpack4x8unorm(tag));
    } else {
        bare_ground(&surface, site);
        add_canopy(&surface, site, view, tree_presence(offset.xz));
    }
    return surface;
}
