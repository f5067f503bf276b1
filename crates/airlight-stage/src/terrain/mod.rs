//! The land on the CPU: its heights, and the maps that the shaders need.
//!
//! Terrain space is the scene file's: metres, +X east, +Y up, +Z south. A *sample position* counts columns and rows.

pub(crate) mod bounds;
mod coast;
pub(crate) mod cover;
pub(crate) mod detail;
mod flow;
pub(crate) mod grid;
mod mountains;
pub(crate) mod noise;
pub(crate) mod waterways;

use airlight_io::{HeightMap, Landform, TerrainSettings};
use glam::{DVec2, Vec2};

use self::grid::{Grid, lerp};
use crate::Error;

/// Samples along each side of procedural land.
const PROCEDURAL_SIDE: usize = 2048;
const HEIGHT_RANGE_M: [f64; 2] = [-1.0e5, 1.0e5];

/// Land for a [`Stage`](crate::Stage) to draw, centred on the origin.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    pub(crate) heights_m: Grid,
    pub(crate) spacing_m: Vec2,
    /// The sample position of the world's origin.
    pub(crate) origin: DVec2,
    pub(crate) snow_line_m: f32,
    pub(crate) tree_line_m: f32,
    /// Whether waters may cut into it.
    is_procedural: bool,
    /// How far the ground stands above the lakes and rivers beside it, if there are any.
    freeboard_m: Option<Grid>,
}

impl Terrain {
    /// The most samples that a height map may have along a side.
    pub const MAX_SIDE: usize = 8192;

    /// Land from `landform`, `seed`, `size` and `height`, which takes a few seconds.
    ///
    /// Mountains repeat every `size` metres and follow the planet's curve, so they have no edge. The main valley runs
    /// north through the origin, with its floor at height zero. A coast is an island, and the origin is on
    /// the waterline of a beach that faces west.
    pub fn procedural(settings: &TerrainSettings) -> Result<Self, Error> {
        Error::check_range("terrain.size", settings.size, [1.0e3, 1.0e6])?;
        Error::check_range("terrain.height", settings.height, [0.0, 2.0e4])?;
        let peak_m = settings.height as f32;
        let [tree_line_m, snow_line_m] = lines_m(settings, [(0.36 * peak_m).max(700.0), (0.56 * peak_m).max(1200.0)])?;
        let (seed, size_m) = (settings.seed.into(), settings.size as f32);
        let (heights_m, cells, origin) = if settings.landform == Landform::Coast {
            let cells = PROCEDURAL_SIDE - 1;
            (coast::generate(seed, PROCEDURAL_SIDE, size_m, peak_m), cells, DVec2::splat(0.5 * cells as f64))
        } else {
            let mut heights_m = mountains::generate(seed, PROCEDURAL_SIDE);
            heights_m.values.iter_mut().for_each(|height| *height *= peak_m);
            (heights_m, PROCEDURAL_SIDE, DVec2::ZERO)
        };
        let spacing_m = Vec2::splat(size_m / cells as f32);
        Ok(Self { heights_m, spacing_m, origin, snow_line_m, tree_line_m, is_procedural: true, freeboard_m: None })
    }

    /// The land of a height map, with row 0 to the north and each sample at its value times `vertical_scale`.
    ///
    /// Of `settings` this also reads `spacing`, `snow_line` and `tree_line`.
    pub fn from_height_map(map: &HeightMap, settings: &TerrainSettings) -> Result<Self, Error> {
        let (width, height) = (map.width, map.height);
        Error::check_size("terrain's", [width, height], [2, Self::MAX_SIDE])?;
        if map.heights_m.len() != width * height {
            return Err(Error::IncompleteHeightMap { samples: map.heights_m.len(), width, height });
        }
        let spacing_m = settings.spacing.or(map.spacing_m).ok_or(Error::MissingSpacing)?;
        spacing_m.iter().try_for_each(|&metres| Error::check_range("terrain.spacing", metres, [0.01, 1.0e5]))?;
        let values: Vec<_> = map.heights_m.iter().map(|height| height * settings.vertical_scale).collect();
        values.iter().try_for_each(|&metres| Error::check_range("terrain sample", metres.into(), HEIGHT_RANGE_M))?;

        // Temperate lines, raised for high ranges, which would otherwise be all snow.
        let heights_m = Grid { columns: width, rows: height, repeats: false, values };
        let [low_m, peak_m] = heights_m.range();
        let defaults_m = [lerp(low_m, peak_m, 0.4).max(1700.0), lerp(low_m, peak_m, 0.62).max(2700.0)];
        let [tree_line_m, snow_line_m] = lines_m(settings, defaults_m)?;
        let origin = 0.5 * DVec2::new(width as f64 - 1.0, height as f64 - 1.0);
        let spacing_m = DVec2::from(spacing_m).as_vec2();
        Ok(Self { heights_m, spacing_m, origin, snow_line_m, tree_line_m, is_procedural: false, freeboard_m: None })
    }

