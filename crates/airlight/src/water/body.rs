//! One water with all that follows from its settings. The renderer and the CPU's queries share it.

use super::river::River;
use super::shore::{self, Shore, train::Train};
use super::waves::spectrum::{Cascade, SHAPING_RANKS, Sea, SeaState};
use super::{flat_axes, heading_from};
use crate::{Environment, Water};
use glam::{DMat3, DVec2, DVec3, Vec3Swizzles, Vec4};
use std::sync::Arc;

/// The wind that would ruffle still water as much as a flow of one metre a second does.
pub const WIND_PER_FLOW: f64 = 1.7;

#[derive(Debug)]
pub struct Body {
    pub settings: Water,
    pub sea: Arc<Sea>,
    pub train: Train,
    pub shore: Option<Arc<Shore>>,
    pub river: Option<River>,
    /// East, north and up at the origin.
    pub axes: DMat3,
    /// The planet's and the surface's own, if it is round.
    radii_m: Option<[f64; 2]>,
}

/// A point as a body's mean surface sees it.
#[derive(Debug, Clone, Copy)]
pub struct Footing {
    pub height_m: f64,
    /// Where it is among the waves.
    pub place_m: DVec2,
    pub up: DVec3,
    /// Times the waves.
    pub gain: f64,
    /// East and north: the first axis of `place_m`, and the flow.
    pub tangent: DVec2,
    pub speed: f64,
}

impl Body {
    /// Takes from `last` what is slow to make and has not changed.
    pub fn all(environment: &Environment, last: &[Self]) -> Vec<Self> {
        let mut bodies = Vec::new();
        for water in &environment.waters {
            let body = Self::new(water, environment, last.iter().chain(&bodies));
            bodies.push(body);
        }
        bodies
    }

    fn new<'a>(water: &Water, environment: &Environment, known: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let Environment { space, sky, .. } = environment;
        let river = River::new(water, space);
        let state = SeaState {
            wind_speed: f64::from(water.wind_speed)
                .hypot(river.as_ref().map_or(0.0, |river| WIND_PER_FLOW * river.top_speed())),
            // Waves that run upstream nearly stand still, as those of a river do.
            heading: if river.is_some() { DVec2::NEG_X } else { heading_from(water.wind_direction) },
            fetch_m: water.fetch_m().into(),
            choppiness: water.choppiness,
            seed: water.seed,
        };
        let sea = known.clone().map(|body| &body.sea).find(|sea| sea.state == state).cloned();
        let sea = sea.unwrap_or_else(|| Arc::new(Sea::new(state)));
        let is_round = space.is_round(sky) && river.is_none() && water.outline.is_empty();
        let radii_m =
            is_round.then(|| [0.0, water.level].map(|height_m| (f64::from(sky.planet_radius) + height_m).max(1.0)));

