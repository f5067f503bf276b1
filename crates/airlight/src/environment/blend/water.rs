//! Blends oceans, lakes and rivers. A surface cannot be half there, so one that has no partner drains.

use super::{mix::Mix, outline, parts::Part};
use crate::environment::range::COORDINATE;
use crate::environment::{Bed, RiverPoint, Space, Swell, Water};
use glam::{DVec2, DVec3};
use std::array;

/// How far an ocean falls: below any sea floor.
const OCEAN_EBB_M: f32 = 1e4;
/// A fall of less than this hardly shows.
const FAINT_EBB_M: f64 = 0.1;
/// A coefficient below this, per metre, hardly shows.
const FAINT_COEFFICIENT: f64 = 0.01;
/// The share of a blend, on either side of the middle, in which the wind drops so that the waves can be changed.
const LULL: f64 = 0.125;
/// The last share of its ebb, in which a lake or a river also shrinks, in case no ground hides it.
const SHRINKING: f64 = 0.25;

#[derive(Clone)]
struct Ebbing {
    water: Water,
    /// From 0, as it was given, to 1, gone.
    ebb: f64,
}

impl Part for Ebbing {
    /// Losing the bed half way leaves it to a water of the other side.
    fn unseen(&self) -> Self {
        Self { water: Water { bed: None, ..self.water.clone() }, ebb: 1.0 }
    }

    /// A point more would bend a river's curve at once. Unnamed waters that lie apart would fly across the scene.
    fn pairs_with(&self, other: &Self) -> bool {
        let (from, to) = (&self.water, &other.water);
        (&from.name, from.outline.is_empty(), from.course.len()) == (&to.name, to.outline.is_empty(), to.course.len())
            && (!from.name.is_empty() || lie_together(from, to))
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        Self { water: mix.water(&self.water, &other.water), ebb: mix.wide(self.ebb, other.ebb) }
    }
}

impl Ebbing {
    fn drained(self, space: &Space) -> Water {
        let Self { mut water, ebb } = self;
        if ebb == 0.0 {
            return water;
        }
        let is_ocean = water.outline.is_empty() && water.course.is_empty();
        let fall_m = Mix(ebb).even(0.0, if is_ocean { OCEAN_EBB_M } else { water.depth }, FAINT_EBB_M);
        water.fetch = Some(water.fetch_m());
        water.level = (water.level - f64::from(fall_m)).max(-1e5);
        water.depth = (water.depth - fall_m).max(0.01);

        let shrink = Mix(((ebb - 1.0) / SHRINKING + 1.0).max(0.0));
        let middle = water.outline.iter().copied().map(DVec2::from).sum::<DVec2>() / water.outline.len() as f64;
        water.outline.iter_mut().for_each(|corner| *corner = shrink.point(*corner, middle.into()));
        let fall = space.zenith() * f64::from(fall_m) / space.metres_per_unit;
        for point in &mut water.course {
            let position = DVec3::from(point.position) - fall;
            point.position = position.to_array().map(|along| along.clamp(*COORDINATE.start(), *COORDINATE.end()));
            point.width = shrink.linear(point.width, 0.1);
        }
        water
    }
}

/// Whether the boxes around two lakes, or around two rivers, overlap. Two oceans always do.
fn lie_together(one: &Water, other: &Water) -> bool {
    let bounds = |water: &Water| {
        let corners = water.outline.iter().map(|corner| (DVec2::from(*corner).extend(0.0), 0.0));
        let points = water.course.iter().map(|point| (DVec3::from(point.position), f64::from(point.width)));
        let boxes = corners.chain(points).map(|(place, margin)| (place - margin, place + margin));
        boxes.reduce(|all, next| (all.0.min(next.0), all.1.max(next.1)))
    };
    bounds(one).zip(bounds(other)).is_none_or(|(one, other)| one.0.max(other.0).cmple(one.1.min(other.1)).all())
}

impl Part for Swell {
    fn unseen(&self) -> Self {
        Self { height: 0.0, ..self.clone() }
    }

    /// More than a slight change of period would make the crests race, and one of direction would swing them round.
    fn pairs_with(&self, other: &Self) -> bool {
        let turn = (other.direction - self.direction + 180.0).rem_euclid(360.0) - 180.0;
        (other.period - self.period).abs() <= 0.1 && turn.abs() <= 1.0
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        Self {
            height: mix.linear(self.height, other.height),
            period: mix.linear(self.period, other.period),
            direction: mix.angle(self.direction, other.direction),
        }
    }
}

impl Mix {
    pub fn waters(self, from: &[Water], to: &[Water], space: &Space) -> Vec<Water> {
        let full = |water: &Water| Ebbing { water: water.clone(), ebb: 0.0 };
        let [from, to] = [from, to].map(|side| side.iter().map(full).collect::<Vec<_>>());
        self.list(&from, &to, Water::MAX, false).into_iter().map(|water| water.drained(space)).collect()
    }

    fn water(self, from: &Water, to: &Water) -> Water {
        if from == to {
            return from.clone();
        }
        let pattern = |water: &Water| (water.seed, water.bed.as_ref().map(|bed| bed.heights.clone()));
        let is_same_pattern = pattern(from) == pattern(to);
        let lull = if is_same_pattern { 1.0 } else { ((self.0 - 0.5).abs() / LULL).min(1.0) as f32 };
        let (start, end) = (from.optics(), to.optics());
        let coefficients =
            |from: [f32; 3], to: [f32; 3]| array::from_fn(|at| self.even(from[at], to[at], FAINT_COEFFICIENT));
        let point = |(from, to): (&RiverPoint, &RiverPoint)| RiverPoint {
            position: self.point(from.position, to.position),
            width: self.length(from.width, to.width),
            speed: self.linear(from.speed, to.speed),
        };
        Water {
            level: self.wide(from.level, to.level),
            absorption: Some(coefficients(start.0, end.0)),
            scattering: Some(coefficients(start.1, end.1)),
            g: Some(self.linear(start.2, end.2)),
            wind_speed: lull * self.linear(from.wind_speed, to.wind_speed),
            wind_direction: self.angle(from.wind_direction, to.wind_direction),
            fetch: Some(self.length(from.fetch_m(), to.fetch_m())),
            choppiness: self.linear(from.choppiness, to.choppiness),
            foam: self.linear(from.foam, to.foam),
            swell: match is_same_pattern {
                true => self.optional(&from.swell, &to.swell),
                false => self.in_turn(&from.swell, &to.swell),
            },
            bed: match (&from.bed, &to.bed) {
                (Some(from), Some(to)) if from.heights == to.heights => Some(Bed {
                    center: self.point(from.center, to.center),
                    size: self.extents(from.size, to.size),
                    ..from.clone()
                }),
                (from, to) => self.nearer(from, to).clone(),
            },
            outline: outline::morph(&from.outline, &to.outline, self),
            course: from.course.iter().zip(&to.course).map(point).collect(),
            depth: self.length(from.depth, to.depth),
            ..self.nearer(from, to).clone()
        }
    }
}
