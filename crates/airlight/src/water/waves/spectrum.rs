//! The wind sea as a sum of plane waves, shared out by wavelength among square tiles that repeat.

use crate::gpu::uniform;
use crate::particles::random::Random;
use crate::water::{GRAVITY, smoothstep};
use glam::{DVec2, IVec2, Vec2};
use std::f64::consts::{PI, TAU};
use std::sync::OnceLock;

/// Texels along a tile.
pub const SIDE: usize = 256;
/// The most cycles of a wave along a tile, which leaves it five texels.
pub const MOST_CYCLES: i32 = 48;
pub const MODES: usize = 2 * MOST_CYCLES as usize + 1;
/// The sizes have no common multiple and each tile is turned its own way, so their sum never repeats. They do not
/// follow the wind, so that a change of wind only changes amplitudes.
pub const TILES_M: [f64; 5] = [1130.0, 229.0, 45.7, 9.1, 1.83];
const TILE_ANGLES: [f64; 5] = [0.3, 0.95, 2.1, 0.55, 1.35];
/// The last tile's waves only tilt the light.
pub const SHAPING_RANKS: usize = 4;
/// Each wave makes a whole number of cycles in this time, so that its phase is exact at any time.
const LOOP_S: f64 = 4096.0;
/// Surface tension over density.
const CAPILLARITY: f64 = 7.4e-5;
/// The longest peak that the first tile can hold.
const LONGEST_PEAK_M: f64 = 450.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SeaState {
    pub wind_speed: f64,
    /// Where the wind blows to, east and north.
    pub heading: DVec2,
    pub fetch_m: f64,
    pub choppiness: f32,
    pub seed: u32,
}

uniform! {
    WaveMode {
        /// Complex, at time 0.
        amplitude_m: Vec2,
        cycles_per_loop: u32,
        unused: u32,
    }
}

/// One tile's waves.
#[derive(Debug)]
pub struct Cascade {
    pub rank: usize,
    spectrum: Spectrum,
    seed: u32,
    modes: OnceLock<Vec<WaveMode>>,
    pub rms_height_m: f64,
    pub slope_variance: f64,
}

#[derive(Debug)]
pub struct Sea {
    pub state: SeaState,
    /// Those with any waves, longest first.
    pub cascades: Vec<Cascade>,
    pub peak_period_s: f64,
    pub spectrum: Spectrum,
}

/// Hasselmann and others' JONSWAP spectrum (1973), which grows into Pierson and Moskowitz's (1964). `spectrum.wgsl` is
/// its twin, so that a changing wind costs the CPU nothing for each mode.
#[derive(Debug, Clone, Copy)]
pub struct Spectrum {
    pub level: f64,
    pub peak_frequency: f64,
    pub peakedness: f64,
    pub heading: DVec2,
}

impl Spectrum {
    fn new(state: &SeaState) -> Self {
        let wind_speed = state.wind_speed.max(1e-3);
        let longest = (22.0 * GRAVITY / wind_speed / (GRAVITY * TAU / LONGEST_PEAK_M).sqrt()).powf(1.0 / 0.33);
        let fetch = (GRAVITY * state.fetch_m / wind_speed.powi(2)).clamp(30.0, 19e3).min(longest);
        Self {
            level: 0.076 * fetch.powf(-0.22),
            peak_frequency: 22.0 * GRAVITY / wind_speed * fetch.powf(-0.33),
            peakedness: 3.3 - 2.3 * smoothstep(4e3, 19e3, fetch),
            heading: state.heading,
        }
    }

    /// Variance of height for each unit of frequency.
    fn by_frequency(&self, frequency: f64) -> f64 {
        let ratio = frequency / self.peak_frequency;
        if ratio < 0.4 {
            return 0.0;
        }
        let width: f64 = if ratio < 1.0 { 0.07 } else { 0.09 };
        let peak = self.peakedness.powf((-0.5 * ((ratio - 1.0) / width).powi(2)).exp());
        self.level * GRAVITY.powi(2) / frequency.powi(5) * (-1.25 / ratio.powi(4)).exp() * peak
    }

