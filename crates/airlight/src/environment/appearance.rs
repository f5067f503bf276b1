//! Solves a medium from the colours that an artist wants.

use super::RampStop;
use super::range::{LIGHT, all_within, item_key, within};
use crate::Error;

settings! {
    /// What a surface should look like through two thicknesses of a [`Volume`](crate::Volume). The volume then glows
    /// and absorbs so as to give just those radiances, whatever the light.
    ///
    /// In each channel the far colour must lie further from the surface's than the near one, on the same side, and
    /// less far than in proportion to the distance: fog gains less with every metre.
    Appearance {
        /// The surface's own radiance.
        surface: [f32; 3] = [0.0; 3],
        /// Its radiance through the lesser thickness, in metres.
        near: RampStop = RampStop::new(10.0, [0.01; 3]),
        /// And through the greater.
        far: RampStop = RampStop::new(50.0, [0.03; 3]),
    }
}

/// For each colour.
pub(super) struct Solution {
    pub extinction: [f32; 3],
    pub emission: [f32; 3],
}

impl Appearance {
    /// `surface` seen as `near` and as `far`.
    pub fn new(surface: [f32; 3], near: RampStop, far: RampStop) -> Self {
        Self { surface, near, far }
    }

    /// The error is the channel that no medium can give.
    pub(super) fn solve(&self) -> Result<Solution, usize> {
        let mut solution = Solution { extinction: [0.0; 3], emission: [0.0; 3] };
        for channel in 0..3 {
            (solution.extinction[channel], solution.emission[channel]) = self.solve_channel(channel).ok_or(channel)?;
        }
        Ok(solution)
    }

    fn solve_channel(&self, channel: usize) -> Option<(f32, f32)> {
        let surface = f64::from(self.surface[channel]);
        let [near, far] = [&self.near, &self.far].map(|stop| f64::from(stop.color[channel]) - surface);
        if near == 0.0 && far == 0.0 {
            return Some((0.0, 0.0));
        }
        let [near_m, far_m] = [self.near.distance, self.far.distance].map(f64::from);
        let opacity = |extinction: f64, distance_m: f64| -(-extinction * distance_m).exp_m1();
        // The ratio of the opacities falls steadily from that of the distances to 1.
        let too_thin = |extinction| opacity(extinction, far_m) / opacity(extinction, near_m) > far / near;
        let (mut low, mut high) = (1e-4 / far_m, (16.0 / near_m).min(1000.0));
        if !too_thin(low) || too_thin(high) {
            return None;
        }
        for _ in 0..40 {
            let middle = (low * high).sqrt();
            *(if too_thin(middle) { &mut low } else { &mut high }) = middle;
        }
        let emission = surface + near / opacity(low, near_m);
        (-1e-4 * surface..=1e9).contains(&emission).then_some((low as f32, emission.max(0.0) as f32))
    }

    pub(super) fn validate(&self, index: usize) -> Result<(), Error> {
        let key = item_key("volume", index);
        all_within(key("appearance.surface"), &self.surface, LIGHT)?;
        all_within(key("appearance.near.color"), &self.near.color, LIGHT)?;
        all_within(key("appearance.far.color"), &self.far.color, LIGHT)?;
        within(key("appearance.near.distance"), self.near.distance, 1e-3..=1e7)?;
        within(key("appearance.far.distance"), self.far.distance, 1.01 * self.near.distance..=1e8)?;
        self.solve().map(drop).map_err(|channel| {
            let expected = format!(
                "a colour that fog can give: in {}, further from `surface` than `near` is, by a factor of less than \
                 {}, and not heading below black",
                ["red", "green", "blue"][channel],
                self.far.distance / self.near.distance
            );
            Error::invalid(key("appearance.far.color").to_string(), format!("{:?}", self.far.color), expected)
        })
    }
}
