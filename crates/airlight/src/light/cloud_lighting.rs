//! Keeps a view's shadow volume and caches in step with its clouds and lights, doing as little as the change allows.

use super::bodies::LightUniform;
use super::shadow::{self, Cascades, Renewal};
use super::{cache, layer_cache};
use crate::frame::FrameUniform;
use crate::gpu::Recording;
use crate::media::detailed::Seen;
use crate::media::detailed::bodies::Bodies;
use crate::quality::Effort;
use crate::transport::detail::Change;
use bytemuck::Zeroable;

/// The turn of the key light, in radians, after which the layers' cached light is of no more use.
const LIGHT_LAG: f32 = 0.08;
/// The most [`Inputs::change_since`] in a frame for which its work may be spread over the next few.
const GRADUAL: f32 = 0.05;

/// All that the light in detailed media is made from.
#[derive(Debug, PartialEq)]
pub struct Inputs {
    pub frame: FrameUniform,
    pub seen: Seen,
    pub effort: Effort,
    /// Of the world's tables.
    pub edition: u64,
}

impl Inputs {
    fn key(&self) -> &LightUniform {
        &self.frame.lights.0[self.frame.shadows.key as usize]
    }

    /// Of the layers and their light. At 1, nothing that was worked out for `last` is of use.
    fn change_since(&self, last: &Self) -> f32 {
        let (layers, last_layers) = (self.seen.layers(), last.seen.layers());
        if layers.len() != last_layers.len() {
            return f32::INFINITY;
        }
        let changes = layers.iter().zip(last_layers).map(|(now, last)| now.change_since(last));
        changes.fold(self.key().direction.distance(last.key().direction) / LIGHT_LAG, f32::max)
    }
}

#[derive(Debug, Default)]
pub struct CloudLighting {
    last: Option<Inputs>,
    shadows: Renewal,
    layer_cache: layer_cache::Progress,
    /// What the bodies' caches were last filled from, and the rounds that they still need.
    bodies: Option<(Bodies, [LightUniform; 2], u32, u64)>,
    unsettled: u32,
}

impl CloudLighting {
    pub fn is_lit(&self) -> bool {
        self.last.is_some()
    }

    pub fn is_settled(&self) -> bool {
        self.unsettled == 0 && self.layer_cache.is_settled() && self.shadows.is_settled()
    }

    /// Says how much the light changed.
    pub fn update(&mut self, recording: &mut Recording, inputs: Inputs, bodies: &Bodies, cascades: Cascades) -> Change {
        let Inputs { frame, seen, effort, .. } = &inputs;
        let changed = self.last.as_ref() != Some(&inputs);
        let amount = self.last.as_ref().map_or(f32::INFINITY, |last| inputs.change_since(last));
        let reshadowed = frame.shadows.layered != 0 && (changed || !self.shadows.is_settled());
        if reshadowed {
            let gradual = changed && amount < GRADUAL;
            self.shadows.record(recording, seen, (frame.shadows, cascades), effort.shadow_steps, gradual);
        } else if frame.shadows.layered == 0 {
            self.shadows = Renewal::default();
        }
        let [moved, relit] = self.light_bodies(recording, &inputs, bodies, reshadowed);
        self.layer_cache.update(recording, seen, amount, changed);
        self.last = Some(inputs);
        // A layer that comes or goes may hold next to no cloud, as at the ends of a blend.
        if (1.0..f32::INFINITY).contains(&amount) {
            Change::Cut
        } else if amount >= GRADUAL || moved {
            Change::Sudden
        } else if changed || reshadowed || relit {
            Change::Gradual
        } else {
            Change::None
        }
    }

    /// Says whether bodies came, went or moved, and whether their light changed.
    fn light_bodies(
        &mut self,
        recording: &mut Recording,
        inputs: &Inputs,
        bodies: &Bodies,
        reshadowed: bool,
    ) -> [bool; 2] {
        let Inputs { frame, seen, edition, .. } = inputs;
        if seen.media.cluster_count == 0 {
            self.unsettled = 0;
            return [self.bodies.take().is_some(); 2];
        }
        // Bodies are lit in the world's frame, so the camera's motion alone costs them nothing.
        let lights = frame.lights.0.map(|light| LightUniform {
            direction: light.direction,
            irradiance: light.irradiance,
            ..Zeroable::zeroed()
        });
        let now = (bodies.clone(), lights, frame.shadows.key, *edition);
        let last = self.bodies.as_ref();
        let restart =
            last.is_none_or(|(last, _, key, _)| (last.clusters.len(), *key) != (bodies.clusters.len(), now.2));
        let moved = last.is_none_or(|(last, ..)| last.clusters != bodies.clusters);
        let refill = last != Some(&now) || reshadowed;
        self.bodies = Some(now);
        if refill {
            shadow::record_clusters(recording, seen);
            self.unsettled = if restart { 1 } else { cache::ROUNDS_TO_SETTLE };
        }
        let relit = self.unsettled > 0;
        if relit {
            cache::record(recording, seen, refill, restart);
            self.unsettled -= 1;
        }
        [moved, relit]
    }
}
