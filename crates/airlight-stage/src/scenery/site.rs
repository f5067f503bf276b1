//! A scene's land with what its waters have made of it, and the bed that they get from it.

use std::borrow::Cow;
use std::sync::Arc;

use airlight::{Bed, Environment, HeightMap, Water};
use airlight_io::{Scene, TerrainSettings};
use glam::{DVec2, Vec2};

use crate::land::{self, Survey};
use crate::props::Ground;
use crate::terrain::grid::Grid;
use crate::terrain::waterways::{DRY_M, Waterways, sea_level_m};
use crate::{Error, Terrain};

/// Waves follow no more samples than this along a side.
const BED_SIDE: usize = 512;
/// A bed's height where it reaches past the edge of a height map, below its water's level.
const OFF_THE_MAP_M: f64 = 200.0;

#[derive(Debug, Clone, Default)]
pub(crate) struct Site {
    settings: Option<TerrainSettings>,
    /// As it was made or read.
    dry: Option<Arc<Terrain>>,
    shaping: Shaping,
    pub terrain: Option<Arc<Terrain>>,
    pub survey: Option<Arc<Survey>>,
    /// The ground sinks by this times the squared distance from the origin.
    sag_per_m: f32,
    sea: Option<Sea>,
    /// For the water that asks for a bed and gives no heights.
    bed: Option<Bed>,
}

/// An ocean's height at the origin, and how it sinks with the planet.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Sea {
    level_m: f32,
    sag_per_m: f32,
}

/// What waters do to the land.
#[derive(Debug, Clone, Default, PartialEq)]
struct Shaping {
    ways: Waterways,
    eroding: Option<Water>,
    sag_per_m: f32,
}

impl Site {
    pub fn update<E: From<Error>>(
        &mut self,
        scene: &Scene,
        terrain: impl FnOnce(&TerrainSettings) -> Result<Terrain, E>,
    ) -> Result<(), E> {
        let (environment, is_new) = (&scene.environment, self.is_stale(scene));
        if self.settings != scene.terrain {
            self.settings.clone_from(&scene.terrain);
            self.dry = scene.terrain.as_ref().map(terrain).transpose()?.map(Arc::new);
        }
        let sag_per_m = self.sag_in(environment);
        let has_sunk = std::mem::replace(&mut self.sag_per_m, sag_per_m) != sag_per_m;
        self.sea = Sea::of(environment);
        if is_new {
            (self.shaping, self.terrain) = (self.shaping_in(scene), self.dry.clone());
            self.shape()?;
            self.survey = self.terrain.as_deref().map(Survey::new).map(Arc::new);
        }
        let area = |bed: &Bed| (bed.center, bed.size);
        let wanting = environment.waters.iter().find(|water| wants_bed(water));
        if is_new || has_sunk || wanting.and_then(|water| water.bed.as_ref()).map(area) != self.bed.as_ref().map(area) {
            self.bed = wanting.map(|water| self.bed_of(water)).transpose()?.flatten();
        }
        Ok(())
    }

    /// Whether the land of `scene` is another.
    pub fn is_stale(&self, scene: &Scene) -> bool {
        self.settings != scene.terrain || self.shaping != self.shaping_in(scene)
    }

    /// Whether the same land is drawn at other heights in `environment`, or has another shore.
    pub fn shifts_in(&self, environment: &Environment) -> bool {
        self.sag_per_m != self.sag_in(environment) || (self.terrain.is_some() && self.sea != Sea::of(environment))
    }

