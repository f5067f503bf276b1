//! Blends cloud layers, placed clouds and volumes.

use super::{mix::Mix, parts::Part};
use crate::environment::{Cloud, CloudKind, CloudLayer, CloudPart, Grid, PartShape, Volume, WeatherMap};

impl Part for CloudLayer {
    fn unseen(&self) -> Self {
        Self { coverage: 0.0, ..self.clone() }
    }

    fn pairs_with(&self, other: &Self) -> bool {
        let pattern = |layer: &Self| {
            let [.., size] = layer.dimensions();
            // Cirrus is drawn out along the wind, so turning that would swing the whole sky round.
            let grain = (layer.kind == CloudKind::Cirrus).then_some(layer.wind_direction.rem_euclid(360.0));
            (layer.kind, layer.seed, size, grain, layer.weather_map.as_ref().map(|map| map.image.clone()))
        };
        self.name == other.name && pattern(self) == pattern(other)
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        let ([from_base, from_top, from_extinction, _], [to_base, to_top, to_extinction, _]) =
            (self.dimensions(), other.dimensions());
        let base = mix.linear(from_base, to_base);
        let top = mix.linear(from_top, to_top).max(base + 10.0);
        let extinction = mix.even(from_extinction, to_extinction, f64::from(top - base).recip());
        let maps = self.weather_map.as_ref().zip(other.weather_map.as_ref());
        Self {
            coverage: mix.linear(self.coverage, other.coverage),
            base: self.base.or(other.base).map(|_| base),
            top: self.top.or(other.top).map(|_| top),
            extinction: self.extinction.or(other.extinction).map(|_| extinction),
            erosion: mix.linear(self.erosion, other.erosion),
            variation: mix.linear(self.variation, other.variation),
            wind_speed: mix.linear(self.wind_speed, other.wind_speed),
            wind_direction: mix.angle(self.wind_direction, other.wind_direction),
            offset: mix.point(self.offset, other.offset),
            evolution: mix.linear(self.evolution, other.evolution),
            g: mix.linear(self.g, other.g),
            back_g: mix.linear(self.back_g, other.back_g),
            back_weight: mix.linear(self.back_weight, other.back_weight),
            weather_map: maps.map(|(from, to)| WeatherMap {
                center: mix.point(from.center, to.center),
                size: mix.extents(from.size, to.size),
                ..from.clone()
            }),
            ..mix.nearer(self, other).clone()
        }
    }
}

impl Part for Volume {
    fn unseen(&self) -> Self {
        Self { extinction: 0.0, ..self.solved().into_owned() }
    }

    fn family(&self) -> (&str, [u64; 3]) {
        let first_edge = self.edges.map_or(0.0, |edges| edges[0][0] + 0.0);
        (&self.name, [self.shape as u64, self.noise_size.to_bits().into(), first_edge.to_bits()])
    }

    /// Between two sets of edges there may lie a flat one.
    fn pairs_with(&self, other: &Self) -> bool {
        (&self.name, self.shape, &self.grid, self.edges) == (&other.name, other.shape, &other.grid, other.edges)
            && (self.falloff_direction, self.noise_size) == (other.falloff_direction, other.noise_size)
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        if self.appearance.is_some() || other.appearance.is_some() {
            let plain = |volume: &Self| Self { appearance: None, ..volume.solved().into_owned() };
            return plain(self).morph(&plain(other), mix);
        }
        let size = mix.extents(self.size, other.size);
        let sides_m = self.edges.map_or(size, |edges| edges.map(|edge| glam::DVec3::from(edge).length()));
        let peak = self.grid.as_ref().map_or(1.0, Grid::peak);
        Self {
            center: mix.point(self.center, other.center),
            size,
            yaw: mix.angle(self.yaw, other.yaw),
            pitch: mix.angle(self.pitch, other.pitch),
            roll: mix.angle(self.roll, other.roll),
            extinction: mix.even(self.extinction, other.extinction, translucent(sides_m) / f64::from(peak)),
            edge: mix.linear(self.edge, other.edge),
            falloff: mix.linear(self.falloff, other.falloff),
            noise: mix.linear(self.noise, other.noise),
            wind: mix.color(self.wind, other.wind),
            emission: mix.colored_strength(self.emission, other.emission),
            tint: mix.color(self.tint, other.tint),
            albedo: mix.color(self.albedo, other.albedo),
            g: mix.linear(self.g, other.g),
            back_g: mix.linear(self.back_g, other.back_g),
            back_weight: mix.linear(self.back_weight, other.back_weight),
            ..mix.nearer(self, other).clone()
        }
    }
}

impl Part for Cloud {
    fn unseen(&self) -> Self {
        Self { extinction: 0.0, ..self.clone() }
    }

    fn pairs_with(&self, other: &Self) -> bool {
        // A ring or a rod takes its axis from the order of its extents.
        let outline = |part: &CloudPart| {
            let (has_axis, [x, y, z]) = (matches!(part.shape, PartShape::Torus | PartShape::Capsule), part.size);
            (part.shape, has_axis.then(|| [x.total_cmp(&y), y.total_cmp(&z), z.total_cmp(&x)]))
        };
        (&self.name, self.seed, self.billow_size) == (&other.name, other.seed, other.billow_size)
            && self.parts.iter().map(outline).eq(other.parts.iter().map(outline))
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        let parts = self.parts.iter().zip(&other.parts).map(|(from, to)| CloudPart {
            center: mix.point(from.center, to.center),
            size: mix.extents(from.size, to.size),
            yaw: mix.angle(from.yaw, to.yaw),
            pitch: mix.angle(from.pitch, to.pitch),
            roll: mix.angle(from.roll, to.roll),
            ..from.clone()
        });
        let parts: Vec<_> = parts.collect();
        let faint = parts.iter().map(|part| translucent(part.size)).fold(1e3, f64::min);
        Self {
            position: mix.point(self.position, other.position),
            parts,
            smoothing: mix.linear(self.smoothing, other.smoothing),
            erosion: mix.linear(self.erosion, other.erosion),
            evolution: mix.linear(self.evolution, other.evolution),
            extinction: mix.even(self.extinction, other.extinction, faint),
            albedo: mix.color(self.albedo, other.albedo),
            g: mix.linear(self.g, other.g),
            back_g: mix.linear(self.back_g, other.back_g),
            back_weight: mix.linear(self.back_weight, other.back_weight),
            ..mix.nearer(self, other).clone()
        }
    }
}

/// The extinction that gives a body of these sides an optical depth of about 1.
fn translucent(sides_m: [f64; 3]) -> f64 {
    sides_m.iter().product::<f64>().cbrt().recip()
}
