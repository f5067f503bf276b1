//! What a hull's size and speed make of its waves, and the twin of the heights in `wake.wgsl`.

use super::ripple::{self, GRAVITY};
use super::track::{Track, TrackPlace};
use crate::Wake;
use crate::gpu::uniform;
use glam::{FloatExt, Vec2};
use std::f32::consts::{FRAC_PI_2, SQRT_2};
use std::f64::consts::TAU;

/// Rings from bobbing reach this many widths from the keel.
pub const BOBBING_WIDTHS: u32 = 7;
const STERN_SHARE: f32 = 0.5;

uniform! {
    Hull {
        /// From the camera.
        place_m: Vec2,
        length_m: f32,
        width_m: f32,
        /// Its usual one, and the wavenumber of the waves that keep up with that.
        speed: f32,
        wavenumber: f32,
        /// Roughly the cross section that it pushes through the water.
        source_m2: f32,
        /// Waves fall off with their wavenumber times this.
        bluntness_m: f32,
        /// No one wave is higher.
        crest_m: f32,
        life_s: f32,
        strength: f32,
        eddy_m: f32,
        /// From the middle to one end of the line that rings start from.
        keel_m: Vec2,
        bobbing_wavenumbers: Vec2,
        bobbing_phases: Vec2,
        bobbing_m: f32,
        water: u32,
        /// Of all the heights on its water together.
        limit_m: f32,
        unused: f32,
        spare: [u32; 2],
    }
}

impl Hull {
    /// `velocity` and `trail_m` are east and north, and the trail is from the hull.
    pub fn new(wake: &Wake, velocity: Vec2, trail_m: &[Vec2], time_s: f64) -> (Self, Track) {
        let Wake { length: length_m, width: width_m, strength, .. } = *wake;
        let life_s = 22.0 * width_m.sqrt();
        let track = Track::new(velocity, trail_m, [length_m, width_m], life_s);
        let wavenumber = GRAVITY / track.usual_speed.max(0.01).powi(2);
        // A slow hull's waves are shorter than it is wide, and come from its stem alone.
        let stem_m = width_m / (1.0 + 0.25 * wavenumber * width_m);
        let bobbing_wavenumbers = Vec2::new(9.0, 14.0) / width_m;
        let phase = |wavenumber: f32| (f64::from(GRAVITY * wavenumber).sqrt() * time_s).rem_euclid(TAU) as f32;
        let froude = velocity.length() / (GRAVITY * width_m).sqrt();
        let hull = Self {
            length_m,
            width_m,
            speed: track.usual_speed,
            wavenumber,
            source_m2: 0.7 * stem_m * stem_m * (stem_m / width_m).sqrt(),
            bluntness_m: stem_m * (0.27 + 0.01 * (length_m / width_m).min(10.0)),
            crest_m: (0.16 * width_m).min(0.3 / wavenumber),
            life_s,
            strength,
            eddy_m: ripple::eddy_m(width_m),
            // At rest it has no heading.
            keel_m: (velocity / 0.2).clamp_length_max(1.0) * (0.5 * (length_m - width_m).max(0.0)),
            bobbing_wavenumbers,
            bobbing_phases: bobbing_wavenumbers.map(phase),
            bobbing_m: 0.011 * width_m / (1.0 + 0.25 * width_m) * strength * (1.0 - froude.smoothstep(0.05, 0.45)),
            ..bytemuck::Zeroable::zeroed()
        };
        (hull, track)
    }

    /// What its waves hardly ever pass.
    pub fn highest_m(&self) -> f32 {
        2.0 * self.crest_m * self.strength + 1.5 * self.bobbing_m
    }

    /// 0 if it makes no rings.
    pub fn bobbing_reach_m(&self) -> f32 {
        if self.bobbing_m > 0.0 { self.keel_m.length() + BOBBING_WIDTHS as f32 * self.width_m } else { 0.0 }
    }

