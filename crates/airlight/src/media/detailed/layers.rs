//! Cloud layers: their drift through time, and the numbers that give each kind its shape.

use super::atlas::Atlas;
use super::{CACHE_CELLS, CACHED_LAYERS, Optics, noise};
use crate::gpu::uniform;
use crate::{CloudKind, CloudLayer, Space};
use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};

/// The noise has four large cells across a tile.
const CELLS_PER_TILE: f64 = 4.0;
/// The tile that coverage varies over, against the tile of the clouds themselves.
const REGION_TILES: f64 = 13.7;
/// How much cirrus is drawn out along the wind.
const FIBRE_STRETCH: f64 = 7.0;
/// How long clouds take to lean with a new wind.
const LEAN_S: f64 = 120.0;
/// Cells of the light's cache from one large cloud to the next.
const CACHE_CELLS_PER_CLOUD: f32 = 14.0;

uniform! {
    LayerUniform {
        optics: Optics,
        /// Noise anchors: regions, cells, billows, and the detail that erodes them.
        region: [f32; 4],
        cells: [f32; 4],
        billows: [f32; 4],
        detail: [f32; 4],
        /// Rows of the map from the ground below a point to the weather map.
        map_u: [f32; 4],
        map_v: [f32; 4],
        /// Zero without a map.
        map_size: Vec3,
        map_slice: f32,
        downwind: Vec3,
        size_m: f32,
        base_m: f32,
        thickness_m: f32,
        extinction: f32,
        coverage: f32,
        variation: f32,
        /// Standard deviations of the cells from a cloud's edge to its full height.
        span: f32,
        /// How far one standard deviation of billows and of detail moves the surface.
        billow_m: f32,
        detail_m: f32,
        /// The depth over which density rises at the top.
        edge_m: f32,
        /// 0 for a sheet that is lit from above, and 1 for heaps that are lit from all sides.
        heaped: f32,
        anvil: f32,
        /// For cirrus, the share of a step along the wind that its noise ignores. 0 for all others.
        fibrous: f32,
        /// The level axes of its light's cache, and the width of a cell.
        cache_east: Vec3,
        cell_m: f32,
        cache_north: Vec3,
        /// `CACHED_LAYERS` if it has none.
        cache_slot: u32,
        /// The camera's place along those axes, in cells.
        cache_place: Vec2,
        /// The share of all layers' cover that lies above this one's top.
        cover_above: f32,
        /// The longest step through clear air. The distance field does not know of a weather map's edges.
        skip_m: f32,
    }
}

impl LayerUniform {
    /// Roughly the optical depth of an even sheet that would let through as much of the sky.
    pub fn cover(&self) -> f32 {
        let depth = 0.5 * self.extinction * self.thickness_m * self.optics.diffusivity();
        -(-0.95 * self.coverage.min(1.0) * depth / (depth + 4.0 / 3.0)).ln_1p().min(-1e-12)
    }

    /// How far it differs from `last`. At 1, light that was worked out for that is of no more use.
    pub fn change_since(&self, last: &Self) -> f32 {
        let pattern = |layer: &Self| (layer.cell_m, layer.span, layer.map_size, layer.map_slice);
        if pattern(self) != pattern(last) {
            return f32::INFINITY;
        }
        let wrapped = |step: Vec4| (step - step.round()).length();
        let moved = wrapped(((self.cache_place - last.cache_place) / CACHE_CELLS as f32).extend(0.0).extend(0.0));
        let moved_m = moved * CACHE_CELLS as f32 * self.cell_m;
        // What the camera's motion does not explain of the pattern's is growth, or another seed.
        let grown_m = |a: [f32; 4], b: [f32; 4]| wrapped(Vec4::from(a) - Vec4::from(b)) / b[3] - moved_m;
        let map_place = |layer: &Self| Vec2::new(layer.map_u[3], layer.map_v[3]);
        let map_scale = Vec4::from(self.map_u).truncate().length().max(Vec4::from(self.map_v).truncate().length());
        let map_moved_m = self.map_size.x.min(1.0) * map_place(last).distance(map_place(self)) / map_scale - moved_m;
        let apart = |part: fn(&Self) -> f32| (part(self) - part(last)).abs();
        let changes = [
            moved / 0.06,
            grown_m(last.cells, self.cells).max(grown_m(last.region, self.region)).max(map_moved_m)
                / (0.5 * self.cell_m),
            (apart(|layer| layer.coverage) + apart(|layer| layer.variation)) / 0.05,
            (apart(|layer| layer.base_m) + apart(|layer| layer.thickness_m)) / (0.1 * self.thickness_m),
            apart(|layer| layer.billow_m) / (0.5 * self.cell_m),
            apart(|layer| layer.extinction.ln()) / 0.2,
            (apart(|layer| layer.optics.peak) + apart(|layer| layer.optics.reduced_g)) / 0.05,
        ];
        changes.into_iter().fold(0.0, f32::max)
    }
}

