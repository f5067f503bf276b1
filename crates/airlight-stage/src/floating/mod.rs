//! Puts models on the water, by the library's queries on the CPU.
//!
//! A floating thing has no momentum. It lies on the plane through four points of its footprint, each of which rests on
//! the water or on the ground, so its pose follows from the time alone.

mod drift;

use std::borrow::Cow;

use airlight::{Environment, Exclusion, WaterSurface};
use glam::{DMat3, DMat4, DQuat, DVec3, Vec3, Vec3Swizzles};

use self::drift::Drift;
use crate::Error;
use crate::props;
use crate::scenery::cast::Stance;
use crate::scenery::site::Site;
use crate::viewpoint::{host_position, terrain_from_host, terrain_position};

/// How far out the four points lie, as a share of the way to the footprint's edge.
const SUPPORT: f64 = 0.7;

/// How a model floats.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Buoyancy {
    pub drifts: bool,
    /// Whether it is the stage's own boat, whose inside stays dry.
    pub is_boat: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Floating {
    pub site: Site,
    /// Those of the boats, as they were last carried.
    hulls: Vec<Exclusion>,
    surface: WaterSurface,
    drift: Drift,
}

/// What the water meets of a model, in terrain space.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Footprint {
    /// Its middle, on the model's waterline.
    place_m: DVec3,
    /// Level, from there to its side and to its front.
    arms_m: [DVec3; 2],
    draught_m: f64,
}

/// The water and the ground at one time.
struct Waters<'a> {
    surface: &'a WaterSurface,
    environment: &'a Environment,
    site: &'a Site,
}

impl Floating {
    /// `environment` with the land's bed, and with as many dry hulls as it has room for.
    pub fn environment<'a>(&self, environment: &'a Environment) -> Cow<'a, Environment> {
        let mut filled = self.site.with_bed(environment);
        for hull in self.hulls.iter().take(Exclusion::MAX.saturating_sub(environment.exclusions.len())) {
            filled.to_mut().exclusions.push(hull.clone());
        }
        filled
    }

    /// Moves those of `stances` that float to where the water has them.
    pub fn carry(&mut self, stances: &mut [Stance], environment: &Environment, time_s: f64) -> Result<(), Error> {
        self.hulls.clear();
        let floating = stances.iter_mut().filter_map(|stance| Some((stance.buoyancy?, Footprint::of(stance)?, stance)));
        let floating: Vec<_> = floating.filter(|_| !environment.waters.is_empty()).collect();
        if floating.is_empty() {
            return Ok(());
        }
        let mut environment = self.site.with_bed(environment).into_owned();
        let space = environment.space.clone();
        let starts = floating.iter().filter(|(buoyancy, ..)| buoyancy.drifts).map(|(_, footprint, _)| *footprint);
        let mut drifted_m = self.drift.places_m(starts.collect(), &environment, &self.site, time_s)?.into_iter();

        // Nothing rides its own bow wave.
        environment.wakes.retain(|wake| {
            let place_m = terrain_position(&space, wake.position).xz();
            floating.iter().all(|(_, footprint, _)| footprint.place_m.xz().distance(place_m) > footprint.reach_m())
        });
        self.surface.update(&environment, time_s)?;
        let waters = Waters { surface: &self.surface, environment: &environment, site: &self.site };
        for (buoyancy, rest, stance) in floating {
            let place_m = buoyancy.drifts.then(|| drifted_m.next()).flatten().unwrap_or(rest.place_m);
            let pose = waters.pose(&Footprint { place_m, ..rest });
            stance.terrain_from_model = pose * DMat4::from_translation(-rest.place_m) * stance.terrain_from_model;
            self.hulls.extend(buoyancy.is_boat.then(|| hull(stance.terrain_from_model, &environment)));
        }
        Ok(())
    }
}

impl Footprint {
    /// `None` for a model without meshes.
    fn of(stance: &Stance) -> Option<Self> {
        let ([low, high], matrix) = (stance.asset.rest_bounds()?, stance.terrain_from_model);
        let arm_m = |axis: Vec3| matrix.transform_vector3((0.5 * (high - low) * axis).into()).with_y(0.0);
        Some(Self {
            place_m: matrix.transform_point3(low.midpoint(high).with_y(0.0).into()).with_y(matrix.w_axis.y),
            arms_m: [Vec3::X, Vec3::Z].map(arm_m),
            draught_m: f64::from(-low.y).max(0.0) * matrix.y_axis.length(),
        })
    }

    fn reach_m(&self) -> f64 {
        self.arms_m[0].length().max(self.arms_m[1].length())
    }
}

impl Waters<'_> {
    /// The surface's height and velocity at a place, without the waves that are too short to move `footprint`.
    fn at(&self, place_m: DVec3, footprint: &Footprint) -> Option<(f64, DVec3)> {
        let space = &self.environment.space;
        let point = self.surface.at_scale(host_position(space, place_m), footprint.reach_m())?;
        Some((
            terrain_position(space, point.position).y,
            (terrain_from_host(space) * Vec3::from(point.velocity)).into(),
        ))
    }

    fn ground_m(&self, place_m: DVec3) -> Option<f64> {
        self.site.terrain.as_ref().and(self.site.ground(place_m.x, place_m.z)).map(|ground| ground.y_m)
    }

    /// Turns about the origin, and then moves that to the footprint's middle.
    fn pose(&self, footprint: &Footprint) -> DMat4 {
        let support = |arm_m: DVec3| {
            let place_m = footprint.place_m + SUPPORT * arm_m;
            // What has run aground sinks a little into the sand.
            let aground_m = self.ground_m(place_m).map(|ground_m| ground_m + 0.7 * footprint.draught_m);
            let heights_m = self.at(place_m, footprint).map(|(height_m, _)| height_m).into_iter().chain(aground_m);
            place_m.with_y(heights_m.reduce(f64::max).unwrap_or(place_m.y))
        };
        let [[right, left], [front, back]] = footprint.arms_m.map(|arm_m| [arm_m, -arm_m].map(support));
        let normal = (front - back).cross(right - left).normalize_or(DVec3::Y);
        let turn = DQuat::from_rotation_arc(DVec3::Y, normal * normal.y.signum());
        DMat4::from_rotation_translation(turn, 0.25 * (right + left + front + back))
    }
}

fn hull(terrain_from_boat: DMat4, environment: &Environment) -> Exclusion {
    let (space, mut hull) = (&environment.space, Exclusion::default());
    let host_from_boat = terrain_from_host(space).transpose().as_dmat3() * DMat3::from_mat4(terrain_from_boat);
    hull.center = host_position(space, terrain_from_boat.w_axis.truncate());
    hull.points = props::boat::inside().map(|point| (host_from_boat * point.as_dvec3()).into()).collect();
    hull.removes = vec!["water".into()];
    hull
}
