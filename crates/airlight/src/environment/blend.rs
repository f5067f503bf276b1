//! Blends any two environments without a pop.
//!
//! Interpolating every number is not enough. Densities and lights span orders of magnitude, so a straight line spends
//! nearly all its length looking like the greater end; and a pattern's seed or scale has no value in between, so such
//! items are cross-faded.

use super::{
    Aerosol, Cloud, CloudKind, CloudLayer, CloudLook, CloudPart, Environment, Fog, Grid, Haze, HazeMeasure, Moon,
    Ozone, PartShape, RampStop, Rayleigh, Sky, Space, Stars, Sun, Volume, WeatherMap,
};
use std::array;

/// Fog thinner than this, per metre, hardly shows.
const FAINT_FOG: f64 = 5e-5;
/// Light or air below this share of the greater end hardly shows.
const FAINT_SHARE: f32 = 0.05;

impl Environment {
    /// The weather `share` of the way from this environment (0) to `other` (1). The ends are exact, a share outside
    /// them is clamped, and the blend of two valid environments is valid.
    ///
    /// - Angles take the short way. Densities and brightness change by ratios, so that the change looks even.
    /// - Fog, haze, moon and stars that only one side has fade in or out.
    /// - Layers, clouds and volumes pair up by `name`, and in order where names are alike or empty. A pair whose
    ///   pattern is the same (kind, size, seed, shapes and grid) morphs. All others fade: layers by coverage, the rest
    ///   by extinction. Where both sides do not fit the limits at once, some leave before others arrive.
    /// - Switches have no value in between, and change half way: the discs, `sky.multiple_scattering`, `space.up` and
    ///   `space.shape`. Toward a sky that is not `enabled` the air thins and the planet darkens, and is gone at the end.
    ///
    /// ```
    /// use airlight::{Environment, Fog};
    /// let (clear, mut foggy) = (Environment::default(), Environment::default());
    /// foggy.fog = Some(Fog::from_visibility(200.0, 0.01));
    /// assert!(clear.blend(&foggy, 0.25).fog.unwrap().extinction < 0.001);
    /// ```
    #[must_use]
    pub fn blend(&self, other: &Self, share: f32) -> Self {
        if share >= 1.0 {
            return other.clone();
        }
        if share <= 0.0 || share.is_nan() {
            return self.clone();
        }
        let mix = Mix(share.into());
        let take_turns = !grids_fit([self, other]);
        Self {
            space: mix.space(&self.space, &other.space),
            sky: mix.sky(&self.sky, &other.sky),
            sun: mix.sun(&self.sun, &other.sun),
            moon: mix.moon(self, other),
            stars: mix.optional(&self.stars, &other.stars),
            fog: mix.optional(&self.fog, &other.fog),
            haze: mix.optional(&self.haze, &other.haze),
            cloud_layers: mix.list(&self.cloud_layers, &other.cloud_layers, CloudLayer::MAX, take_turns),
            clouds: mix.list(&self.clouds, &other.clouds, Cloud::MAX, false),
            volumes: mix.list(&self.volumes, &other.volumes, Volume::MAX, take_turns),
            cloud_look: CloudLook {
                powder: mix.linear(self.cloud_look.powder, other.cloud_look.powder),
                octaves: mix.linear(self.cloud_look.octaves, other.cloud_look.octaves),
            },
        }
    }
}

fn grids_fit(environments: [&Environment; 2]) -> bool {
    let mut distinct: Vec<&Grid> = Vec::new();
    for environment in environments {
        let maps = environment.cloud_layers.iter().filter_map(|layer| layer.weather_map.as_ref()?.image.as_ref());
        for grid in environment.volumes.iter().filter_map(|volume| volume.grid.as_ref()).chain(maps) {
            if !distinct.contains(&grid) {
                distinct.push(grid);
            }
        }
    }
    distinct.iter().map(|grid| grid.size().iter().product::<usize>() as u64).sum::<u64>() <= Grid::MAX_VALUES as u64
}

