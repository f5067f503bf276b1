//! Puts the clouds of a still where the wind has carried them since time 0.
//!
//! From a cold start the library can only take the present wind times the time. If the wind is keyframed, that swings
//! the clouds about, more wildly the later it is. So the difference from the true integral goes into `offset`, and
//! `evolution` and a volume's `wind` become their means so far.

use super::{Files, Scene, SceneError, SceneFile, keyframes};
use airlight::{Cloud, CloudLayer};
use glam::{DVec2, DVec3, Vec3};

/// The tables whose keyframes can change a wind or an evolution.
const MOVING_TABLES: [&str; 3] = ["cloud_layer", "cloud", "blend"];
/// Enough for a wind that turns twice round between two keys.
const PANELS_BETWEEN_KEYS: u32 = 8;
/// Three-point Gauss-Legendre quadrature on 0 to 1, as places and weights.
const QUADRATURE: [(f64, f64); 3] =
    [(0.112_701_665_379_258_3, 5.0 / 18.0), (0.5, 8.0 / 18.0), (0.887_298_334_620_741_7, 5.0 / 18.0)];

impl SceneFile {
    /// The scene at `time_s` seconds, for a picture that is rendered from a cold start. Its clouds have drifted and
    /// changed as they would have over every frame since time 0, even if wind or evolution is keyframed.
    pub fn still_at(&self, time_s: f64) -> Result<Scene, SceneError> {
        let mut scene = self.at(time_s)?;
        let mut bounds_s = self.volume_wind_key_times();
        // Volumes may be thousands, so they are only worked out at other times if a wind of theirs changes.
        let files = if bounds_s.is_empty() { Files::Skip } else { Files::Weather };
        bounds_s.extend(self.motion_key_times());
        if bounds_s.is_empty() || time_s == 0.0 {
            return Ok(scene);
        }
        bounds_s.retain(|key_s| (time_s.min(0.0)..time_s.max(0.0)).contains(key_s));
        bounds_s.extend([0.0, time_s]);
        bounds_s.sort_by(f64::total_cmp);
        bounds_s.dedup();

        let (layers, clouds) = (&mut scene.environment.cloud_layers, &mut scene.environment.clouds);
        let (mut layer_lags, mut cloud_lags) =
            (vec![Motion::default(); layers.len()], vec![Motion::default(); clouds.len()]);
        let volumes = &mut scene.environment.volumes;
        let mut volume_lags_m = vec![DVec3::ZERO; volumes.len()];
        for (then_s, weight_s) in samples(&bounds_s) {
            let then = self.resolve(then_s, files)?.environment;
            add_lags(&mut layer_lags, layers, &then.cloud_layers, weight_s.copysign(time_s));
            add_lags(&mut cloud_lags, clouds, &then.clouds, weight_s.copysign(time_s));
            // As in the library, a volume is the one with its index and name.
            for ((lag_m, now), then) in volume_lags_m.iter_mut().zip(&*volumes).zip(&then.volumes) {
                if now.name == then.name {
                    *lag_m += (Vec3::from(then.wind) - Vec3::from(now.wind)).as_dvec3() * weight_s.copysign(time_s);
                }
            }
        }
        for (volume, lag_m) in volumes.iter_mut().zip(volume_lags_m) {
            volume.wind =
                (Vec3::from(volume.wind) + (lag_m / time_s).as_vec3()).map(|speed| speed.clamp(-1e3, 1e3)).into();
        }
        let mean = |now: f32, lag: &Motion| (f64::from(now) + lag.evolution / time_s).clamp(0.0, 1000.0) as f32;
        for (layer, lag) in layers.iter_mut().zip(&layer_lags) {
            layer.offset = (DVec2::from(layer.offset) + lag.east_north).into();
            layer.evolution = mean(layer.evolution, lag);
        }
        for (cloud, lag) in clouds.iter_mut().zip(&cloud_lags) {
            cloud.evolution = mean(cloud.evolution, lag);
        }
        Ok(scene)
    }

    fn motion_key_times(&self) -> Vec<f64> {
        let mut times_s = self.target.file().map_or_else(Vec::new, |target| target.motion_key_times());
        times_s.extend(self.key_times(&MOVING_TABLES));
        times_s
    }

    fn volume_wind_key_times(&self) -> Vec<f64> {
        let mut times_s = Vec::new();
        let volumes = self.tree.get("volume").and_then(|list| list.as_array()).into_iter().flatten();
        let changes = self.overrides.iter().filter(|change| change.key.steps().iter().any(|step| step == "wind"));
        let winds =
            volumes.filter_map(|volume| volume.get("wind")).chain(changes.filter_map(|change| change.value.as_ref()));
        winds.for_each(|value| keyframes::collect_times(value, &mut times_s));
        times_s
    }
}

/// Times and weights that integrate a function which is smooth between the bounds.
fn samples(bounds_s: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    bounds_s.windows(2).flat_map(|span_s| {
        let panel_s = (span_s[1] - span_s[0]) / f64::from(PANELS_BETWEEN_KEYS);
        (0..PANELS_BETWEEN_KEYS).flat_map(move |panel| {
            QUADRATURE.map(|(place, weight)| (span_s[0] + (f64::from(panel) + place) * panel_s, weight * panel_s))
        })
    })
}

/// In metres a second, or in metres once integrated.
#[derive(Clone, Copy, Default)]
struct Motion {
    east_north: DVec2,
    evolution: f64,
}

trait Moving {
    fn motion(&self) -> Motion;
    /// Whether it may be the same item at another time.
    fn is_akin(&self, other: &Self) -> bool;
    fn scale_m(&self) -> Option<f32>;
}

/// Adds how much faster each item moved `then` than it does `now`. One that was not there yet stood still.
fn add_lags<T: Moving>(lags: &mut [Motion], now: &[T], then: &[T], weight_s: f64) {
    for (index, (lag, item)) in lags.iter_mut().zip(now).enumerate() {
        let (was, is) = (earlier_self(now, index, then).map(T::motion).unwrap_or_default(), item.motion());
        lag.east_north += (was.east_north - is.east_north) * weight_s;
        lag.evolution += (was.evolution - is.evolution) * weight_s;
    }
}

/// An item keeps its index unless a blend has added or removed others.
fn earlier_self<'a, T: Moving>(now: &[T], index: usize, then: &'a [T]) -> Option<&'a T> {
    let item = &now[index];
    let kin = then.iter().enumerate().filter(|(_, other)| item.is_akin(other));
    let distance =
        |&(at, other): &(usize, &T)| (now.len() != then.len() && other.scale_m() != item.scale_m(), at.abs_diff(index));
    kin.min_by_key(distance).map(|(_, other)| other)
}

impl Moving for CloudLayer {
    fn motion(&self) -> Motion {
        let (east, north) = f64::from(self.wind_direction).to_radians().sin_cos();
        Motion { east_north: -DVec2::new(east, north) * f64::from(self.wind_speed), evolution: self.evolution.into() }
    }

    fn is_akin(&self, other: &Self) -> bool {
        (&self.name, self.kind, self.seed) == (&other.name, other.kind, other.seed)
    }

    fn scale_m(&self) -> Option<f32> {
        self.size
    }
}

impl Moving for Cloud {
    fn motion(&self) -> Motion {
        Motion { evolution: self.evolution.into(), ..Motion::default() }
    }

    fn is_akin(&self, other: &Self) -> bool {
        (&self.name, self.seed) == (&other.name, other.seed)
    }

    fn scale_m(&self) -> Option<f32> {
        Some(self.billow_size)
    }
}
