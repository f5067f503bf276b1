//! Fits the quality and the number of pixels to the machine.

use airlight::QualityLevel::{self, High, Low, Medium};

/// From the cheapest up, each with the most pixels that it draws.
const STEPS: [(QualityLevel, f64); 7] =
    [(Low, 0.1e6), (Low, 0.25e6), (Medium, 0.4e6), (Medium, 0.8e6), (High, 1.1e6), (High, 2.1e6), (High, 3.7e6)];
const FIRST_STEP: usize = 3;
const SLOW_MS: f64 = 30.0;
/// A step up costs at most about twice as much.
const QUICK_MS: f64 = 13.0;
/// Frames are judged by their median, so that one that compiles shaders does not count.
const FRAMES: usize = 25;
const FEWEST_FRAMES: usize = 5;
const PATIENCE_MS: f64 = 1000.0;

pub struct Governor {
    step: usize,
    /// It never returns to a step that was too slow, or it would swing to and fro.
    ceiling: usize,
    frames_ms: Vec<f64>,
}

impl Default for Governor {
    fn default() -> Self {
        Self { step: FIRST_STEP, ceiling: STEPS.len() - 1, frames_ms: Vec::new() }
    }
}

impl Governor {
    pub fn level(&self) -> QualityLevel {
        STEPS[self.step].0
    }

    /// The size to draw for a canvas of so many pixels.
    pub fn size(&self, [width, height]: [f64; 2]) -> [u32; 2] {
        let scale = (STEPS[self.step].1 / (width * height)).sqrt().min(1.0);
        [width, height].map(|side| ((side * scale).round() as u32).clamp(1, 8192))
    }

    /// For a new scene, which may be cheaper.
    pub fn forget(&mut self) {
        *self = Self { step: self.step, ..Self::default() };
    }

    /// `frame_ms` is from the start of a frame's recording until the GPU has finished it.
    pub fn observe(&mut self, frame_ms: f64) {
        self.frames_ms.push(frame_ms);
        let count = self.frames_ms.len();
        if count < FEWEST_FRAMES || (count < FRAMES && self.frames_ms.iter().sum::<f64>() < PATIENCE_MS) {
            return;
        }
        self.frames_ms.sort_by(f64::total_cmp);
        let usual_ms = std::mem::take(&mut self.frames_ms)[count / 2];
        if usual_ms > SLOW_MS {
            self.ceiling = self.step.saturating_sub(1);
        }
        self.step = (self.step + usize::from(usual_ms < QUICK_MS)).min(self.ceiling);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn it_settles_where_the_machine_keeps_up_despite_stalls(log_speed in 0.0..7.0f64, stall_every in 10usize..60) {
            let cost_ms = |governor: &Governor| {
                let [width, height] = governor.size([2560.0, 1440.0]);
                1.0 + log_speed.exp() * f64::from(width * height) / 1e6
            };
            let (mut governor, mut steps) = (Governor::default(), Vec::new());
            for frame in 0..600 {
                governor.observe(if frame % stall_every == 0 { 3000.0 } else { cost_ms(&governor) });
                steps.push(governor.step);
            }
            prop_assert!(steps[300..].iter().all(|step| *step == governor.step));
            prop_assert!(cost_ms(&governor) <= SLOW_MS || governor.step == 0);
            prop_assert!(cost_ms(&governor) > 10.0 || governor.step == STEPS.len() - 1);
        }
    }
}
