//! All that a scene puts on the stage, made ready on the CPU.

pub(crate) mod asset;
pub(crate) mod cast;
pub(crate) mod mips;
pub(crate) mod site;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use airlight::Environment;
use airlight_io::model::Model;
use airlight_io::{Choice, ModelSettings, ScatterSettings, Scene, TerrainSettings};
use glam::{DMat4, DVec3, Vec3};
use rayon::prelude::*;

use self::asset::Asset;
use self::cast::{Cast, Casting, Stance};
use self::site::Site;
use crate::floating::Buoyancy;
use crate::land::{self, Survey};
use crate::{Error, Terrain, props};

/// A scene's terrain, models and props, for [`Stage::set_scenery`](crate::Stage::set_scenery).
///
/// It needs no device, so it can be made on any thread. Cloning it is cheap.
#[derive(Debug, Clone, Default)]
pub struct Scenery {
    pub(crate) site: Site,
    scatters: Arc<[ScatterSettings]>,
    pub(crate) props: Option<Arc<Cast>>,
    /// The terrain's samples that props have taken from its forest.
    pub(crate) cleared: Option<Arc<[bool]>>,
    /// The models, and then the `floaters`.
    pub(crate) actors: Arc<[Actor]>,
    floaters: Arc<[Actor]>,
}

/// A `[[model]]`, or a prop that floats.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Actor {
    pub asset: Arc<Asset>,
    settings: ModelSettings,
    terrain_from_model: DMat4,
    tint: Vec3,
    buoyancy: Option<Buoyancy>,
}

impl Scenery {
    /// The most meshes and lights that a scene's scatters may place, and the most that its models may.
    pub const MAX_INSTANCES: usize = 1 << 21;

    /// The scenery of `scene`, which shares with this one all that has not changed. `terrain` is called only if the
    /// `[terrain]` table has.
    pub fn updated<E: From<Error>>(
        &self,
        scene: &Scene,
        terrain: impl FnOnce(&TerrainSettings) -> Result<Terrain, E>,
    ) -> Result<Self, E> {
        let mut next = self.clone();
        next.site.update(scene, terrain)?;
        if self.moves_props(scene) {
            next.scatters = scene.scatters.as_slice().into();
            next.scatter()?;
            let both = next.props.as_deref().zip(next.terrain());
            next.cleared = both.map(|(props, terrain)| land::clearings::around(props, terrain).into());
        }
        next.actors = next.actors_of(scene)?;
        Ok(next)
    }

    /// Whether [`updated`](Self::updated) has land to build, props to place or a new model to prepare. If not, it is
    /// quick enough for every frame.
    pub fn is_slow_to_update(&self, scene: &Scene) -> bool {
        let known = self.assets();
        let mut models = scene.models.iter().filter_map(|settings| settings.model.get());
        self.moves_props(scene) || models.any(|model| !known.contains_key(&Arc::as_ptr(model)))
    }

    /// The same without its terrain and props, so that the next update reads the height map again.
    #[must_use]
    pub fn without_terrain(&self) -> Self {
        Self { actors: self.actors.clone(), ..Self::default() }
    }

    /// The land, if the scene has any.
    pub fn terrain(&self) -> Option<&Terrain> {
        self.site.terrain.as_deref()
    }