    /// `environment` with the bed under the water that wants one.
    pub fn with_bed<'a>(&self, environment: &'a Environment) -> Cow<'a, Environment> {
        let mut filled = Cow::Borrowed(environment);
        if let Some((at, bed)) = environment.waters.iter().position(wants_bed).zip(self.bed.as_ref()) {
            filled.to_mut().waters[at].bed = Some(bed.clone());
        }
        filled
    }

    pub fn ground(&self, east_m: f64, south_m: f64) -> Option<Ground> {
        let Some(terrain) = &self.terrain else { return Some(Ground { height_m: 0.0, y_m: 0.0, water_m: None }) };
        let (height_m, out_m2) = (terrain.drawn_height_m(east_m, south_m)?, east_m * east_m + south_m * south_m);
        let y_m = f64::from(height_m) - f64::from(self.sag_per_m) * out_m2;
        let sea_m = self.sea.map(|sea| sea.level_m - (f64::from(sea.sag_per_m) * out_m2 + y_m) as f32);
        let fresh_m = -terrain.freeboard_m(east_m, south_m).unwrap_or(DRY_M);
        Some(Ground { height_m, y_m, water_m: Some(fresh_m.max(sea_m.unwrap_or(fresh_m))) })
    }

    fn sag_in(&self, environment: &Environment) -> f32 {
        land::sag_per_m(self.dry.as_ref().is_some_and(|terrain| terrain.heights_m.repeats), environment)
    }

    fn shaping_in(&self, scene: &Scene) -> Shaping {
        let Some(settings) = &scene.terrain else { return Shaping::default() };
        let eroding = scene.environment.waters.iter().find(|water| settings.erosion > 0.0 && wants_bed(water)).cloned();
        let ways = Waterways::of(&scene.environment);
        let sag_per_m = if ways.is_empty() && eroding.is_none() { 0.0 } else { self.sag_in(&scene.environment) };
        Shaping { ways, eroding, sag_per_m }
    }

    fn shape(&mut self) -> Result<(), Error> {
        if let Some(terrain) = self.terrain.as_mut().filter(|_| !self.shaping.ways.is_empty()) {
            self.shaping.ways.flood(Arc::make_mut(terrain), self.sag_per_m);
        }
        let Some((mut water, settings)) = self.shaping.eroding.clone().zip(self.settings.as_ref()) else {
            return Ok(());
        };
        water.bed = self.bed_of(&water)?;
        let eroded = water.eroded_bed(settings.erosion);
        if let (Some(bed), Some(eroded), Some(terrain)) = (&water.bed, eroded, &mut self.terrain) {
            shift_sand(Arc::make_mut(terrain), bed, &eroded);
        }
        Ok(())
    }

    /// `None` without terrain.
    fn bed_of(&self, water: &Water) -> Result<Option<Bed>, Error> {
        let Some((bed, terrain)) = water.bed.as_ref().zip(self.terrain.as_ref()) else { return Ok(None) };
        let (corner_m, size_m) = (north_west_m(bed), DVec2::from(bed.size));
        // Twice as fine as the land, whose triangles the bed cannot otherwise follow.
        let sides = (2.0 * size_m / terrain.spacing_m.as_dvec2()).ceil().to_array();
        let [columns, rows] = sides.map(|side| (side as usize).saturating_add(1).clamp(2, BED_SIDE));
        let step_m = size_m / DVec2::new(columns as f64 - 1.0, rows as f64 - 1.0);
        let heights_m = Grid::from_fn(columns, rows, false, |x, z| {
            let place_m = corner_m + step_m * DVec2::new(x.into(), z.into());
            let y_m = self.ground(place_m.x, place_m.y).map_or(water.level - OFF_THE_MAP_M, |ground| ground.y_m);
            y_m.clamp(-1e5, 1e5) as f32
        });
        Ok(Some(Bed::new(HeightMap::new([columns, rows], &heights_m.values)?, bed.center, bed.size)))
    }
}

impl Sea {
    fn of(environment: &Environment) -> Option<Self> {
        sea_level_m(environment).map(|level_m| Self { level_m, sag_per_m: land::sag_per_m(true, environment) })
    }
}

/// Whether it has a bed, and leaves the heights to the stage.
fn wants_bed(water: &Water) -> bool {
    water.bed.as_ref().is_some_and(|bed| bed.heights.is_none())
}

fn north_west_m(bed: &Bed) -> DVec2 {
    DVec2::new(bed.center[0], -bed.center[1]) - 0.5 * DVec2::from(bed.size)
}

/// Adds to `terrain` what `eroded` has gained over `bed`.
fn shift_sand(terrain: &mut Terrain, bed: &Bed, eroded: &HeightMap) {
    let grid = |map: &HeightMap| {
        let [columns, rows] = map.size();
        Grid { columns, rows, repeats: false, values: map.heights().into() }
    };
    let Some(before) = bed.heights.as_ref().map(grid) else { return };
    let (after, corner_m, size_m) = (grid(eroded), north_west_m(bed).as_vec2(), DVec2::from(bed.size).as_vec2());
    terrain.heights_m = terrain.heights_m.with(|x, z| {
        let share = (terrain.place_m(x, z, corner_m + 0.5 * size_m) - corner_m) / size_m;
        let at = |grid: &Grid| grid.sample(share * Vec2::new(grid.columns as f32 - 1.0, grid.rows as f32 - 1.0));
        let is_inside = share.min_element() >= 0.0 && share.max_element() <= 1.0;
        terrain.heights_m.at(x, z) + if is_inside { at(&after) - at(&before) } else { 0.0 }
    });
}
