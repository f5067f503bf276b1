//! Where breaking waves move sand, how fast, and toward what shape.

use super::field::{Face, Field, Flow};

/// A wave breaks where it is this high for the depth (McCowan 1894).
const BREAKER_INDEX: f64 = 0.78;
/// The bed lies still below this many breaking depths, near Hallermeier's (1981) depth of closure.
const CLOSURE: f64 = 1.75;
/// Kriebel and Dean's (1985) transport, 2.2e-6 m⁴/N times the excess dissipation, is a diffusion of the bed: of this
/// many m² an hour, times the root of the depth in metres.
const DIFFUSIVITY: f64 = 47.0;
/// Dean's (1977) profile, depth = 0.12 distance^(2/3) for medium sand, has this slope at a depth of 1 m.
const DEAN_SLOPE: f64 = 0.028;
/// Where that profile meets the shore it gives way to a straight face.
const FACE_SLOPE: f64 = 0.1;
/// The tangent of 32 degrees.
const REPOSE_SLOPE: f64 = 0.62;
/// The bar's height over the wave's, and its half-width in breaking depths of depth.
const BAR_HEIGHT: f64 = 0.8;
const BAR_WIDTH: f64 = 0.25;

/// The waves that arrive at one cell.
#[derive(Clone, Copy)]
pub(super) struct Waves {
    pub height_m: f64,
    /// How far above the mean level they wash.
    pub run_up_m: f64,
}

impl Waves {
    fn breaking_depth_m(self) -> f64 {
        self.height_m / BREAKER_INDEX
    }

    /// In m² an hour, for ground between two heights above the mean level.
    fn diffusivity(self, [low_m, high_m]: [f64; 2]) -> f64 {
        let breaking_m = self.breaking_depth_m();
        let height_m = (-0.5 * breaking_m).clamp(low_m, high_m);
        if height_m >= self.run_up_m || height_m <= -CLOSURE * breaking_m {
            return 0.0;
        }
        let washed = 1.0 - height_m.max(0.0) / self.run_up_m;
        let stirred = ((CLOSURE + height_m / breaking_m) / (CLOSURE - 1.0)).min(1.0);
        DIFFUSIVITY * (-height_m).clamp(0.1 * breaking_m, breaking_m).sqrt() * (washed * stirred).powi(2)
    }
}

/// A bed, with heights from the mean level, as the waves work on it.
pub(super) struct Surf<'a> {
    original: &'a Field,
    waves: &'a [Waves],
    /// Shapes smaller than this are rubbed out; larger ones only lose their steepness.
    grain_m: f64,
    /// Undertow heaps sand where the waves break. The heap stays where they first did, so it cannot feed on itself.
    bar: Field,
    pub bed: Field,
    /// For each cell, its diffusivity summed over time.
    pub stirred_m2: Vec<f64>,
}

impl<'a> Surf<'a> {
    pub fn new(original: &'a Field, waves: &'a [Waves]) -> Self {
        let grain_m = 3.0 * waves.iter().map(|waves| waves.height_m).fold(0.0, f64::max);
        let mut bar = blurred(original.clone(), grain_m);
        for (height_m, waves) in bar.heights.iter_mut().zip(waves) {
            let off = (*height_m / waves.breaking_depth_m().max(1e-9) + 1.0) / BAR_WIDTH;
            *height_m = BAR_HEIGHT * waves.height_m * (-off * off).exp();
        }
        let bar = blurred(bar, grain_m);
        Self { original, waves, grain_m, bar, bed: original.clone(), stirred_m2: vec![0.0; waves.len()] }
    }

    pub fn advance(&mut self, hours: f64) {
        let before = self.bed.clone();
        let mut broad = before.clone();
        broad.heights.iter_mut().zip(&self.bar.heights).for_each(|(height_m, bar_m)| *height_m -= bar_m);
        let broad = blurred(broad, self.grain_m);
        self.bed.diffuse(|face| {
            let [first_m, second_m] = face.cells.map(|cell| before.heights[cell]);
            let span_m = [first_m.min(second_m), first_m.max(second_m)];
            let [first, second] = face.cells.map(|cell| self.waves[cell].diffusivity(span_m));
            if first.min(second) == 0.0 {
                return Flow { spread_m2: 0.0, rest_slope: 0.0 };
            }
            // Waves take no more from the foot of a cliff than from a heap.
            let spread_m2 = hours * first.min(second) / (before.slope(face).abs() / REPOSE_SLOPE).max(1.0);
            let steepest = (DEAN_SLOPE / (-span_m[1]).max(1e-9).sqrt()).min(FACE_SLOPE);
            let rest_slope = broad.slope(face) / (broad.steepness(face) / steepest).max(1.0) + self.bar.slope(face);
            Flow { spread_m2, rest_slope }
        });
        // Ground that was steeper than sand can lie is taken to be firm enough for it.
        self.bed.slump(|face: Face| self.original.slope(face).abs().max(REPOSE_SLOPE));
        for ((stirred_m2, waves), height_m) in self.stirred_m2.iter_mut().zip(self.waves).zip(before.heights) {
            *stirred_m2 += hours * waves.diffusivity([height_m; 2]);
        }
    }
}

fn blurred(mut field: Field, length_m: f64) -> Field {
    field.diffuse(|_| Flow { spread_m2: length_m * length_m, rest_slope: 0.0 });
    field
}
