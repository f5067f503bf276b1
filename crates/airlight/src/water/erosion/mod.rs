//! Waves wear a bed of sand into a beach.

mod field;
mod surf;
#[cfg(test)]
mod tests;

use super::body::Body;
use crate::{Bed, Environment, HeightMap, Water};
use field::{Field, resampled};
use glam::DVec2;
use surf::{Surf, Waves};

const MAX_SIDE: usize = 512;
const STEPS: u32 = 24;
const MAX_HOURS: f64 = 500.0;

impl Water {
    /// The heights of its bed after `hours` of its swell and wind waves, as if all of it were sand. Heaps and scarps in
    /// the surf are worn away, a steep beach flattens toward Dean's profile, and a bar builds where the waves break.
    /// No sand is made or lost, and ground out of the waves' reach stays as it was, unless they undercut it.
    ///
    /// Draw the result, and make it the [`Bed`]'s heights. It is the same on every call. The work is the same for any
    /// time, and is done on at most 512 by 512 samples, whose changes a finer map follows. Nothing changes after 500
    /// hours. The mean surface is taken to be flat, and sand does not drift along the shore.
    ///
    /// `None` if there are no heights, or if [`Environment::validate`] would refuse this water.
    pub fn eroded_bed(&self, hours: f64) -> Option<HeightMap> {
        let bed = self.bed.as_ref()?;
        let map = bed.heights.as_ref()?;
        let mut environment = Environment { waters: vec![self.clone()], ..Environment::default() };
        environment.validate().ok()?;
        if hours.is_nan() || hours <= 0.0 {
            return Some(map.clone());
        }
        // With no planet the mean surface is flat.
        environment.sky.enabled = false;
        let body = Body::all(&environment, &[]).pop()?;

        let size = map.size().map(|side| side.min(MAX_SIDE));
        let heights = resampled(map.size(), |cell| f64::from(map.heights()[cell]) - self.level, size).collect();
        let spacing_m = [0, 1].map(|axis| bed.size[axis] / (size[axis] - 1) as f64);
        let original = Field { size, spacing_m, heights };
        let waves = waves_over(&body, bed, &original);
        if waves.iter().all(|waves| waves.height_m == 0.0) {
            return Some(map.clone());
        }
        let mut surf = Surf::new(&original, &waves);
        // Change is fastest at first, so the steps grow.
        for step in 0..STEPS {
            surf.advance(hours.min(MAX_HOURS) * f64::from(2 * step + 1) / f64::from(STEPS * STEPS));
        }
        HeightMap::new(map.size(), &follow(map, self.level, &original, &surf)).ok()
    }
}

/// The waves that are drawn, less what the land shelters each cell from.
fn waves_over(body: &Body, bed: &Bed, field: &Field) -> Vec<Waves> {
    let wind = (4.0 * body.sea.rms_height_m(usize::MAX), body.sea.peak_period_s);
    let swell = body.settings.swell.as_ref().map_or((0.0, 0.0), |swell| (swell.height.into(), swell.period.into()));
    // Stockdon et al. (2006), for a gentle beach.
    let run_up_m = |(height_m, period_s): (f64, f64)| 0.075 * period_s * height_m.sqrt();
    let (height_m, run_up_m) = (wind.0.hypot(swell.0), run_up_m(wind).hypot(run_up_m(swell)));

    let north_west_m = DVec2::from(bed.center) + DVec2::from(bed.size) * DVec2::new(-0.5, 0.5);
    let at_cell = |cell: usize| {
        let place = DVec2::new((cell % field.size[0]) as f64, -((cell / field.size[0]) as f64));
        let place_m = north_west_m + place * DVec2::from(field.spacing_m);
        let shore = body.shore.as_ref().filter(|_| body.footing(body.axes * place_m.extend(0.0)).is_some());
        let gain = shore.map_or(0.0, |shore| f64::from(shore.at(place_m).z).min(1.0));
        Waves { height_m: height_m * gain, run_up_m: run_up_m * gain.sqrt() }
    };
    (0..field.heights.len()).map(at_cell).collect()
}

/// The map's heights with the surf's changes. Detail too fine for the surf's grid fades where that was stirred.
fn follow(map: &HeightMap, level_m: f64, original: &Field, surf: &Surf) -> Vec<f32> {
    let (size, cell_m2) = (original.size, original.spacing_m[0] * original.spacing_m[1]);
    let worn = resampled(size, |cell| surf.stirred_m2[cell] / (surf.stirred_m2[cell] + 0.1 * cell_m2), map.size());
    let [before, after] = [original, &surf.bed].map(|field| resampled(size, |cell| field.heights[cell], map.size()));
    let change = |(((height_m, before_m), after_m), worn): (((&f32, f64), f64), f64)| {
        (after_m - before_m - worn * (f64::from(*height_m) - level_m - before_m)) as f32
    };
    let mut changes: Vec<f32> = map.heights().iter().zip(before).zip(after).zip(worn).map(change).collect();

    // Resampling gains or loses a little, which the ground that moved makes good.
    let sum = |of: fn(f64) -> f64| changes.iter().map(|change_m| of(f64::from(*change_m))).sum::<f64>();
    let excess = (sum(|change_m| change_m) / sum(f64::abs).max(f64::MIN_POSITIVE)) as f32;
    for (change_m, height_m) in changes.iter_mut().zip(map.heights()) {
        *change_m = (height_m + (*change_m - excess * change_m.abs())).clamp(-1e5, 1e5);
    }
    changes
}