    /// Metres of ground at a point east and south of the origin, or `None` beyond a height map's edge.
    ///
    /// For procedural mountains this is the height above the planet, which itself falls away from the origin.
    pub fn height_m(&self, east_m: f64, south_m: f64) -> Option<f32> {
        Some(self.heights_m.sample(self.position_within(east_m, south_m)?))
    }

    /// The same on the triangles that are drawn, as `drawn_height` in `land.wgsl` gives it.
    pub(crate) fn drawn_height_m(&self, east_m: f64, south_m: f64) -> Option<f32> {
        let position = self.position_within(east_m, south_m)?;
        let (corner, share) = (position.floor().as_ivec2(), position - position.floor());
        let at = |x, z| self.heights_m.at(corner.x + x, corner.y + z);
        let middle = if share.x > share.y { at(1, 0) } else { at(0, 1) };
        Some(lerp(at(0, 0), middle, share.max_element()) + (at(1, 1) - middle) * share.min_element())
    }

    /// How far the ground stands above the nearest lake or river, if the land has any.
    pub(crate) fn freeboard_m(&self, east_m: f64, south_m: f64) -> Option<f32> {
        Some(self.freeboard_m.as_ref()?.sample(self.position_within(east_m, south_m)?))
    }

    /// Metres east and south of the origin at which a sample lies. Of its repeats, this is the one nearest to `near_m`.
    pub(crate) fn place_m(&self, x: i32, z: i32, near_m: Vec2) -> Vec2 {
        let (grid, place_m) =
            (&self.heights_m, (Vec2::new(x as f32, z as f32) - self.origin.as_vec2()) * self.spacing_m);
        let period_m = Vec2::new(grid.columns as f32, grid.rows as f32) * self.spacing_m;
        if grid.repeats { place_m - period_m * ((place_m - near_m) / period_m).round() } else { place_m }
    }

    fn position_within(&self, east_m: f64, south_m: f64) -> Option<Vec2> {
        let position = self.sample_position(DVec2::new(east_m, south_m));
        let grid = &self.heights_m;
        let size = DVec2::new(grid.columns as f64, grid.rows as f64);
        let position = if grid.repeats { position.rem_euclid(size) } else { position };
        // Spacing is stored in single precision, so the outermost samples need a little slack.
        let inside = position.cmpge(DVec2::splat(-1e-3)).all() && (grid.repeats || position.cmple(size - 0.999).all());
        inside.then(|| position.as_vec2())
    }

    pub(crate) fn sample_position(&self, ground_m: DVec2) -> DVec2 {
        self.origin + ground_m / self.spacing_m.as_dvec2()
    }
}

/// The tree line and the snow line.
fn lines_m(settings: &TerrainSettings, defaults_m: [f32; 2]) -> Result<[f32; 2], Error> {
    let line = |key, given: Option<f64>, default_m| match given {
        Some(metres) => Error::check_range(key, metres, HEIGHT_RANGE_M).map(|()| metres as f32),
        None => Ok(default_m),
    };
    Ok([
        line("terrain.tree_line", settings.tree_line, defaults_m[0])?,
        line("terrain.snow_line", settings.snow_line, defaults_m[1])?,
    ])
}
