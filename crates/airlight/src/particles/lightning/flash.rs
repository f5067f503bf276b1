//! When and where lightning strikes, and how its light flickers.

use crate::particles::{random::Random, scene::local_axes};
use crate::{Environment, Lightning};
use glam::{DMat3, DVec2, DVec3};
use std::f64::consts::TAU;

/// A stroke's light falls by e in this share of the time from one stroke to the next.
const DECAY: f64 = 0.3;
/// The continuing current keeps the channel this bright between strokes.
const AFTERGLOW: f64 = 0.06;

/// A flash that is under way.
#[derive(Debug)]
pub struct Flash<'a> {
    pub lightning: &'a Lightning,
    /// Where it strikes, in the host's axes and units.
    pub position: [f64; 3],
    /// From the space of its limbs to metres along the host's axes.
    pub metres_from_limb: DMat3,
    pub height_m: f64,
    /// Shares of the brightest. Later strokes follow the trunk alone, so branches die with the first.
    pub trunk: f64,
    pub branches: f64,
    /// For its shape.
    pub random: Random,
}

impl<'a> Flash<'a> {
    pub fn all(environment: &'a Environment, time_s: f64) -> impl Iterator<Item = Self> {
        environment.lightning.iter().filter_map(move |lightning| Self::new(environment, lightning, time_s))
    }

    fn new(environment: &Environment, lightning: &'a Lightning, time_s: f64) -> Option<Self> {
        let (since_s, duration_s) = (time_s - lightning.time, f64::from(lightning.duration));
        // Each interval holds one whole flash.
        let interval_s = lightning.interval.map_or(0.0, f64::from);
        let number = if interval_s > 0.0 { (since_s / interval_s).floor() } else { 0.0 };
        let mut random = Random::new(&[lightning.seed.into(), number as u64]);
        let freedom = number.min(1.0);
        let delay_s = freedom * random.share() * (interval_s - duration_s);
        let age = (since_s - number * interval_s - delay_s) / duration_s;
        if since_s < 0.0 || !(0.0..1.0).contains(&age) || lightning.candela == 0.0 {
            return None;
        }
        let away_m = DVec2::from_angle(TAU * random.share()) * random.share().sqrt() * f64::from(lightning.spread);
        let axes = local_axes(environment, lightning.position);
        let away = axes * away_m.extend(0.0) * (freedom / environment.space.metres_per_unit);
        let height_m = f64::from(lightning.height_m(environment));
        let [trunk, branches] = envelope(age, lightning.strokes, Random::new(&[random.share().to_bits()]));
        let position = (DVec3::from(lightning.position) + away).into();
        Some(Self { lightning, position, metres_from_limb: axes * height_m, height_m, trunk, branches, random })
    }
}

/// The trunk's light and the branches', at a share of the flash's duration. Both start at 1 and end at 0.
fn envelope(age: f64, strokes: u32, mut random: Random) -> [f64; 2] {
    let beats = age * f64::from(strokes);
    let stroke = |start: f64| if beats < start { 0.0 } else { ((start - beats) / DECAY).exp() };
    let later = (1..strokes).map(|index| {
        let start = f64::from(index) + random.between(-0.3, 0.3);
        stroke(start) * random.between(0.4, 0.9)
    });
    let left = (5.0 * (1.0 - age)).min(1.0);
    [later.fold(stroke(0.0).max(AFTERGLOW), f64::max) * left, stroke(0.0) * left]
}
