//! The swell, and the surf that it and the wind sea become on a bed. `surf.wgsl` is its twin, and says how it works.

use crate::Swell;
use crate::particles::random::Random;
use crate::water::waves::spectrum::Sea;
use crate::water::{GRAVITY, heading_from, smoothstep};
use glam::{DVec2, DVec4, Vec4};
use std::f64::consts::TAU;

/// The crests, and three slow waves that sway their height and line: frequency, and wavenumber along and across the
/// heading, as shares of the crests' own. Sets travel at half the speed of their crests.
const WAVES: [[f64; 3]; 4] = [[1.0, 1.0, 0.0], [0.157, 0.314, 0.23], [0.371, 0.742, -0.61], [0.067, 0.134, 0.37]];
/// The mean square of a crest of unit amplitude, with its sets.
const MEAN_SQUARE: f64 = 0.538;

#[derive(Debug, Clone, Copy)]
pub struct Train {
    pub period_s: f64,
    pub heading: DVec2,
    pub swell_m: f64,
    /// What the wind sea adds in the shallows, and one over the depth at which that starts.
    pub wind_m: f64,
    pub calming: f64,
    phases: [f64; 4],
}

#[derive(Debug, Clone, Copy)]
pub struct Surf {
    pub height_m: f64,
    pub breaking: f64,
    pub churn: f64,
}

impl Train {
    pub fn new(swell: Option<&Swell>, sea: &Sea, has_bed: bool) -> Self {
        let swell = swell.map(|swell| (swell.period.into(), heading_from(swell.direction), f64::from(swell.height)));
        // A period that followed the wind closely would have the shore worked out again with every gust.
        let wind_period_s = (4.0 * sea.peak_period_s.max(2.0).log2()).round().exp2().powf(0.25);
        let (period_s, heading, height_m) = swell.unwrap_or((wind_period_s, sea.state.heading, 0.0));
        let wind_rms_m = if has_bed { sea.rms_height_m(2) } else { 0.0 };
        let mut random = Random::new(&[sea.state.seed.into()]);
        Self {
            period_s,
            heading,
            swell_m: 0.25 * height_m / MEAN_SQUARE.sqrt(),
            wind_m: wind_rms_m / MEAN_SQUARE.sqrt(),
            calming: (12.0 * wind_rms_m).max(0.5).recip(),
            phases: [(); 4].map(|()| random.share()),
        }
    }

    /// How far it may stray from the mean level.
    pub fn reach_m(&self, has_bed: bool) -> f64 {
        self.swell_m.hypot(self.wind_m) * if has_bed { 2.8 } else { 1.55 }
    }

    /// For each wave: cycles a metre east and north, its phase in cycles at this place and time, and cycles a second.
    pub fn waves(&self, place_m: DVec2, time_s: f64) -> [DVec4; 4] {
        let wavelength_m = GRAVITY * self.period_s.powi(2) / TAU;
        std::array::from_fn(|at| {
            let [frequency, along, across] = WAVES[at];
            let (wave, frequency) =
                (-self.heading.rotate(DVec2::new(along, across)) / wavelength_m, frequency / self.period_s);
            let phase = (wave.dot(place_m) + frequency * time_s + self.phases[at]).rem_euclid(1.0);
            DVec4::new(wave.x, wave.y, phase, frequency)
        })
    }

    pub fn at(&self, place_m: DVec2, time_s: f64, shore: Vec4) -> Surf {
        let [depth_m, delay_s, gain, least_depth_m] = shore.as_dvec4().to_array();
        let [phase, sways @ ..] = self.waves(place_m, time_s).map(|wave| wave.z - wave.w * delay_s);
        let sways = sways.map(|phase| (TAU * phase).sin());
        let from_wind = 1.0 - (depth_m * self.calming).clamp(0.0, 1.0).powi(2);
        let usual_m = (self.swell_m.powi(2) + self.wind_m.powi(2) * from_wind).sqrt();
        let offshore_m = usual_m * (1.0 + 0.3 * sways[0] + 0.25 * sways[1]);
        let (arriving_m, swash_m) = (offshore_m * gain, 0.5 * offshore_m * gain.min(1.0) + 1e-4);
        let [limit_m, here_m] = [least_depth_m, depth_m].map(|depth_m| 0.39 * depth_m.max(0.0) + swash_m);
        let load = arriving_m / limit_m;
        let amplitude_m = arriving_m.min(limit_m * (1.0 - 0.3 * smoothstep(1.0, 1.8, load)));
        let steepness = (arriving_m.min(limit_m) / here_m).min(1.0);

        let (peak, lean) = (0.965 * steepness * (2.0 - steepness), 0.92 * smoothstep(0.5, 1.0, steepness));
        let [flat, upright] = [peak, lean].map(|share| (1.0 - share * share).sqrt());
        let (sine, cosine) = (TAU * (phase + 0.07 * sways[1] + 0.14 * sways[2])).sin_cos();
        let profile = flat * (lean * sine + upright * (cosine - peak / (1.0 + flat))) / (1.0 - peak * cosine);
        let thinning = 0.5 + 0.5 * (0.5 * depth_m / swash_m).clamp(0.0, 1.0);
        let height_m =
            (amplitude_m * profile + 0.3 * swash_m * steepness) * thinning + 0.5 * (-depth_m).clamp(0.0, 2.0 * swash_m);
        let breaking = smoothstep(0.85, 1.15, load) * smoothstep(0.6, 0.95, steepness);
        let churn =
            breaking * (9.0 * amplitude_m).min(4.0) * thinning * (5.0 * (1.0 - peak) / (1.0 - peak * cosine)).min(1.0);
        Surf { height_m, breaking, churn }
    }
}