/// Sets each layer's `cover_above`.
pub fn share_cover(layers: &mut [LayerUniform]) {
    let total: f32 = layers.iter().map(LayerUniform::cover).sum();
    for index in 0..layers.len() {
        let top_m = layers[index].base_m + layers[index].thickness_m;
        let above = |other: &LayerUniform| {
            other.cover() * ((other.base_m + other.thickness_m - top_m) / other.thickness_m).clamp(0.0, 1.0)
        };
        layers[index].cover_above = layers.iter().map(above).sum::<f32>() / total;
    }
}

/// A layer, and how far it has come.
#[derive(Debug, Clone)]
pub struct Drift {
    layer: CloudLayer,
    /// East and north.
    blown_m: DVec2,
    risen_m: f64,
    /// The way that its clouds lean. It follows the wind slowly.
    leaning: DVec2,
}

fn downwind(layer: &CloudLayer) -> DVec2 {
    -DVec2::from(f64::from(layer.wind_direction).to_radians().sin_cos())
}

fn wind(layer: &CloudLayer) -> DVec2 {
    downwind(layer) * f64::from(layer.wind_speed)
}

fn same_pattern(a: &CloudLayer, b: &CloudLayer) -> bool {
    let pattern = |layer: &CloudLayer| {
        let fibres = (layer.kind == CloudKind::Cirrus).then_some(layer.wind_direction);
        (layer.kind, layer.seed, layer.dimensions()[3], fibres, layer.weather_map.as_ref().map(|map| map.image.clone()))
    };
    a.name == b.name && pattern(a) == pattern(b)
}

impl Drift {
    /// A layer that is new starts as if its wind had always blown. Layers with nothing in them are left out.
    pub fn advance(earlier: &[Self], layers: &[CloudLayer], from_s: f64, to_s: f64) -> Vec<Self> {
        let mut earlier: Vec<&Self> = earlier.iter().collect();
        let mut advance = |layer: &CloudLayer| {
            let akin = |drift: &&Self| {
                (&drift.layer.name, drift.layer.kind, drift.layer.seed) == (&layer.name, layer.kind, layer.seed)
            };
            let found = earlier.iter().position(|drift| same_pattern(&drift.layer, layer));
            let found = found.or_else(|| earlier.iter().position(akin));
            let start = Self { layer: layer.clone(), blown_m: DVec2::ZERO, risen_m: 0.0, leaning: downwind(layer) };
            let (last, elapsed_s) = found.map_or((&start, to_s), |index| (earlier.remove(index), to_s - from_s));
            // With time stopped, a new wind is an edit and not weather.
            let edited = elapsed_s == 0.0 && last.layer.wind_direction != layer.wind_direction;
            let kept = if edited || layer.kind == CloudKind::Cirrus { 0.0 } else { (-elapsed_s.abs() / LEAN_S).exp() };
            Self {
                layer: layer.clone(),
                leaning: downwind(layer).lerp(last.leaning, kept),
                blown_m: last.blown_m + (wind(&last.layer) + wind(layer)) / 2.0 * elapsed_s,
                risen_m: last.risen_m + f64::from(last.layer.evolution.midpoint(layer.evolution)) * elapsed_s,
            }
        };
        layers.iter().filter(|layer| layer.coverage > 0.0 && layer.dimensions()[2] > 0.0).map(&mut advance).collect()
    }

    pub fn along(&self, space: &Space) -> DVec3 {
        space.level(self.blown_m + DVec2::from(self.layer.offset))
    }

    /// In metres a second along the host's axes.
    pub fn velocity(&self, space: &Space) -> DVec3 {
        space.level(wind(&self.layer))
    }

