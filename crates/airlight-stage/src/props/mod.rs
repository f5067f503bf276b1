//! Procedural props, and the places that a scene's scatters give them.
//!
//! A prop is an ordinary [`Model`] with levels of detail, standing on y = 0 with its front toward +Z. Each scatter has
//! a few shapes, and repeats them with their own turn, size and tint.

mod bare_tree;
pub(crate) mod boat;
mod broadleaf;
mod car;
mod conifer;
mod fern;
mod figure;
mod flotsam;
mod grass;
mod grave;
mod house;
mod impostor;
mod kit;
mod lamp;
mod placing;
mod railing;
mod random;
mod road;
mod rock;
mod ruin;
mod sea_life;
mod surface;
#[cfg(test)]
mod tests;
mod textures;

use std::sync::Arc;

use airlight_io::model::Model;
use airlight_io::{PropKind, ScatterSettings};
use glam::{DMat4, Quat, Vec3};
use rayon::prelude::*;

use self::placing::{Claims, Habit, Route};
use self::random::Random;
use crate::floating::Buoyancy;
use crate::scenery::cast::Casting;

/// The ground at one place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground {
    /// Above the planet, for limits on height.
    pub height_m: f32,
    /// Where it is drawn.
    pub y_m: f64,
    /// The depth of the water over it, which is negative where it is dry. Only terrain knows.
    pub water_m: Option<f32>,
}

/// The ground at metres east and south of the origin, if there is any.
pub(crate) type GroundAt<'a> = &'a (dyn Fn(f64, f64) -> Option<Ground> + Sync);

/// One shape, and everywhere that it stands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Batch {
    pub model: Arc<Model>,
    pub placements: Vec<Placement>,
    /// Whether it keeps out the sky's light.
    pub is_solid: bool,
    pub casting: Casting,
    pub buoyancy: Option<Buoyancy>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    /// Metres east, up and south of the origin.
    pub position: [f64; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
    /// Multiplies the base colour.
    pub tint: [f32; 3],
}

impl Placement {
    pub fn matrix(&self) -> DMat4 {
        let (scale, turn) = (Vec3::from(self.scale), Quat::from_array(self.rotation));
        DMat4::from_scale_rotation_translation(scale.into(), turn.as_dquat(), self.position.into())
    }
}

/// Every prop of `scatters`. Roads and buildings are placed first, whatever the order, and the rest keep off them.
pub(crate) fn scatter(scatters: &[ScatterSettings], ground: GroundAt) -> Vec<Batch> {
    let mut ordered: Vec<_> = scatters.iter().enumerate().collect();
    let is_road = |kind| matches!(kind, PropKind::Road | PropKind::Street);
    ordered.sort_by_key(|(_, settings)| (!is_road(settings.kind), !Habit::of(settings.kind).is_built));
    let (mut batches, mut built) = (Vec::new(), Vec::<Claims>::new());
    for (index, settings) in ordered {
        let (habit, route) = (Habit::of(settings.kind), Route::through(&settings.along));
        let casting = Casting { shadow_only: settings.shadow_only, light_shadows: settings.light_shadows };
        if is_road(settings.kind) {
            built.extend(route.as_ref().map(|route| Claims::along(route, settings.offset[1])));
            batches.extend(route.and_then(|route| road::lay(&route, settings, ground, casting)));
            continue;
        }
        // Two scatters that differ only in size or tint must not stand in the same places.
        let twins = scatters[..index].iter().filter(|other| (other.kind, other.seed) == (settings.kind, settings.seed));
        let random = Random::new(settings.seed.into()).fork(settings.kind as u64).fork(twins.count() as u64);
        let models = shapes(settings, habit.shapes.min(settings.count), random);
        let (placements, claims) = match &route {
            Some(route) if settings.kind.needs_route() => placing::end_to_end(settings, &models, route, ground, random),
            _ => placing::place(settings, &models, route.as_ref(), ground, &built, random),
        };
        built.extend(habit.is_built.then_some(claims));
        let is_boat = settings.kind == PropKind::Boat && settings.path.is_none();
        let buoyancy = settings.floats().then_some(Buoyancy { drifts: settings.drift, is_boat });
        let batch = |(model, mut placements): (_, Vec<Placement>)| {
            // They are left out after all have their places, so that the rest hold still as a tide rises.
            placements.retain(|placement| buoyancy.is_some() || habit.suits(placement, ground));
            Batch { model, placements, is_solid: habit.is_solid, casting, buoyancy }
        };
        batches.extend(models.into_iter().zip(placements).map(batch).filter(|batch| !batch.placements.is_empty()));
    }
    batches
}

fn shapes(settings: &ScatterSettings, count: u32, random: Random) -> Vec<Arc<Model>> {
    let shape = |variant: u32| {
        let random = random.fork(variant.into());
        match settings.kind {
            PropKind::Broadleaf => broadleaf::tree(random),
            PropKind::Bush => broadleaf::bush(random),
            PropKind::Grass => grass::patch(variant, random),
            PropKind::Rock => rock::boulder(random),
            PropKind::Building => house::house(variant, random),
            PropKind::Lamp => lamp::street_lamp(),
            PropKind::Ruin => ruin::ruin(variant, random),
            PropKind::Pine => conifer::pine(random),
            PropKind::Beech => broadleaf::beech(random),
            PropKind::BareTree => bare_tree::tree(random),
            PropKind::Fern => fern::fern(random),
            PropKind::Grave => grave::grave(variant, random),
            PropKind::Figure => figure::figure(variant, random),
            PropKind::Car => car::van(random),
            PropKind::Streetlight => lamp::streetlight(),
            PropKind::Railing => railing::panel(),
            PropKind::Terrace => house::town_house(random),
            PropKind::Boat => boat::boat(random),
            PropKind::Buoy => flotsam::buoy(variant),
            PropKind::Driftwood => flotsam::driftwood(random),
            PropKind::Kelp => sea_life::kelp(random),
            PropKind::SeaGrass => sea_life::sea_grass(random),
            PropKind::Coral => sea_life::coral(variant, random),
            PropKind::Fish => sea_life::school(variant, random),
            _ => conifer::tree(random),
        }
    };
    match settings.model.get() {
        Some(model) if settings.lights == 1.0 && settings.light_range.is_none() => vec![model.clone()],
        Some(model) => vec![with_lights(Model::clone(model), settings)],
        None => (0..count).into_par_iter().map(|variant| with_lights(shape(variant), settings)).collect(),
    }
}

fn with_lights(mut model: Model, settings: &ScatterSettings) -> Arc<Model> {
    let (factor, range_m) = (settings.lights, settings.light_range.map(|range_m| range_m as f32));
    for material in &mut model.materials {
        material.emissive = material.emissive.map(|channel| channel * factor);
    }
    for node in &mut model.nodes {
        node.light.take_if(|_| factor == 0.0);
        if let Some(light) = &mut node.light {
            (light.intensity, light.range_m) = (light.intensity * factor, range_m.or(light.range_m));
        }
    }
    Arc::new(model)
}