/// Something that an environment may have or lack.
trait Part: Clone {
    /// The same, but with nothing to see.
    fn unseen(&self) -> Self;

    /// Whether one can turn into the other smoothly.
    fn pairs_with(&self, _other: &Self) -> bool {
        true
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self;
}

/// A share of the way. Its results never leave the span of their ends, so ranges hold and equal ends stay exact.
#[derive(Clone, Copy)]
struct Mix(f64);

impl Mix {
    fn nearer<T>(self, from: T, to: T) -> T {
        if self.0 < 0.5 { from } else { to }
    }

    fn wide(self, from: f64, to: f64) -> f64 {
        between(from * (1.0 - self.0) + to * self.0, from, to)
    }

    fn linear(self, from: f32, to: f32) -> f32 {
        self.wide(from.into(), to.into()) as f32
    }

    fn color(self, from: [f32; 3], to: [f32; 3]) -> [f32; 3] {
        array::from_fn(|at| self.linear(from[at], to[at]))
    }

    fn point<const N: usize>(self, from: [f64; N], to: [f64; N]) -> [f64; N] {
        array::from_fn(|at| self.wide(from[at], to[at]))
    }

    fn angle(self, from: f32, to: f32) -> f32 {
        let turn = (f64::from(to) - f64::from(from) + 180.0).rem_euclid(360.0) - 180.0;
        if turn == 0.0 { from } else { (f64::from(from) + turn * self.0).rem_euclid(360.0) as f32 }
    }

    /// By ratios, for sizes that are never 0.
    fn ratio(self, from: f64, to: f64) -> f64 {
        between(self.wide(from.ln(), to.ln()).exp(), from, to)
    }

    fn length(self, from: f32, to: f32) -> f32 {
        self.ratio(from.into(), to.into()) as f32
    }

    fn extents<const N: usize>(self, from: [f64; N], to: [f64; N]) -> [f64; N] {
        array::from_fn(|at| self.ratio(from[at], to[at]))
    }

    /// By ratios above `faint` and linearly below it, so that 0 can be reached.
    fn even(self, from: f32, to: f32, faint: f64) -> f32 {
        let [start, end] = [from, to].map(|value| (f64::from(value) / faint).asinh());
        between(self.wide(start, end).sinh() * faint, from.into(), to.into()) as f32
    }

    fn strength(self, from: f32, to: f32) -> f32 {
        self.even(from, to, f64::from(FAINT_SHARE) * f64::from(from.max(to)))
    }

    /// One share for all channels, so that a fading colour keeps its hue.
    fn colored_strength(self, from: [f32; 3], to: [f32; 3]) -> [f32; 3] {
        let [start, end] = [from, to].map(|[r, g, b]| r.max(g).max(b));
        let is_level = (end - start).abs() <= 1e-3 * start.max(end);
        let share = if is_level { self.0 } else { ((self.strength(start, end) - start) / (end - start)).into() };
        Self(share).color(from, to)
    }

    /// Fades out, within the first half if it must make room.
    fn leaving<T: Part>(self, part: &T, makes_room: bool) -> Option<T> {
        let share = if makes_room { 2.0 * self.0 } else { self.0 };
        (share < 1.0).then(|| part.morph(&part.unseen(), Self(share)))
    }

    fn arriving<T: Part>(self, part: &T, waits: bool) -> Option<T> {
        Self(1.0 - self.0).leaving(part, waits)
    }

    fn optional<T: Part>(self, from: &Option<T>, to: &Option<T>) -> Option<T> {
        self.list(from.as_slice(), to.as_slice(), 1, false).pop()
    }

    fn list<T: Part>(self, from: &[T], to: &[T], limit: usize, take_turns: bool) -> Vec<T> {
        let mut unpaired: Vec<&T> = to.iter().collect();
        let mut claim = |part: &T| Some(unpaired.remove(unpaired.iter().position(|other| part.pairs_with(other))?));
        let partners: Vec<_> = from.iter().map(&mut claim).collect();
        let excess = if take_turns { usize::MAX } else { (from.len() + unpaired.len()).saturating_sub(limit) };

        let mut leavers = 0;
        let kept = from.iter().zip(partners).filter_map(|(part, partner)| match partner {
            Some(partner) => Some(part.morph(partner, self)),
            None => {
                leavers += 1;
                self.leaving(part, leavers <= excess)
            }
        });
        kept.chain(unpaired.iter().enumerate().filter_map(|(rank, part)| self.arriving(*part, rank < excess))).collect()
    }