    pub fn height_m(&self, track: &Track, from_hull_m: Vec2, footprint_m: f32) -> f32 {
        let wake_m = |at: TrackPlace| {
            let (age, pace) = (at.age_s / self.life_s, (at.speed / self.speed).min(1.0));
            let gain = self.strength * at.window * pace * pace * (1.0 - age * age) * (1.0 - age);
            let [bow_m, stern_m] = [0.0, 0.9 * self.length_m].map(|start_m| self.kelvin_m(&at, start_m, footprint_m));
            gain * (bow_m - STERN_SHARE * stern_m) + self.bow_wave_m(&at, footprint_m)
        };
        track.places(from_hull_m).map(wake_m).sum::<f32>() + self.bobbing_rings_m(from_hull_m, footprint_m)
    }

    fn kelvin_m(&self, at: &TrackPlace, start_m: f32, footprint_m: f32) -> f32 {
        let run_m = (at.run_m - start_m).max(0.0) + 0.5 * self.width_m;
        let bearing = (at.aside_m / run_m).max(1e-3);
        let inside = 1.0 - 8.0 * bearing * bearing;
        let blur = (1.3 * (self.wavenumber * run_m).powf(-2.0 / 3.0)).min(0.8);
        let root = inside.max(0.0) / (inside.max(0.0) + 0.3 * blur).sqrt();
        let outside = (0.4 - inside / blur).max(0.0);
        let begun = ((at.run_m - start_m) / self.width_m).smoothstep(-0.3, 0.7);
        let dilution = ((root * root + blur).sqrt() * (self.wavenumber * run_m + 1.0)).sqrt();
        let spread = begun * (-0.7 * outside * outside).exp() / dilution;
        let edge = bearing.min(0.25 * SQRT_2);
        let train_m = |tangent: f32, lag: f32| {
            let secant = tangent.hypot(1.0);
            let (along, wavenumber) = (self.wavenumber * secant, self.wavenumber * secant * secant);
            let cycles = along * (run_m - at.aside_m * tangent);
            let kept = (-self.bluntness_m * wavenumber - 0.004 * cycles.abs()).exp();
            let amplitude_m = ripple::tamed_m(self.source_m2 * wavenumber * spread * kept, wavenumber, self.crest_m);
            ripple::train_m(amplitude_m, cycles - lag, along * at.stretch.hypot(tangent), footprint_m)
        };
        train_m(2.0 * edge / (1.0 + root), 0.0) + train_m((1.0 + root) / (4.0 * edge), FRAC_PI_2)
    }

    fn bow_wave_m(&self, at: &TrackPlace, footprint_m: f32) -> f32 {
        let size_m = 0.55 * self.width_m;
        let apart = Vec2::new(at.behind_m - 0.5 * size_m, at.aside_m) / size_m;
        let top_m = (0.2 * at.speed * at.speed / GRAVITY).min(self.crest_m) * self.strength;
        top_m * ripple::shown(2.0 / size_m, footprint_m) * (1.0 - 0.25 * apart.length_squared()).max(0.0).powi(3)
    }

    fn bobbing_rings_m(&self, from_hull_m: Vec2, footprint_m: f32) -> f32 {
        let along = from_hull_m.dot(self.keel_m) / self.keel_m.length_squared().max(1e-9);
        let apart_m = from_hull_m.distance(self.keel_m * along.clamp(-1.0, 1.0));
        let widths = apart_m / self.width_m;
        if widths >= BOBBING_WIDTHS as f32 {
            return 0.0;
        }
        let left = 1.0 - widths / BOBBING_WIDTHS as f32;
        let amplitude_m = self.bobbing_m * widths.smoothstep(0.2, 0.6) * left * left / (0.5 + widths).sqrt();
        let train_m = |train: usize| {
            let wavenumber = self.bobbing_wavenumbers[train];
            let phase = wavenumber * apart_m - self.bobbing_phases[train];
            ripple::train_m(amplitude_m / (1 + train) as f32, phase, wavenumber, footprint_m)
        };
        train_m(0) + train_m(1)
    }
}
