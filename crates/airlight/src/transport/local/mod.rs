//! The local grid: the light in volumes, and that of lamps in all media, up to each distance on the screen's rays.
//!
//! It is made afresh in every frame and has no noise, so nothing trails or flickers. What is too sharp for it, the
//! outlines of volumes and the middles of haloes, each pixel works out in closed form.

use super::{COARSE, DEPTH, grid::GRID, near, shade};
use crate::frame::{FrameUniform, VIEW_FRAME};
use crate::gpu::{Binding, Buffer, Dimension, Owner, Pass, Recording, Role, Texture, shader, source};
use crate::light::lamps::{self, shadows};
use crate::light::{self, cache, host_shadows, shadow, shelter};
use crate::local::{self, LOCALS, Lists, TILE_RAYS};
use crate::media::detailed::Seen;
use crate::media::local::volumes::VOLUMES;
use crate::quality::Effort;
use bytemuck::Zeroable;

source!(LAYOUT = "layout.wgsl", [local::BINS, super::eye::SIGHT], [sizes]);
source!(EXCLUDED = "excluded.wgsl", [LAYOUT, COARSE, VOLUMES]);
source!(READ = "read.wgsl", [LAYOUT]);
source!(LOOKUP = "lookup.wgsl", [READ, EXCLUDED, lamps::PASSING]);
source!(REACH = "reach.wgsl", [DEPTH, local::BINS]);
source!(GATHER = "gather.wgsl", [VOLUMES, crate::media::detailed::MIXTURE]);
source!(
    DAYLIGHT = "daylight.wgsl",
    [GATHER, COARSE, super::BUNDLE, light::IN_BODIES, light::OVERCAST, shelter::LOOKUP]
);
source!(LAMPLIGHT = "lamplight.wgsl", [lamps::PASSING, lamps::TABLE]);
source!(FILL = "fill.wgsl", [EXCLUDED, DAYLIGHT, LAMPLIGHT, lamps::MEDIUM, shade::GROUND]);

/// The most rays across and down, and the slices of each.
pub const SIZE: [u32; 3] = [160, 92, 64];

pub const LOCAL_GRID: Texture = Texture::new("local_grid", Owner::View, Dimension::D3, [3 * SIZE[0], SIZE[1], SIZE[2]]);
const REACHES: Buffer =
    Buffer { name: "local_reach", owner: Owner::View, wgsl_type: "array<f32>", bytes: 4 * (SIZE[0] * SIZE[1]) as u64 };

fn sizes() -> String {
    let [width, height, depth] = LOCAL_GRID.size;
    shader::constants(&[("LOCAL_WIDTH", SIZE[0])]) + &format!("const LOCAL_SIZE = vec3f({width}, {height}, {depth});\n")
}

/// What `prepare` has left for `composite` to draw.
#[derive(Debug, Clone, Copy)]
pub struct Drawing<'a> {
    pub frame: &'a FrameUniform,
    pub lists: &'a Lists,
    pub seen: &'a Seen,
    pub effort: Effort,
    /// Whether the host gave shadow maps of the key light.
    pub is_shadowed: bool,
}

impl Drawing<'_> {
    pub fn is_empty(&self) -> bool {
        !self.frame.local.has_grid() && !self.frame.local.is_excluding()
    }

    /// Gives `pass` the lamps' shadow maps and their own WGSL, or what stands in for them.
    pub fn with_lamps(&self, mut pass: Pass) -> Pass {
        pass.bindings.push(Binding::ReadBuffer(LOCALS));
        if self.lists.has_lamp_maps() {
            pass.bindings.push(Binding::ShadowMaps(Role::LampMaps));
        }
        pass.parts.push(if self.lists.has_lamp_maps() { &shadows::WITH_MAPS } else { &shadows::WITHOUT_MAPS });
        pass.parts.extend(self.lists.authored.is_none().then_some(&lamps::UNAUTHORED));
        pass.authored.clone_from(&self.lists.authored);
        pass.with("EXCLUDING", self.frame.local.is_excluding())
    }

    fn tiles(&self) -> [u32; 3] {
        (self.frame.local.rays.as_uvec2() / TILE_RAYS).extend(1).into()
    }

    /// `depth` holds the bindings that `depth.wgsl` reads.
    pub fn record_reach(&self, recording: &mut Recording, depth: [Binding; 2], samples: u32) {
        if self.frame.local.has_grid() {
            let own = [Binding::Uniform(VIEW_FRAME), Binding::ReadBuffer(LOCALS), Binding::WriteBuffer(REACHES)];
            let pass = Pass::new("local reach", &REACH, "main", &[&own[..], &depth].concat());
            recording.dispatch(pass.with("SAMPLES", samples), self.tiles());
        }
    }

    /// It follows the reach and the march.
    pub fn record(&self, recording: &mut Recording) {
        let Self { frame, seen, effort, is_shadowed, .. } = *self;
        if !frame.local.has_grid() {
            return;
        }
        let table = lamps::table(frame.local.lamp_count);
        let reads = [light::TABLES, shadow::FIELD, cache::texture(seen), GRID, shade::SHADE, table].map(Binding::Read);
        let own = [Binding::ReadBuffer(REACHES), Binding::Write(LOCAL_GRID)];
        let mut pass = Pass::new("local grid", &FILL, "main", &seen.bindings(&[&reads[..], &own].concat()));
        let with_volumes = frame.local.volume_count > 0;
        if is_shadowed && with_volumes {
            pass.bindings.extend([Binding::Uniform(host_shadows::UNIFORM), Binding::ShadowMaps(Role::KeyMaps)]);
        }
        pass.parts.push(if is_shadowed && with_volumes { &near::WITH_MAPS } else { &near::WITHOUT_MAPS });
        let pass = pass
            .with("WITH_VOLUMES", with_volumes)
            .with("WITH_LAMPS", frame.local.lamp_count > 0)
            .with("CACHED", with_volumes && seen.media.cluster_count > 0)
            .with("DETAILED", frame.local.lamp_count > 0 && seen.is_marched())
            .with("SHELTERED", with_volumes && frame.shelter != Zeroable::zeroed())
            .with("SHADOW_TAPS", (effort.shaft_steps + 1).next_multiple_of(2))
            .with("PATTERN_SAMPLES", effort.shaft_steps + 2)
            .with("LIGHT_STEPS", effort.light_steps);
        recording.dispatch(self.with_lamps(pass), self.tiles());
    }
}