    fn space(self, from: &Space, to: &Space) -> Space {
        Space {
            metres_per_unit: self.ratio(from.metres_per_unit, to.metres_per_unit),
            origin: self.point(from.origin, to.origin),
            lux_per_unit: self.length(from.lux_per_unit, to.lux_per_unit),
            ..self.nearer(from, to).clone()
        }
    }

    fn sky(self, from: &Sky, to: &Sky) -> Sky {
        let (from, to) = match (from.enabled, to.enabled) {
            (true, false) => (from, &emptied(from)),
            (false, true) => (&emptied(to), to),
            _ => (from, to),
        };
        Sky {
            planet_radius: self.length(from.planet_radius, to.planet_radius),
            atmosphere_height: self.length(from.atmosphere_height, to.atmosphere_height),
            ground_albedo: self.color(from.ground_albedo, to.ground_albedo),
            rayleigh: Rayleigh {
                scattering: self.colored_strength(from.rayleigh.scattering, to.rayleigh.scattering),
                scale_height: self.length(from.rayleigh.scale_height, to.rayleigh.scale_height),
            },
            aerosol: Aerosol {
                scattering: self.colored_strength(from.aerosol.scattering, to.aerosol.scattering),
                absorption: self.colored_strength(from.aerosol.absorption, to.aerosol.absorption),
                scale_height: self.length(from.aerosol.scale_height, to.aerosol.scale_height),
                g: self.linear(from.aerosol.g, to.aerosol.g),
            },
            ozone: Ozone {
                absorption: self.colored_strength(from.ozone.absorption, to.ozone.absorption),
                center: self.linear(from.ozone.center, to.ozone.center),
                width: self.length(from.ozone.width, to.ozone.width),
            },
            ..self.nearer(from, to).clone()
        }
    }

    fn sun(self, from: &Sun, to: &Sun) -> Sun {
        Sun {
            azimuth: self.angle(from.azimuth, to.azimuth),
            elevation: self.linear(from.elevation, to.elevation),
            irradiance: self.colored_strength(from.irradiance, to.irradiance),
            angular_diameter: self.length(from.angular_diameter, to.angular_diameter),
            ..self.nearer(from, to).clone()
        }
    }

    /// A phase that follows the sun is worked out if the other side's is given.
    fn moon(self, from: &Environment, to: &Environment) -> Option<Moon> {
        let any_given = [from, to].iter().any(|side| side.moon.as_ref().is_some_and(|moon| moon.phase_angle.is_some()));
        let [from, to] = [from, to].map(|Environment { space, sun, moon, .. }| {
            let mut moon = moon.clone()?;
            if any_given && moon.phase_angle.is_none() {
                let [sun, body] =
                    [space.toward(sun.azimuth, sun.elevation), space.toward(moon.azimuth, moon.elevation)];
                moon.phase_angle = Some((180.0 - body.angle_between(sun).to_degrees()).clamp(0.0, 180.0) as f32);
            }
            Some(moon)
        });
        self.optional(&from, &to)
    }