    /// `eye_m` is the camera, `foot_m` the point at height 0 below it, and `up` the vertical there.
    pub fn uniform(&self, space: &Space, floor_m: f64, [eye_m, foot_m, up]: [DVec3; 3], maps: &Atlas) -> LayerUniform {
        let layer = &self.layer;
        let [base_m, top_m, extinction, size_m] = layer.dimensions();
        let thickness_m = top_m - base_m;
        // Span, heapedness, anvil; the largest billow against the size, and the edge against the billow.
        let [span, heaped, anvil, billow, edge] = match layer.kind {
            CloudKind::Cumulus => [2.0, 1.0, 0.0, 0.19, 0.015],
            CloudKind::Stratus => [1.3, 0.0, 0.0, 0.15, 0.3],
            CloudKind::Stratocumulus => [2.2, 0.36, 0.0, 0.24, 0.06],
            CloudKind::Cumulonimbus => [1.6, 1.0, 1.0, 0.19, 0.006],
            CloudKind::Cirrus => [1.6, 0.0, 0.0, 0.25, 0.0],
        };
        let billow_m = size_m * billow;
        let bulge_m = (0.17 * billow_m).min(0.08 * thickness_m) * layer.erosion;
        let downwind = space.level(self.leaning);
        let fibrous = if layer.kind == CloudKind::Cirrus { 1.0 - FIBRE_STRETCH.recip() } else { 0.0 };

        let [eye_m, foot_m] = [eye_m, foot_m].map(|point| point - self.along(space));
        let rising = if fibrous > 0.0 { foot_m - downwind * foot_m.dot(downwind) * fibrous } else { eye_m };
        let anchor = |point_m: DVec3, rise: f64, cell_m: f32| {
            let point_m = point_m - space.zenith() * (self.risen_m * rise);
            noise::anchor(space, point_m, f64::from(cell_m) * CELLS_PER_TILE, layer.seed)
        };
        let map = layer.weather_map.as_ref().and_then(|map| Some((map, map.image.as_ref()?)));
        let (map_slice, map_size) = map.map_or((0.0, Vec3::ZERO), |(_, image)| maps.place(image));
        let map_row = |axis: usize, direction: DVec3, sign: f64| {
            let (center, size) = map.map_or((0.0, 1.0), |(map, _)| (map.center[axis], map.size[axis] * sign));
            (direction / size).extend(0.5 + (foot_m.dot(direction) - center) / size).as_vec4().into()
        };
        let ramp_m = map.map_or(f32::INFINITY, |(map, image)| {
            (DVec2::from(map.size).as_vec2() / map_size.truncate()).min_element() / image.steepest()
        });
        let east = DVec3::X.reject_from(up).normalize_or(space.north());
        let (north, cell_m) = (up.cross(east), size_m / CACHE_CELLS_PER_CLOUD);
        let cache_place = DVec2::new(foot_m.dot(east), foot_m.dot(north)) / f64::from(cell_m);
        LayerUniform {
            optics: Optics::new([1.0; 3], [layer.g, layer.back_g, layer.back_weight]),
            region: anchor(foot_m, 0.5, size_m * REGION_TILES as f32),
            cells: anchor(foot_m, 0.5, size_m),
            billows: anchor(rising, 1.0, billow_m),
            detail: anchor(rising, 1.3, billow_m * 0.19),
            map_u: map_row(0, DVec3::X, 1.0),
            map_v: map_row(1, space.north(), -1.0),
            map_size,
            map_slice,
            downwind: downwind.as_vec3(),
            size_m,
            base_m: (f64::from(base_m) - floor_m) as f32,
            thickness_m,
            extinction,
            coverage: map.map_or(1.0, |(_, image)| image.peak()) * layer.coverage,
            variation: if map.is_some() { 0.0 } else { layer.variation },
            span,
            billow_m: if fibrous > 0.0 { layer.erosion } else { bulge_m },
            detail_m: 0.27 * bulge_m,
            edge_m: (edge * billow_m).min(0.25 * thickness_m),
            heaped,
            anvil,
            fibrous: fibrous as f32,
            cache_east: east.as_vec3(),
            cell_m,
            cache_north: north.as_vec3(),
            cache_slot: CACHED_LAYERS as u32,
            cache_place: cache_place.rem_euclid(DVec2::splat(CACHE_CELLS.into())).as_vec2(),
            cover_above: 0.0,
            skip_m: (0.35 * ramp_m).clamp(0.03 * size_m, 0.2 * size_m),
        }
    }
}
