//! Diffuse light in the cloud layers near the camera, carried along six directions as in the bodies' cache.
//!
//! It is grey and per unit of light: one field for the key light and one for an even sky, of which the ground's is
//! the complement. It changes slowly, so a frame usually takes one small step: an eighth of the cells, or one axis.

use super::shadow;
use crate::gpu::{Binding, Buffer, Dimension, Owner, Pass, Recording, Texture, shader, source, uniform};
use crate::media::detailed::layers::LayerUniform;
use crate::media::detailed::{self, CACHE_CELLS as CELLS, CACHED_LAYERS, Seen};
use glam::{Vec2, Vec3, Vec4};

source!(LAYOUT = "layout.wgsl", [detailed::LAYERS], [sizes]);
source!(CELL = "cell.wgsl", [LAYOUT]);
source!(FILL = "fill.wgsl", [CELL, shadow::TOWARD_LIGHT], [TurnUniform::wgsl]);
source!(SWEEP = "sweep.wgsl", [CELL]);
source!(LOOKUP = "lookup.wgsl", [LAYOUT]);

const SLICES: u32 = 16;
/// Cells of a line that one thread solves, times the threads of a group.
const CELLS_PER_GROUP: u32 = 8 * 128;
/// Eight fills, each followed by the three axes.
const STEPS_TO_RENEW: u32 = 32;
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

/// For each layer, the slices of the key light and then those of the sky: the direction of flow, and mean radiance.
pub fn texture(seen: &Seen) -> Texture {
    let slots = seen.cached_layers().count() as u32;
    let size = if slots == 0 { [1; 3] } else { [CELLS, CELLS, 2 * SLICES * slots] };
    Texture::new("layer_cache", Owner::View, Dimension::D3, size)
}

/// How far the caches have come.
#[derive(Debug, Default)]
pub struct Progress {
    /// The layers, and the direction of the key light, at the last step.
    last: Option<(Vec<LayerUniform>, Vec3)>,
    step: u32,
    steps_owed: u32,
}

/// The change in a layer, as a share of the most that its cache may lag behind.
fn change(last: &LayerUniform, now: &LayerUniform) -> f32 {
    if (last.cell_m, last.span, last.map_size, last.map_slice) != (now.cell_m, now.span, now.map_size, now.map_slice) {
        return f32::INFINITY;
    }
    let wrapped = |step: Vec4| (step - step.round()).length();
    let tiles = |a: [f32; 4], b: [f32; 4]| wrapped(Vec4::from(a) - Vec4::from(b));
    let moved = wrapped(((now.cache_place - last.cache_place) / CELLS as f32).extend(0.0).extend(0.0));
    let moved_m = moved * CELLS as f32 * now.cell_m;
    // What the camera's motion does not explain of the pattern's is growth, or another seed.
    let grown_m = |a: [f32; 4], b: [f32; 4]| tiles(a, b) / b[3] - moved_m;
    let map_place = |layer: &LayerUniform| Vec2::new(layer.map_u[3], layer.map_v[3]);
    let map_scale = Vec4::from(now.map_u).truncate().length().max(Vec4::from(now.map_v).truncate().length());
    let map_moved_m = now.map_size.x.min(1.0) * map_place(last).distance(map_place(now)) / map_scale - moved_m;
    let changes = [
        moved / 0.06,
        grown_m(last.cells, now.cells).max(grown_m(last.region, now.region)).max(map_moved_m) / (0.5 * now.cell_m),
        ((last.coverage - now.coverage).abs() + (last.variation - now.variation).abs()) / 0.05,
        ((last.base_m - now.base_m).abs() + (last.thickness_m - now.thickness_m).abs()) / (0.1 * now.thickness_m),
        (last.billow_m - now.billow_m).abs() / (0.5 * now.cell_m),
        (last.extinction / now.extinction).ln().abs() / 0.2,
        ((last.optics.peak - now.optics.peak).abs() + (last.optics.reduced_g - now.optics.reduced_g).abs()) / 0.05,
    ];
    changes.into_iter().fold(0.0, f32::max)
}

impl Progress {
    pub fn is_settled(&self) -> bool {
        self.steps_owed == 0
    }

    /// Takes as many steps as the change since the last frame calls for. `relit` says whether there was any.
    pub fn update(&mut self, recording: &mut Recording, seen: &Seen, light: Vec3, relit: bool) {
        const LIGHT_LAG: f32 = 0.08;
        let layers: Vec<_> = seen.cached_layers().copied().collect();
        if layers.is_empty() {
            *self = Self::default();
            return;
        }
        let last = self.last.as_ref().filter(|(last, _)| last.len() == layers.len());
        let changed = last.map_or(f32::INFINITY, |(last, last_light)| {
            let changes = last.iter().zip(&layers).map(|(last, now)| change(last, now));
            changes.fold(last_light.distance(light) / LIGHT_LAG, f32::max)
        });
        let passes = Passes { seen, slots: layers.len() as u32 };
        self.last = Some((layers, light));
        if changed >= 1.0 {
            (self.step, self.steps_owed) = (0, 0);
            passes.fill(recording, None);
            for left in (0..3 * ROUNDS_TO_SETTLE).rev() {
                passes.sweep(recording, 2 - left % 3, left == 0);
            }
        } else if relit || self.steps_owed > 0 {
            let steps = ((changed * STEPS_TO_RENEW as f32).ceil() as u32).max(1);
            self.steps_owed = if relit { STEPS_TO_RENEW } else { self.steps_owed - 1 };
            for _ in 0..steps {
                self.step = (self.step + 1) % STEPS_TO_RENEW;
                match self.step % 4 {
                    0 => passes.fill(recording, Some(self.step / 4)),
                    axis => passes.sweep(recording, axis - 1, true),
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