    /// Stop by stop. The shorter ramp repeats its last stop, and no ramp is a white one.
    fn ramp(self, from: &[RampStop], to: &[RampStop]) -> Vec<RampStop> {
        let stop = |ramp: &[RampStop], other: &[RampStop], at: usize| {
            ramp.get(at).or(ramp.last()).cloned().unwrap_or_else(|| RampStop::new(other[at].distance, [1.0; 3]))
        };
        let blended = (0..from.len().max(to.len())).map(|at| {
            let (start, end) = (stop(from, to, at), stop(to, from, at));
            RampStop::new(self.linear(start.distance, end.distance), self.color(start.color, end.color))
        });
        blended.collect()
    }
}

/// NaN gives the lesser end.
fn between(value: f64, one_end: f64, other_end: f64) -> f64 {
    value.max(one_end.min(other_end)).min(one_end.max(other_end))
}

/// A black planet with no air: the nearest that an enabled sky comes to none.
fn emptied(sky: &Sky) -> Sky {
    let mut sky = Sky { ground_albedo: [0.0; 3], ..sky.clone() };
    [sky.rayleigh.scattering, sky.aerosol.scattering, sky.aerosol.absorption, sky.ozone.absorption] = [[0.0; 3]; 4];
    sky
}

impl Part for Moon {
    fn unseen(&self) -> Self {
        Self { brightness: 0.0, ..self.clone() }
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        Self {
            azimuth: mix.angle(self.azimuth, other.azimuth),
            elevation: mix.linear(self.elevation, other.elevation),
            phase_angle: self.phase_angle.zip(other.phase_angle).map(|(from, to)| mix.linear(from, to)),
            brightness: mix.strength(self.brightness, other.brightness),
            angular_diameter: mix.length(self.angular_diameter, other.angular_diameter),
            ..mix.nearer(self, other).clone()
        }
    }
}

impl Part for Stars {
    fn unseen(&self) -> Self {
        Self { brightness: 0.0, glow: 0.0, ..self.clone() }
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        Self {
            brightness: mix.strength(self.brightness, other.brightness),
            glow: mix.strength(self.glow, other.glow),
            latitude: mix.linear(self.latitude, other.latitude),
            sidereal_angle: mix.angle(self.sidereal_angle, other.sidereal_angle),
        }
    }
}

impl Part for Fog {
    fn unseen(&self) -> Self {
        Self { extinction: 0.0, ..self.clone() }
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        // Weighting the bases by falloff blends the density by ratios at every height. A plain mean of a high, gentle
        // fog and a low, steep one would be far denser at the ground than either.
        let falloff = mix.wide(self.falloff.into(), other.falloff.into());
        let by_falloff = if falloff > 0.0 { Mix(mix.0 * f64::from(other.falloff) / falloff) } else { mix };
        Self {
            extinction: mix.even(self.extinction, other.extinction, FAINT_FOG),
            base: by_falloff.linear(self.base, other.base),
            falloff: falloff as f32,
            albedo: mix.color(self.albedo, other.albedo),
            g: mix.linear(self.g, other.g),
            max_opacity: mix.linear(self.max_opacity, other.max_opacity),
            ramp: mix.ramp(&self.ramp, &other.ramp),
        }
    }
}

impl Part for Haze {
    fn unseen(&self) -> Self {
        Self { max_opacity: 0.0, ..self.clone() }
    }

    fn pairs_with(&self, other: &Self) -> bool {
        let sort = |haze: &Self| (haze.measure, haze.color.is_some(), haze.start < haze.end);
        sort(self) == sort(other)
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        let along = |from, to| match self.measure {
            HazeMeasure::Distance => mix.even(from, to, 1.0),
            HazeMeasure::RawDepth => mix.linear(from, to),
        };
        let (start, end) = (along(self.start, other.start), along(self.end, other.end));
        // Rounding can close a span that is a hair wide.
        let nearer = mix.nearer(self, other);
        let (start, end) = if start == end { (nearer.start, nearer.end) } else { (start, end) };
        Self {
            start,
            end,
            color: self.color.zip(other.color).map(|(from, to)| mix.colored_strength(from, to)),
            max_opacity: mix.linear(self.max_opacity, other.max_opacity),
            ramp: mix.ramp(&self.ramp, &other.ramp),
            ..nearer.clone()
        }
    }
}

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
        Self { extinction: 0.0, ..self.clone() }
    }

    /// Between two sets of edges there may lie a flat one.
    fn pairs_with(&self, other: &Self) -> bool {
        (&self.name, self.shape, &self.grid, self.edges) == (&other.name, other.shape, &other.grid, other.edges)
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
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
