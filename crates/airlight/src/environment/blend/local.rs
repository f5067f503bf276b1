//! Blends lights and exclusions.

use super::{mix::Mix, parts::Part};
use crate::environment::{Exclusion, Light, Spot, Volume};
use glam::Vec3;

impl Part for Light {
    fn unseen(&self) -> Self {
        Self { intensity: [0.0; 3], ..self.clone() }
    }

    /// Unnamed lights in different places fade, since they would otherwise fly across the scene.
    fn pairs_with(&self, other: &Self) -> bool {
        let outline = |light: &Self| (light.candela.is_some(), light.range.is_some(), light.spot.is_some());
        self.name == other.name
            && (!self.name.is_empty() || self.position == other.position)
            && outline(self) == outline(other)
            && (&self.path, &self.ramp, &self.shader) == (&other.path, &other.ramp, &other.shader)
            && self.spot.iter().zip(&other.spot).all(|(from, to)| {
                (&from.ramp, &from.cookie, from.direction.is_some()) == (&to.ramp, &to.cookie, to.direction.is_some())
            })
    }

    fn family(&self) -> (&str, [u64; 3]) {
        // Adding zero makes -0 the same as 0.
        (&self.name, if self.name.is_empty() { self.position.map(|along| (along + 0.0).to_bits()) } else { [0; 3] })
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        let spot = |(from, to): (&Spot, &Spot)| {
            let turned = |(from, to): ([f32; 3], [f32; 3])| {
                Vec3::from(from).normalize().slerp(Vec3::from(to).normalize(), mix.0 as f32).into()
            };
            let outer_angle = mix.linear(from.outer_angle, to.outer_angle);
            Spot {
                direction: from.direction.zip(to.direction).map(turned),
                inner_angle: mix.linear(from.inner_angle, to.inner_angle).min(outer_angle),
                outer_angle,
                roll: mix.angle(from.roll, to.roll),
                ..from.clone()
            }
        };
        Self {
            position: mix.point(self.position, other.position),
            intensity: mix.colored_strength(self.intensity, other.intensity),
            candela: self.candela.zip(other.candela).map(|(from, to)| mix.strength(from, to)),
            range: self.range.zip(other.range).map(|(from, to)| mix.length(from, to)),
            radius: mix.linear(self.radius, other.radius),
            spot: self.spot.as_ref().zip(other.spot.as_ref()).map(spot),
            fog_gain: mix.linear(self.fog_gain, other.fog_gain),
            ..mix.nearer(self, other).clone()
        }
    }
}

impl Mix {
    pub fn lights(self, from: &[Light], to: &[Light]) -> Vec<Light> {
        let together = self.list(from, to, usize::MAX, false);
        if Light::validate_counts(&together).is_ok() { together } else { self.list(from, to, usize::MAX, true) }
    }

    /// Those of the nearer end, which forget volumes that are not there.
    pub fn exclusions(self, from: &[Exclusion], to: &[Exclusion], volumes: &[Volume]) -> Vec<Exclusion> {
        let mut exclusions = self.nearer(from, to).to_vec();
        for exclusion in &mut exclusions {
            exclusion.removes.retain(|name| Exclusion::knows(name, volumes));
        }
        exclusions
    }
}
