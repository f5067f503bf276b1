//! The size and age of a splash, and the twin of the heights in `splash.wgsl`.

use super::ripple::{self, GRAVITY};
use crate::Splash;
use crate::gpu::uniform;
use glam::{FloatExt, Vec2};

/// The rings of a splash that repeats die within this many periods.
const MOST_FALLS: f64 = 6.0;
/// Or else within this many of the crater's own units of time.
const LIFE_BEATS: f32 = 70.0;

uniform! {
    Impact {
        /// From the camera.
        place_m: Vec2,
        /// Its radius.
        crater_m: f32,
        depth_m: f32,
        /// Of the latest fall.
        age_s: f32,
        period_s: f32,
        /// Those whose rings still show.
        falls: u32,
        life_s: f32,
        /// Of the oldest rings.
        reach_m: f32,
        foam: f32,
        eddy_m: f32,
        water: u32,
        /// Of all the heights on its water together.
        limit_m: f32,
        /// Of the latest fall, counted from the first.
        number: u32,
        spare: [u32; 2],
    }
}

impl Impact {
    /// None while it leaves the water at rest.
    pub fn new(splash: &Splash, time_s: f64) -> Option<Self> {
        let Splash { radius, speed, .. } = *splash;
        // A crater's energy is that of what fell, so it grows as the fourth root of the Froude number (Engel 1966).
        let crater_m = 0.8 * radius * (1.0 + speed * speed / (GRAVITY * radius)).powf(0.25);
        let depth_m = 0.6 * crater_m * speed / (speed + (GRAVITY * radius).sqrt());
        let beat_s = (crater_m / GRAVITY).sqrt();
        let (since_s, whole_life_s) = (time_s - splash.time, f64::from(LIFE_BEATS * beat_s));
        let period_s = splash.period.map_or(whole_life_s, f64::from);
        let life_s = whole_life_s.min(MOST_FALLS * period_s);
        let number = if splash.period.is_some() { (since_s / period_s).floor() } else { 0.0 };
        let age_s = (since_s - number * period_s).max(0.0);
        let falls = ((life_s - age_s) / period_s).ceil().min(number + 1.0);
        (since_s > 0.0 && falls >= 1.0 && depth_m > 1e-6).then(|| Self {
            crater_m,
            depth_m,
            age_s: age_s as f32,
            period_s: period_s as f32,
            falls: falls as u32,
            life_s: life_s as f32,
            reach_m: crater_m * (3.0 + (age_s + (falls - 1.0) * period_s) as f32 / beat_s),
            foam: speed.smoothstep(0.5, 4.0) * crater_m.smoothstep(0.03, 0.3),
            eddy_m: ripple::eddy_m(0.7 * crater_m),
            number: number as u64 as u32,
            ..bytemuck::Zeroable::zeroed()
        })
    }

    /// The latest first.
    pub fn ages_s(self) -> impl Iterator<Item = f32> {
        (0..self.falls).map(move |fall| self.age_s + fall as f32 * self.period_s)
    }

    pub fn height_m(&self, from_middle_m: Vec2, footprint_m: f32) -> f32 {
        if from_middle_m.length() > self.reach_m {
            return 0.0;
        }
        let square = from_middle_m.length_squared() / self.crater_m.powi(2);
        self.ages_s().map(|age_s| self.once_m(age_s, square, footprint_m)).sum()
    }

    fn once_m(&self, age_s: f32, square: f32, footprint_m: f32) -> f32 {
        let Self { crater_m, depth_m, .. } = *self;
        let beat = age_s * (GRAVITY / crater_m).sqrt();
        let radius_m = crater_m * (square + 0.25).sqrt();
        let wavenumber = GRAVITY * age_s * age_s / (4.0 * radius_m * radius_m);
        let fineness = 0.45 * wavenumber * crater_m;
        let left = 1.0 - (age_s / self.life_s).powi(2);
        let window = 1.0 - (square.sqrt() / (3.0 + beat)).smoothstep(0.6, 1.0);
        let wild_m = 1.8 * depth_m * crater_m / radius_m * fineness * fineness * (-fineness).exp();
        let amplitude_m = ripple::tamed_m(wild_m, wavenumber, depth_m) * beat.smoothstep(0.0, 3.0) * left;
        let outward = wavenumber * square.sqrt() * crater_m / radius_m;
        let rings_m = ripple::train_m(amplitude_m, wavenumber * radius_m, outward, footprint_m);
        let bowl_m = depth_m * (1.1 * beat).sin() * (-0.3 * beat - square).exp();
        (rings_m + bowl_m * (square - 1.0) * ripple::shown(2.0 / crater_m, footprint_m)) * left * window
    }
}
