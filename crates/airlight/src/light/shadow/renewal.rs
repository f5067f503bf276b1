//! Keeps the layers' shadows up to date. While sun and weather change slowly, a frame renews a quarter of the rays.

use super::{CASCADE_TEXELS, Cascades, FIELD, LAYOUT, OVERCAST_TEXELS, Shadows};
use crate::frame::VIEW_FRAME;
use crate::gpu::{Binding, Buffer, Dimension, Owner, Pass, Recording, Texture, source, uniform};
use crate::media::detailed::{self, Seen};

source!(LAYERS = "layers.wgsl", [LAYOUT, detailed::LAYERS], [RenewalUniform::wgsl]);
source!(OVERCAST = "overcast.wgsl", [LAYOUT]);

const TURNS: u32 = 4;
/// The most that a ray may move in a frame, in texels, and be left to wait for its turn.
const STALE_TEXELS: f32 = 0.15;
/// The lowest slice again, for the pass that writes the overcast map.
const BASE: Texture = Texture::new("base_shadow", Owner::View, Dimension::D2, [CASCADE_TEXELS, CASCADE_TEXELS, 1]);
const RENEWAL: Buffer = Buffer::of::<RenewalUniform>("renewal", Owner::View);

uniform! {
    RenewalUniform {
        /// Of each `turns` strips of rays, the one numbered `turn` is renewed.
        turns: u32,
        turn: u32,
        /// Density samples for each slice of a ray.
        steps: u32,
    }
}

#[derive(Debug, Default)]
pub struct Renewal {
    last: Option<(Shadows, Cascades)>,
    turn: u32,
    /// Whether some rays are older than the last change.
    stale: bool,
}

impl Renewal {
    pub fn is_settled(&self) -> bool {
        !self.stale
    }

    /// Renews the rays whose turn it is if the change since the last frame was `gradual`, and otherwise all.
    pub fn record(
        &mut self,
        recording: &mut Recording,
        seen: &Seen,
        now: (Shadows, Cascades),
        steps: u32,
        gradual: bool,
    ) {
        let (shadows, cascades) = now;
        let held = self.last.replace(now).is_some_and(|(last, last_cascades)| {
            let turned = last.side.distance(shadows.side) * 0.5 * CASCADE_TEXELS as f32;
            let sheared_m = (last.run - shadows.run).abs() * 0.5 * (shadows.top_m - shadows.base_m);
            let sheared = sheared_m * shadows.cascades.0[0][3] * 0.5 * CASCADE_TEXELS as f32;
            last_cascades == cascades && turned.max(sheared) < STALE_TEXELS
        });
        self.stale = held && gradual;
        self.turn = if self.stale { (self.turn + 1) % TURNS } else { 0 };
        let turns = if self.stale { TURNS } else { 1 };
        // A low light's slices are long.
        let steps = steps * (1 + (shadows.run / 4.0) as u32);
        recording.upload(RENEWAL, &RenewalUniform { turns, turn: self.turn, steps });
        let bindings = seen.bindings(&[Binding::Uniform(RENEWAL), Binding::Write(FIELD), Binding::Write(BASE)]);
        let pass = Pass::new("cloud shadows", &LAYERS, "main", &bindings).with("LAYERS", seen.layer_slots());
        recording.dispatch(pass, [CASCADE_TEXELS / 4, CASCADE_TEXELS / 4 / turns, 1]);
        if self.turn == 0 {
            let bindings = [Binding::Uniform(VIEW_FRAME), Binding::Sampler, Binding::Read(BASE), Binding::Write(FIELD)];
            let pass = Pass::new("cloud overcast", &OVERCAST, "main", &bindings);
            recording.dispatch(pass, [OVERCAST_TEXELS / 4, OVERCAST_TEXELS / 4, 1]);
        }
    }
}
