//! Where a particle is at any time. Nothing is simulated, so any frame can be drawn alone.

use super::smooth_step;
use crate::environment::Flow;
use crate::particles::{random::Random, scene::wind};
use crate::{Emitter, EmitterKind};
use glam::{DMat3, DVec2, DVec3, Vec2};
use std::f64::consts::TAU;

/// Roberts' R2 sequence, which spreads any number of sheets evenly.
const SPREAD: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
const GOLDEN: f64 = 0.618_033_988_749_895;

/// One life of one particle.
#[derive(Debug)]
pub struct Life {
    index: u32,
    /// From 0 to 1.
    pub age: f64,
    random: Random,
}

impl Life {
    pub fn new(emitter: &Emitter, flow: &Flow, index: u32, time_s: f64) -> Self {
        // Smoke leaves at an even pace. Neighbouring sheets are of very different ages, so mist has no gaps.
        let head_start = match emitter.kind {
            EmitterKind::Smoke => (f64::from(index) + 0.5) / f64::from(flow.count),
            EmitterKind::Mist => (0.5 + f64::from(index) * GOLDEN).fract(),
        };
        let lives = time_s / f64::from(flow.lifetime_s) + head_start;
        let random = Random::new(&[emitter.seed.into(), index.into(), lives.floor() as i64 as u64]);
        Self { index, age: lives - lives.floor(), random }
    }
}

#[derive(Debug)]
pub struct State {
    /// East, north and up from the emitter.
    pub place_m: DVec3,
    pub radius_m: f64,
    pub half_height_m: f64,
    /// The share of the emitter's opacity that it has.
    pub presence: f64,
    pub noise_place: DVec3,
}

/// What the particles of an emitter share.
#[derive(Debug)]
pub struct Course<'a> {
    emitter: &'a Emitter,
    flow: Flow,
    /// From shares of the floor's sides to metres.
    floor: DMat3,
    /// How far the wind blows in a lifetime.
    drift_m: DVec3,
    /// Where the seed starts the sequence of sheets.
    shift: DVec2,
}

impl<'a> Course<'a> {
    pub fn new(emitter: &'a Emitter) -> Self {
        let flow = emitter.flow();
        let sides = DMat3::from_diagonal(Vec2::from(flow.area_m).as_dvec2().extend(0.0));
        Self {
            emitter,
            flow,
            floor: DMat3::from_rotation_z(-f64::from(emitter.yaw).to_radians()) * sides,
            drift_m: wind(emitter.wind_speed, emitter.wind_direction) * f64::from(flow.lifetime_s),
            shift: Random::new(&[emitter.seed.into()]).in_cube().truncate() + 1.0,
        }
    }

    pub fn state(&self, life: Life) -> State {
        match self.emitter.kind {
            EmitterKind::Smoke => self.smoke(life),
            EmitterKind::Mist => self.mist(life),
        }
    }

    fn radius_m(&self, grown: f64, random: &mut Random) -> f64 {
        let variety = f64::from(self.emitter.turbulence.min(1.0)) * random.between(-0.25, 0.25);
        f64::from(self.flow.radius_m) * (1.0 + (f64::from(self.flow.growth) - 1.0) * grown) * (1.0 + variety)
    }

    /// A plume slows as it cools, takes up the wind's speed, and widens in step with the way that it has come.
    fn smoke(&self, Life { age, mut random, index }: Life) -> State {
        let risen = age * (1.5 - 0.5 * age);
        let radius_m = self.radius_m(risen, &mut random);
        let start_m = self.floor * (0.5 * random.in_cube());
        let eddy = (random.in_cube() * TAU + age * random.between(3.0, 7.0)).map(f64::sin);
        // Those that leave together wander together, which bends the plume.
        let turn = TAU * f64::from(index) / f64::from(self.flow.count);
        let meander = DVec3::new(3.0 * turn + self.shift.x * TAU, 2.0 * turn + self.shift.y * TAU, 5.0 * turn);
        let stray = (0.45 * random.in_cube() + 0.3 * eddy + 0.55 * risen * meander.map(f64::sin))
            * (f64::from(self.emitter.turbulence) * radius_m * smooth_step(6.0 * age));
        let carried_m = self.drift_m * age * age / (age + 0.15) * 1.15;
        State {
            place_m: start_m + DVec3::Z * (risen * f64::from(self.flow.height_m)) + carried_m + stray,
            radius_m,
            half_height_m: radius_m,
            presence: smooth_step(40.0 * age) * (1.0 - age).powi(2),
            noise_place: random.in_cube() + (0.25 * random.in_cube() - 0.2 * DVec3::Z) * age,
        }
    }

    /// A sheet forms upwind of its own spot, drifts over it and dissolves.
    fn mist(&self, Life { age, mut random, index }: Life) -> State {
        let (layers, turbulence) = (self.emitter.layers, f64::from(self.emitter.turbulence));
        let spot = (self.shift + SPREAD * f64::from(index)).fract() - 0.5;
        let radius_m = self.radius_m(age, &mut random);
        let layer_m = f64::from(self.flow.height_m) / f64::from(layers);
        let level = f64::from(index % layers);
        let stray = (random.in_cube() + random.in_cube() * (2.0 * age - 1.0)) * turbulence;
        let stray_m = stray * DVec3::new(0.3 * radius_m, 0.3 * radius_m, (0.12 + 0.2 * level) * layer_m);
        let home_m = self.floor * spot.extend(0.0) + DVec3::Z * (level + 0.5) * layer_m;
        // Sheets that were all alike would add up to an even blanket.
        let weight = 1.0 - 0.7 * turbulence.min(1.0) * random.share().powi(2);
        State {
            place_m: home_m + self.drift_m * (age - 0.5) + stray_m,
            radius_m,
            half_height_m: (1.3 * layer_m).min(radius_m),
            presence: weight * smooth_step(3.0 * age.min(1.0 - age)) * (1.0 - 0.6 * level / f64::from(layers)),
            noise_place: random.in_cube() + 0.25 * random.in_cube() * age,
        }
    }
}