    /// Variance of height for each unit of area among wave vectors.
    fn density(&self, wave: DVec2) -> f64 {
        let wavenumber = wave.length().max(1e-9);
        let frequency = (GRAVITY * wavenumber).sqrt();
        let ratio = frequency / self.peak_frequency;
        // Donelan, Hamilton and Hui 1985, with Banner's tail (1990).
        let narrowness = match ratio {
            ..0.95 => 2.61 * ratio.max(0.56).powf(1.3),
            ..1.6 => 2.28 * ratio.powf(-1.3),
            _ => 10f64.powf(0.8393 * ratio.powf(-1.134) - 0.4),
        };
        let spread =
            narrowness / (2.0 * (narrowness * PI).tanh() * (narrowness * self.heading.angle_to(wave)).cosh().powi(2));
        self.by_frequency(frequency) * spread * frequency / (2.0 * wavenumber * wavenumber)
    }

    /// The mean about a mode, since the peak is narrower than the gaps between the longest.
    fn density_about(&self, rank: usize, cycles: DVec2) -> f64 {
        let parts = if cycles.length() < 14.0 { 3 } else { 1 };
        let part = |at: i32| (IVec2::new(at % parts, at / parts).as_dvec2() + 0.5) / f64::from(parts) - 0.5;
        let densities = (0..parts * parts).map(|at| self.density(wave_vector(rank, cycles + part(at))));
        densities.sum::<f64>() / f64::from(parts * parts)
    }
}

/// The complex factor from a place in metres to one in tiles.
pub fn tile_turn(rank: usize) -> DVec2 {
    DVec2::from_angle(TILE_ANGLES[rank]) / TILES_M[rank]
}

/// In radians a metre, east and north.
pub fn wave_vector(rank: usize, cycles: DVec2) -> DVec2 {
    (tile_turn(rank) * DVec2::new(TAU, -TAU)).rotate(cycles)
}

pub fn mode_cycles(index: usize) -> IVec2 {
    IVec2::new((index % MODES) as i32, (index / MODES) as i32) - MOST_CYCLES
}

/// The time as a share of the loop, in 32 bits.
pub fn clock(time_s: f64) -> u32 {
    ((time_s / LOOP_S).rem_euclid(1.0) * 2f64.powi(32)) as u64 as u32
}

impl WaveMode {
    /// In radians a second.
    pub fn frequency(&self) -> f32 {
        self.cycles_per_loop as f32 * (TAU / LOOP_S) as f32
    }

    pub fn amplitude_at(&self, clock: u32) -> Vec2 {
        let turns = self.cycles_per_loop.wrapping_mul(clock) as f32 / 2f32.powi(32);
        self.amplitude_m.rotate(Vec2::from_angle(-std::f32::consts::TAU * turns))
    }
}

/// A tile's share of a wave, which it splits with its neighbours near the ends of its range.
fn tile_share(rank: usize, wavenumber: f64) -> f64 {
    let passed_on = |rank: usize| smoothstep(34.0, MOST_CYCLES.into(), wavenumber * TILES_M[rank] / TAU);
    (1.0 - passed_on(rank)) * rank.checked_sub(1).map_or(1.0, passed_on)
}