    /// `environment` with the land's heights in the water's `bed` that has none. A [`Stage`](crate::Stage) does this
    /// itself.
    pub fn with_bed<'a>(&self, environment: &'a Environment) -> Cow<'a, Environment> {
        self.site.with_bed(environment)
    }

    /// Where the ground is drawn, in metres above the origin: 0 without terrain, and `None` beyond a height map.
    pub fn ground_m(&self, east_m: f64, south_m: f64) -> Option<f64> {
        self.site.ground(east_m, south_m).map(|ground| ground.y_m)
    }

    /// The least and greatest corner of a box around the models at time 0, in metres east, up and south.
    pub fn model_bounds_m(&self) -> Option<[[f64; 3]; 2]> {
        let stances: Vec<_> =
            self.actors[..self.actors.len() - self.floaters.len()].iter().map(|actor| actor.stance(0.0)).collect();
        Cast::of_models(&stances).bounds_m.map(|corners| corners.map(Into::into))
    }

    /// Whether nothing but the sky would be drawn.
    pub fn is_empty(&self) -> bool {
        self.terrain().is_none() && self.props.is_none() && self.actors.is_empty()
    }

    /// The memory that the props' places take, with the tree that culls them.
    pub fn instance_bytes(&self) -> u64 {
        self.props.as_deref().map_or(0, Cast::bytes)
    }

    pub(crate) fn survey(&self) -> Option<&Survey> {
        self.site.survey.as_deref()
    }

    fn moves_props(&self, scene: &Scene) -> bool {
        let shifts = self.site.shifts_in(&scene.environment) && !scene.scatters.is_empty();
        self.site.is_stale(scene) || *self.scatters != *scene.scatters || shifts
    }

    fn scatter(&mut self) -> Result<(), Error> {
        let batches = props::scatter(&self.scatters, &|east_m, south_m| self.site.ground(east_m, south_m));
        check_count("scatter", batches.iter().map(|batch| batch.placements.len() * cast::parts(&batch.model)))?;
        let assets: Vec<_> = batches.par_iter().map(|batch| Asset::new(&batch.model, batch.is_solid)).collect();
        let (floating, standing): (Vec<_>, Vec<_>) =
            batches.iter().zip(assets.into_iter().map(Arc::new)).partition(|(batch, _)| batch.buoyancy.is_some());
        self.floaters = floating.iter().flat_map(|(batch, asset)| Actor::floaters(batch, asset)).collect();
        self.props = (!standing.is_empty()).then(|| Arc::new(Cast::of_props(standing.into_iter())));
        Ok(())
    }

    fn assets(&self) -> HashMap<*const Model, Arc<Asset>> {
        self.actors.iter().map(|actor| (Arc::as_ptr(&actor.asset.model), actor.asset.clone())).collect()
    }

    fn actors_of(&self, scene: &Scene) -> Result<Arc<[Actor]>, Error> {
        let (mut assets, mut actors) = (self.assets(), Vec::new());
        for (index, settings) in scene.models.iter().enumerate() {
            let model = settings.model.get().ok_or(Error::UnreadModel { index })?;
            let asset = assets.entry(Arc::as_ptr(model)).or_insert_with(|| Arc::new(Asset::new(model, true))).clone();
            let mut terrain_from_model =
                DMat4::from_cols_array_2d(&settings.level_from_model(&scene.environment.space));
            if settings.on_ground {
                let DVec3 { x, z, .. } = terrain_from_model.w_axis.truncate();
                terrain_from_model.w_axis.y += self.ground_m(x, z).ok_or(Error::NoGround { index })?;
            }
            let buoyancy = settings.float.then_some(Buoyancy { drifts: settings.drift, is_boat: false });
            actors.push(Actor { asset, settings: settings.clone(), terrain_from_model, tint: Vec3::ONE, buoyancy });
        }
        actors.extend_from_slice(&self.floaters);
        check_count("model", actors.iter().map(|actor| actor.asset.parts))?;
        Ok(actors.into())
    }
}

impl Actor {
    fn floaters(batch: &props::Batch, asset: &Arc<Asset>) -> impl Iterator<Item = Self> {
        let mut settings = ModelSettings::default();
        (settings.shadow_only, settings.light_shadows) = (batch.casting.shadow_only, batch.casting.light_shadows);
        settings.animation = Choice::Any(false);
        batch.placements.iter().map(move |placement| {
            settings.scale = placement.scale.map(f64::from);
            Self {
                asset: asset.clone(),
                settings: settings.clone(),
                terrain_from_model: placement.matrix(),
                tint: placement.tint.into(),
                buoyancy: batch.buoyancy,
            }
        })
    }

    pub fn stance(&self, time_s: f64) -> Stance {
        Stance {
            asset: self.asset.clone(),
            terrain_from_model: self.terrain_from_model,
            playing: self.settings.playing(&self.asset.model, time_s),
            lights: self.settings.lights,
            emission: self.settings.emission,
            tint: self.tint,
            buoyancy: self.buoyancy,
            scale: self.settings.scale.into(),
            holds_snow: self
                .settings
                .holds_snow
                .unwrap_or(f32::from(self.settings.pitch == 0.0 && self.settings.roll == 0.0)),
            casting: Casting { shadow_only: self.settings.shadow_only, light_shadows: self.settings.light_shadows },
        }
    }
}

fn check_count(key: &'static str, counts: impl Iterator<Item = usize>) -> Result<(), Error> {
    match counts.fold(0, usize::saturating_add) {
        count if count > Scenery::MAX_INSTANCES => Err(Error::TooManyInstances { key, count }),
        _ => Ok(()),
    }
}
