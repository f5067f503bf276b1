//! The water's surface on the CPU. `waves/height.wgsl` is its twin.

mod tile;

use super::body::{Body, Footing};
use super::disturbance::Disturbances;
use super::shore::{speed_share, train::Surf};
use super::waves::spectrum::{SHAPING_RANKS, clock};
use super::{GRAVITY, smoothstep};
use crate::environment::range::{COORDINATE, within};
use crate::{Environment, Error, Space};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::f64::consts::TAU;
use std::sync::OnceLock;
use tile::Tile;

/// The surface of an environment's waters at one time, for buoyancy. It needs no GPU, and its answers depend on the
/// settings, the place and the time alone. It has the waves that are drawn, down to a length of 0.2 m.
///
/// ```
/// use airlight::{Environment, Water, WaterSurface};
/// let mut environment = Environment::default();
/// environment.waters.push(Water::default());
/// let mut surface = WaterSurface::default();
/// surface.update(&environment, 12.5)?;
/// let keel = surface.at([40.0, -3.0, 7.0]).expect("an ocean is everywhere");
/// assert!((keel.depth - 3.0).abs() < 1.0);
/// # Ok::<(), airlight::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct WaterSurface {
    space: Space,
    time_s: f64,
    bodies: Vec<Body>,
    /// For each body, made when it is first asked about.
    tiles: Vec<OnceLock<Vec<Tile>>>,
    disturbances: Disturbances,
}

/// The surface above or below a point.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct WaterPoint {
    /// Its index in [`Environment::waters`].
    pub water: usize,
    /// On the surface, in the host's axes and units.
    pub position: [f64; 3],
    /// The metres by which the point lies under it. Above it, this is negative.
    pub depth: f64,
    /// The unit vector out of the water.
    pub normal: [f32; 3],
    /// Of the water there, in metres a second along the host's axes, with a river's flow and the push of the surf.
    pub velocity: [f32; 3],
}

impl WaterSurface {
    /// Moves to `environment` at `time` seconds, in any order. Only a change of wind or bed is slow.
    pub fn update(&mut self, environment: &Environment, time: f64) -> Result<(), Error> {
        environment.validate()?;
        within("time", time, COORDINATE)?;
        self.bodies = Body::all(environment, &self.bodies);
        self.tiles = self.bodies.iter().map(|_| OnceLock::new()).collect();
        self.disturbances = Disturbances::new(environment, &self.bodies, time);
        (self.space, self.time_s) = (environment.space.clone(), time);
        Ok(())
    }

    /// The surface of the water that `position` is in, or else of the nearest one under it. There is none outside
    /// every outline and course, or in an environment with no water. Ground and exclusions are not looked at.
    pub fn at(&self, position: [f64; 3]) -> Option<WaterPoint> {
        self.at_scale(position, 0.0)
    }

    /// The same without waves much shorter than `length` metres, which a hull of that length does not feel.
    pub fn at_scale(&self, position: [f64; 3], length: f64) -> Option<WaterPoint> {
        let point_m = Some(self.space.metres_from_origin(position)).filter(|point_m| point_m.is_finite())?;
        let (water, footing) = super::nearest(&self.bodies, point_m)?;
        let length_m = if length > 0.0 { length.min(1e4) } else { 0.0 };
        let (height_m, velocity) = self.waves(water, point_m, &footing, length_m);
        let depth = height_m - footing.height_m;

        let east = self.bodies[water].axes.x_axis.reject_from_normalized(footing.up).normalize_or(DVec3::Z);
        let (north, step_m) = (footing.up.cross(east), 0.02 + 0.1 * length_m);
        let rise_m = |offset_m: DVec3| {
            let beside = self.bodies[water].footing(point_m + offset_m);
            beside.map_or(depth, |beside| self.waves(water, point_m + offset_m, &beside, length_m).0 - beside.height_m)
        };
        let tilt = [east, north].map(|axis| axis * (rise_m(-axis * step_m) - rise_m(axis * step_m)) / (2.0 * step_m));
        let level = footing.tangent.rotate(velocity.yz() + DVec2::X * footing.speed);
        Some(WaterPoint {
            water,
            position: (DVec3::from(position) + footing.up * depth / self.space.metres_per_unit).into(),
            depth,
            normal: (footing.up + tilt[0] + tilt[1]).normalize().as_vec3().into(),
            velocity: (footing.up * velocity.x + east * level.x + north * level.y).as_vec3().into(),
        })
    }

    /// The height, and the velocity upward and along the axes of the place.
    fn waves(&self, water: usize, point_m: DVec3, footing: &Footing, length_m: f64) -> (f64, DVec3) {
        let body = &self.bodies[water];
        let cascades = || body.sea.cascades.iter().filter(|cascade| cascade.rank < SHAPING_RANKS);
        let tile = |cascade| Tile::new(cascade, body.settings.choppiness, clock(self.time_s));
        let tiles = self.tiles[water].get_or_init(|| cascades().map(tile).collect());
        let shore = body.shore_at(footing.place_m);
        let surf = body.train.at(footing.place_m, self.time_s, shore);
        let (mut height_m, mut velocity) = (surf.height_m, self.surf_velocity(body, footing.place_m, surf));
        let mut place_m = footing.place_m - body.carried_m(self.time_s);
        for (cascade, tile) in cascades().zip(tiles) {
            let [least_share, calming] = body.calming(cascade);
            let calmed = least_share + (1.0 - least_share) * (f64::from(shore.x) * calming).clamp(0.0, 1.0);
            let share = if cascade.rank > 1 { calmed + surf.churn } else { calmed * f64::from(shore.z).min(1.0) };
            let share = share * footing.gain * (1.0 - smoothstep(0.5, 2.0, length_m / cascade.wavelength_m()));
            if share > 0.0 {
                let parcel = tile.at(place_m);
                height_m += f64::from(parcel.shape_m.x) * share;
                place_m -= parcel.shape_m.yz().as_dvec2() * share;
                velocity += parcel.velocity.as_dvec3() * share;
            }
        }
        (height_m + self.disturbances.height_m(water, body.chart_m(point_m), length_m), velocity)
    }

    fn surf_velocity(&self, body: &Body, place_m: DVec2, surf: Surf) -> DVec3 {
        const MOMENT_S: f64 = 0.02;
        let (train, shore) = (&body.train, body.shore_at(place_m));
        let [before_m, after_m] =
            [-MOMENT_S, MOMENT_S].map(|later_s| train.at(place_m, self.time_s + later_s, shore).height_m);
        let deep_speed = GRAVITY * train.period_s / TAU;
        let delay =
            DVec2::AXES.map(|axis| f64::from(body.shore_at(place_m + axis).y - body.shore_at(place_m - axis).y) / 2.0);
        let heading = (train.heading / deep_speed + DVec2::from(delay)).normalize_or(train.heading);
        // Linear theory has water move at g / c of its height. A breaking crest carries what floats on it faster.
        let speed = deep_speed * speed_share(train.period_s, shore.x.into());
        let forward = GRAVITY / speed * (surf.height_m + surf.breaking * surf.height_m.max(0.0));
        let level = heading * forward.clamp(-speed, speed);
        DVec3::new((after_m - before_m) / (2.0 * MOMENT_S), level.x, level.y)
    }
}