/// A tile's modes for a spectral density of 1, in rows from `-MOST_CYCLES` up along both of its axes.
pub fn unit_modes(rank: usize, seed: u32) -> impl Iterator<Item = WaveMode> {
    let mut random = Random::new(&[seed.into(), rank as u64]);
    (0..MODES * MODES).map(move |index| {
        let cycles = mode_cycles(index).as_dvec2();
        let wavenumber = TAU * cycles.length() / TILES_M[rank];
        let (share, phase) = (tile_share(rank, wavenumber), DVec2::from_angle(TAU * random.share()));
        if share == 0.0 || wavenumber == 0.0 {
            return bytemuck::Zeroable::zeroed();
        }
        // Interpolation between texels flattens a wave by this much.
        let kept = (cycles * PI / SIDE as f64).map(|x| 1.0 - x * x / 3.0).element_product();
        let frequency = (GRAVITY * wavenumber + CAPILLARITY * wavenumber.powi(3)).sqrt();
        WaveMode {
            amplitude_m: (phase * (2.0 * share).sqrt() * TAU / (TILES_M[rank] * kept)).as_vec2(),
            cycles_per_loop: (frequency * LOOP_S / TAU).round() as u32,
            unused: 0,
        }
    })
}

impl Cascade {
    fn new(rank: usize, spectrum: Spectrum, seed: u32) -> Self {
        const STEPS: u32 = 40;
        let least_cycles = if rank == 0 { 1.0 } else { 6.5 };
        let step = (f64::from(MOST_CYCLES) / least_cycles).ln() / f64::from(STEPS);
        let variances = (0..STEPS).map(|at| {
            let wavenumber = TAU / TILES_M[rank] * least_cycles * ((f64::from(at) + 0.5) * step).exp();
            let frequency = (GRAVITY * wavenumber).sqrt();
            let variance = tile_share(rank, wavenumber) * spectrum.by_frequency(frequency) * 0.5 * frequency * step;
            DVec2::new(1.0, wavenumber * wavenumber) * variance
        });
        let DVec2 { x: variance, y: slope_variance } = variances.sum();
        Self { rank, spectrum, seed, modes: OnceLock::new(), rms_height_m: variance.sqrt(), slope_variance }
    }

    /// In the order of `unit_modes`. Only queries need them.
    pub fn modes(&self) -> &[WaveMode] {
        let scaled = |(index, mut mode): (usize, WaveMode)| {
            if mode.cycles_per_loop > 0 {
                mode.amplitude_m *= self.spectrum.density_about(self.rank, mode_cycles(index).as_dvec2()).sqrt() as f32;
            }
            mode
        };
        self.modes.get_or_init(|| unit_modes(self.rank, self.seed).enumerate().map(scaled).collect())
    }

    /// Of its waves' mean, by their height.
    pub fn wavelength_m(&self) -> f64 {
        TAU * self.rms_height_m / self.slope_variance.sqrt()
    }
}

impl Sea {
    pub fn new(state: SeaState) -> Self {
        let spectrum = Spectrum::new(&state);
        let cascades = (0..TILES_M.len()).map(|rank| Cascade::new(rank, spectrum, state.seed));
        let cascades = cascades.filter(|cascade| cascade.slope_variance > 1e-7).collect();
        Self { state, cascades, peak_period_s: TAU / spectrum.peak_frequency, spectrum }
    }

    /// Of the waves in the first `ranks` tiles.
    pub fn rms_height_m(&self, ranks: usize) -> f64 {
        let wanted = self.cascades.iter().filter(|cascade| cascade.rank < ranks);
        wanted.map(|cascade| cascade.rms_height_m.powi(2)).sum::<f64>().sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_modes_hold_the_variance_of_the_spectrum() {
        for (wind_speed, fetch_m) in [(2.0, 300.0), (5.0, 1e5), (12.0, 2e4), (30.0, 1e6)] {
            let sea = Sea::new(SeaState { wind_speed, heading: DVec2::X, fetch_m, choppiness: 1.0, seed: 1 });
            let modes = sea.cascades.iter().flat_map(Cascade::modes);
            let variance: f32 = modes.map(|mode| 0.5 * mode.amplitude_m.length_squared()).sum();
            // Modes are raised by up to an eighth, against what interpolation takes.
            let ratio = f64::from(variance).sqrt() / sea.rms_height_m(usize::MAX);
            assert!((0.98..1.06).contains(&ratio), "{wind_speed} m/s over {fetch_m} m: {ratio}");
        }
    }
}