        let bed = water.bed.as_ref().and_then(|bed| Some((bed, bed.heights.clone()?)));
        let train = Train::new(water.swell.as_ref(), &sea, bed.is_some());
        let shore = bed.map(|(bed, heights)| {
            let setting = shore::Setting {
                heights,
                center_m: bed.center.into(),
                size_m: bed.size.into(),
                level_m: water.level,
                curve: radii_m.map_or(0.0, |[_, own_m]| 0.5 / own_m),
                period_s: train.period_s,
                heading: train.heading,
            };
            let shore = known.filter_map(|body| body.shore.as_ref()).find(|shore| shore.setting == setting).cloned();
            shore.unwrap_or_else(|| Arc::new(Shore::new(setting)))
        });
        Self { settings: water.clone(), sea, train, shore, river, axes: flat_axes(space), radii_m }
    }

    /// How far its waves may stray from the mean surface.
    pub fn reach_m(&self) -> f64 {
        4.0 * self.sea.rms_height_m(SHAPING_RANKS) + self.train.reach_m(self.shore.is_some())
    }

    /// How deep it goes.
    pub fn depth_m(&self) -> f64 {
        if self.river.is_none() && self.settings.outline.is_empty() { 1e9 } else { self.settings.depth.into() }
    }

    /// The share of a cascade that is left on dry ground, and one over the depth at which it is whole.
    pub fn calming(&self, cascade: &Cascade) -> [f64; 2] {
        match cascade.rank {
            0 | 1 => [0.0, self.train.calming],
            2 => [0.05, (15.0 * cascade.rms_height_m).max(0.1).recip()],
            _ => [0.3, 5.0],
        }
    }

    /// Where a point lies on the plane that the waves are laid out in. An open ocean's is a stereographic map, which
    /// keeps their shape all round the planet.
    pub fn chart_m(&self, point_m: DVec3) -> DVec2 {
        let own_m = self.axes.transpose() * point_m;
        let Some([planet_m, radius_m]) = self.radii_m.filter(|_| self.shore.is_none()) else { return own_m.xy() };
        let up = (own_m + DVec3::Z * planet_m).normalize_or(DVec3::Z);
        2.0 * radius_m * up.xy() / (1.0 + up.z).max(1e-6)
    }

    /// The height over the mean surface near a point, as a constant, a gradient and a factor of the squared offset. On a
    /// planet it is the difference of squared radii over the diameter, which is exact at the surface.
    pub fn height_about(&self, point_m: DVec3) -> (f64, DVec3, f64) {
        let zenith = self.axes.z_axis;
        let Some([planet_m, radius_m]) = self.radii_m else {
            let level_m = self.river.as_ref().map_or(self.settings.level, |river| river.source_m().z);
            return (point_m.dot(zenith) - level_m, zenith, 0.0);
        };
        let from_centre_m = point_m + zenith * planet_m;
        let distance_m = from_centre_m.length();
        ((distance_m - radius_m) * (distance_m + radius_m) / (2.0 * radius_m), from_centre_m / radius_m, 0.5 / radius_m)
    }

    /// None outside its outline or its banks.
    pub fn footing(&self, point_m: DVec3) -> Option<Footing> {
        let (height_m, lift, _) = self.height_about(point_m);
        // Far from the surface the difference of squared radii is no height.
        let (height_m, up) = (2.0 * height_m / (1.0 + lift.length()), lift.normalize_or(self.axes.z_axis));
        let still = Footing { height_m, place_m: self.chart_m(point_m), up, gain: 1.0, tangent: DVec2::X, speed: 0.0 };
        let Some(river) = &self.river else { return self.outline_holds(still.place_m).then_some(still) };
        let own_m = self.axes.transpose() * point_m;
        let ribbon = river.at(own_m)?;
        let stirring = f64::from(self.settings.wind_speed).hypot(WIND_PER_FLOW * ribbon.speed);
        Some(Footing {
            height_m: own_m.z - ribbon.level_m,
            place_m: ribbon.place_m,
            gain: (stirring / self.sea.state.wind_speed).powi(2),
            tangent: ribbon.tangent,
            speed: ribbon.speed,
            ..still
        })
    }

    /// Depth, delay, gain and least depth, as in [`Shore::texels`].
    pub fn shore_at(&self, place_m: DVec2) -> Vec4 {
        self.shore.as_ref().map_or(shore::DEEP, |shore| shore.at(place_m))
    }

    /// How far the flow has carried the waves.
    pub fn carried_m(&self, time_s: f64) -> DVec2 {
        DVec2::X * self.river.as_ref().map_or(0.0, |river| river.mean_speed * time_s)
    }

    fn outline_holds(&self, place_m: DVec2) -> bool {
        let corners = || self.settings.outline.iter().map(|corner| DVec2::from(*corner) - place_m);
        let crosses = |(from, to): &(DVec2, DVec2)| {
            (from.y > 0.0) != (to.y > 0.0) && (from.perp_dot(*to) > 0.0) == (to.y > from.y)
        };
        self.settings.outline.is_empty() || corners().zip(corners().cycle().skip(1)).filter(crosses).count() % 2 == 1
    }
}
