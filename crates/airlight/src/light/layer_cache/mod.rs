//! Diffuse light in the cloud layers near the camera, carried along six directions as in the bodies' cache.
//!
//! It is grey and per unit of light: one field for the key light and one for an even sky, of which the ground's is
//! the complement. It changes slowly, so a frame takes at most one small step: an eighth of the cells, or one axis.

use super::shadow;
use crate::gpu::{Binding, Buffer, Dimension, Owner, Pass, Recording, Texture, shader, source, uniform};
use crate::media::detailed::{self, CACHE_CELLS as CELLS, CACHED_LAYERS, Seen};

source!(LAYOUT = "layout.wgsl", [detailed::LAYERS], [sizes]);
source!(CELL = "cell.wgsl", [LAYOUT]);
source!(FILL = "fill.wgsl", [CELL, shadow::TOWARD_LIGHT], [TurnUniform::wgsl]);
source!(SWEEP = "sweep.wgsl", [CELL]);
source!(LOOKUP = "lookup.wgsl", [LAYOUT]);

pub const ID: &str = "layer_cache";
const SLICES: u32 = 16;
/// Cells of a line that one thread solves, times the threads of a group.
const CELLS_PER_GROUP: u32 = 8 * 128;
/// Eight fills, each followed by the three axes.
const STEPS_TO_RENEW: u32 = 32;
/// Steps a frame while anything changes at all.
const SLOWEST_PACE: f32 = 0.25;
/// Rounds of all three axes that settle a cache from nothing.
const ROUNDS_TO_SETTLE: u32 = 12;
const TURN: Buffer = Buffer::of::<TurnUniform>("turn", Owner::View);

uniform! {
    TurnUniform {
        /// Which cell of each eight is filled, or 8 for all.
        corner: u32,
    }
}

fn sizes() -> String {
    shader::constants(&[("LAYER_CELLS", CELLS), ("LAYER_SLICES", SLICES), ("CACHED_LAYERS", CACHED_LAYERS as u32)])
}

/// For each layer, slices of the key light's flow and mean radiance, and then slices of the cell's transport depth,
/// nothing, and the sky light's upward flow and mean radiance.
pub fn texture(seen: &Seen) -> Texture {
    let slots = seen.cached_layers().count() as u32;
    let size = if slots == 0 { [1; 3] } else { [CELLS, CELLS, 2 * SLICES * slots] };
    Texture::new(ID, Owner::View, Dimension::D3, size)
}

/// How far the caches have come.
#[derive(Debug, Default)]
pub struct Progress {
    slots: u32,
    step: u32,
    steps_owed: u32,
    /// The part of a step that the changes so far call for.
    due: f32,
}

impl Progress {
    pub fn is_settled(&self) -> bool {
        self.steps_owed == 0
    }

    /// Takes as many steps as `changed` calls for: at 1 it starts afresh. `relit` says whether anything changed.
    pub fn update(&mut self, recording: &mut Recording, seen: &Seen, changed: f32, relit: bool) {
        let passes = Passes { seen, slots: seen.cached_layers().count() as u32 };
        if passes.slots == 0 {
            *self = Self::default();
            return;
        }
        if std::mem::replace(&mut self.slots, passes.slots) != passes.slots || changed >= 1.0 {
            (self.step, self.steps_owed, self.due) = (0, 0, 0.0);
            passes.fill(recording, None);
            for left in (0..3 * ROUNDS_TO_SETTLE).rev() {
                passes.sweep(recording, 2 - left % 3, left == 0);
            }
        } else if relit || self.steps_owed > 0 {
            // The cache may lag by a third of what would make it useless, or by all of that if it costs more than a step.
            let lag_steps = changed * STEPS_TO_RENEW as f32;
            self.due += if relit { lag_steps.max((3.0 * lag_steps).clamp(SLOWEST_PACE, 1.0)) } else { 1.0 };
            let steps = self.due as u32;
            self.due = self.due.fract();
            self.steps_owed = if relit { STEPS_TO_RENEW } else { self.steps_owed - 1 };
            for _ in 0..steps {
                self.step = (self.step + 1) % STEPS_TO_RENEW;
                match self.step % 4 {
                    0 => passes.fill(recording, Some(self.step / 4)),
                    axis => passes.sweep(recording, axis - 1, axis == 3),
                }
            }
        }
    }
}

struct Passes<'a> {
    seen: &'a Seen,
    slots: u32,
}

impl Passes<'_> {
    fn cells(&self) -> Binding {
        let bytes = u64::from(self.slots * CELLS * CELLS * SLICES) * 32;
        Binding::WriteBuffer(Buffer { name: "layer_cells", owner: Owner::View, wgsl_type: "array<vec2u>", bytes })
    }

    /// Without a corner it fills all cells, and forgets their light.
    fn fill(&self, recording: &mut Recording, corner: Option<u32>) {
        recording.upload(TURN, &TurnUniform { corner: corner.unwrap_or(8) });
        let bindings = self.seen.bindings(&[self.cells(), Binding::Uniform(TURN), Binding::Read(shadow::FIELD)]);
        let pass = Pass::new("cloud layer light", &FILL, "main", &bindings).with("LAYERS", self.seen.layer_slots());
        let spacing = if corner.is_some() { 2 } else { 1 };
        recording.dispatch(pass, [CELLS / 8, CELLS / 4, self.slots * SLICES / 2].map(|groups| groups / spacing));
    }

    fn sweep(&self, recording: &mut Recording, axis: u32, publish: bool) {
        let bindings = self.seen.bindings(&[self.cells(), Binding::Write(texture(self.seen))]);
        let pass = Pass::new("cloud layer light", &SWEEP, "main", &bindings).with("AXIS", axis);
        recording.dispatch(pass.with("PUBLISH", publish), [CELLS * CELLS * SLICES / CELLS_PER_GROUP, self.slots, 1]);
    }
}
