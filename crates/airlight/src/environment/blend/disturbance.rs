//! Blends wakes and splashes.

use super::{mix::Mix, parts::Part};
use crate::environment::{Splash, Wake};
use glam::DVec3;

impl Part for Wake {
    fn unseen(&self) -> Self {
        Self { strength: 0.0, ..self.clone() }
    }

    /// Unnamed wakes more than a length apart fade, as lights do.
    fn pairs_with(&self, other: &Self) -> bool {
        let is_near = DVec3::from(self.position).distance(other.position.into()) <= self.length.into();
        (&self.name, self.trail.len()) == (&other.name, other.trail.len()) && (!self.name.is_empty() || is_near)
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        Self {
            name: self.name.clone(),
            position: mix.point(self.position, other.position),
            velocity: mix.color(self.velocity, other.velocity),
            length: mix.length(self.length, other.length),
            width: mix.length(self.width, other.width),
            trail: self.trail.iter().zip(&other.trail).map(|(from, to)| mix.point(*from, *to)).collect(),
            // Waves add, so two wakes that cross-fade in one place keep their height.
            strength: mix.linear(self.strength, other.strength),
        }
    }
}

impl Part for Splash {
    fn unseen(&self) -> Self {
        Self { radius: 0.005, speed: 0.0, ..self.clone() }
    }

    /// Another time or period would wind the spray forward or back.
    fn pairs_with(&self, other: &Self) -> bool {
        (&self.name, self.time, self.period, self.seed) == (&other.name, other.time, other.period, other.seed)
            && (!self.name.is_empty() || self.position == other.position)
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        Self {
            position: mix.point(self.position, other.position),
            radius: mix.linear(self.radius, other.radius),
            speed: mix.linear(self.speed, other.speed),
            ..self.clone()
        }
    }
}
