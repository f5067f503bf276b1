//! Blends emitters, precipitation and lightning.

use super::{mix::Mix, parts::Part};
use crate::environment::{Emitter, Environment, Lightning, Precipitation};

impl Part for Emitter {
    fn unseen(&self) -> Self {
        Self { opacity: Some(0.0), ..self.clone() }
    }

    /// Count and lifetime say how old each particle is. Unnamed emitters in different places fade, as lights do.
    fn pairs_with(&self, other: &Self) -> bool {
        let pattern = |emitter: &Self| {
            let flow = emitter.flow();
            (emitter.kind, emitter.seed, emitter.layers, flow.count, flow.lifetime_s, emitter.thickness.is_some())
        };
        self.name == other.name
            && (!self.name.is_empty() || self.position == other.position)
            && pattern(self) == pattern(other)
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        if self == other {
            return self.clone();
        }
        let (from, to) = (self.flow(), other.flow());
        Self {
            position: mix.point(self.position, other.position),
            area: Some([0, 1].map(|axis| mix.linear(from.area_m[axis], to.area_m[axis]))),
            yaw: mix.angle(self.yaw, other.yaw),
            height: Some(mix.length(from.height_m, to.height_m)),
            count: Some(from.count),
            radius: Some(mix.length(from.radius_m, to.radius_m)),
            growth: Some(mix.length(from.growth, to.growth)),
            thickness: self.thickness.zip(other.thickness).map(|(from, to)| mix.length(from, to)),
            opacity: Some(mix.strength(from.opacity, to.opacity)),
            noise: mix.linear(self.noise, other.noise),
            turbulence: mix.linear(self.turbulence, other.turbulence),
            wind_speed: mix.linear(self.wind_speed, other.wind_speed),
            wind_direction: mix.angle(self.wind_direction, other.wind_direction),
            albedo: Some(mix.color(from.albedo, to.albedo)),
            g: mix.linear(self.g, other.g),
            emission: mix.colored_strength(self.emission, other.emission),
            ..self.clone()
        }
    }
}

impl Part for Precipitation {
    fn unseen(&self) -> Self {
        Self { rate: 0.0, ..self.clone() }
    }

    /// Both sides leave out the same settings: see [`Mix::precipitation`].
    fn morph(&self, other: &Self, mix: Mix) -> Self {
        let given = |from: Option<f32>, to: Option<f32>| from.zip(to).map(|(from, to)| mix.linear(from, to));
        Self {
            rate: mix.strength(self.rate, other.rate),
            snow: mix.linear(self.snow, other.snow),
            cover: given(self.cover, other.cover),
            base: mix.linear(self.base, other.base),
            top: given(self.top, other.top),
            wind_speed: given(self.wind_speed, other.wind_speed),
            wind_direction: self.wind_direction.zip(other.wind_direction).map(|(from, to)| mix.angle(from, to)),
            shutter: mix.linear(self.shutter, other.shutter),
            gain: mix.linear(self.gain, other.gain),
            veil: mix.linear(self.veil, other.veil),
        }
    }
}

impl Part for Lightning {
    fn unseen(&self) -> Self {
        Self { candela: 0.0, ..self.clone() }
    }

    /// Only its light can change: any other setting gives other bolts, or the same at other times.
    fn pairs_with(&self, other: &Self) -> bool {
        Self { candela: other.candela, cloud_flash: other.cloud_flash, color: other.color, ..self.clone() } == *other
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        Self {
            candela: mix.strength(self.candela, other.candela),
            cloud_flash: mix.linear(self.cloud_flash, other.cloud_flash),
            color: mix.color(self.color, other.color),
            ..self.clone()
        }
    }
}

impl Mix {
    pub fn emitters(self, from: &[Emitter], to: &[Emitter]) -> Vec<Emitter> {
        let together = self.list(from, to, usize::MAX, false);
        if Emitter::validate_counts(&together).is_ok() { together } else { self.list(from, to, usize::MAX, true) }
    }

    /// What follows the clouds is worked out at each end, since the first layer to fade in would change it at once.
    pub fn precipitation(self, from: &Environment, to: &Environment) -> Option<Precipitation> {
        if (&from.precipitation, &from.cloud_layers) == (&to.precipitation, &to.cloud_layers) {
            return from.precipitation.clone();
        }
        let [from, to] = [from, to].map(|side| Some(side.precipitation.as_ref()?.explicit(&side.cloud_layers)));
        self.optional(&from, &to)
    }
}
