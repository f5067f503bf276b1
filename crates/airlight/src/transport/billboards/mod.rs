//! The `low` quality's clouds: sorted sprites nearby and a ring of impostors beyond (after Wang 2004).
//!
//! Sprites are found afresh each frame, on lattices that move with the clouds, so they need no history. They are
//! blended in compute, front to back, which lets a pixel stop when it is opaque and write what a march would have.

mod cone;
mod lattice;
mod ring;
mod wear;

#[cfg(test)]
pub use {lattice::Lattice, ring::RingUniform};

use super::detail::{self, Plan};
use super::shade;
use crate::frame::FrameUniform;
use crate::gpu::{Binding, Buffer, Owner, Pass, Recording, Texture, shader, source, uniform};
use crate::media::detailed::Seen;
use cone::Cone;
use glam::{DVec3, UVec2};
use lattice::Lattices;
use ring::Ring;

source!(VIEW = "view.wgsl", [detail::LENS]);
source!(SPRITE = "sprite.wgsl", [shader::MATH], [SpritesUniform::wgsl, sizes]);
source!(CLEAR = "clear.wgsl", [SPRITE]);
source!(CLOUD = "cloud.wgsl", [SPRITE, detail::MARCH, shade::LOOKUP]);
source!(LIT = "light.wgsl", [CLOUD]);
source!(SPAWN = "spawn.wgsl", [CLOUD, VIEW, shader::RANDOM], [lattice::Lattice::wgsl]);
source!(SUM = "sum.wgsl", [SPRITE]);
source!(SORT = "sort.wgsl", [LIT, VIEW]);
source!(TEXTURE = "texture.wgsl", [LIT]);
source!(BLEND = "blend.wgsl", [TEXTURE, ring::LOOKUP]);

const UNIFORM: Buffer = Buffer::of::<SpritesUniform>("sprites", Owner::View);
/// A tile has a bit for each sprite, and one for each word of those.
const MAX_SPRITES: u32 = 32 * 32 * 32;
const TILE_WORDS: u32 = 32 + MAX_SPRITES / 32;
const MOST_TILES: u32 = 1200;
const BUCKETS: u32 = 4096;
const BRICKS_ACROSS: u32 = 256;
/// Of `Sprite` and `LitSprite` in `sprite.wgsl`.
const SPRITE_BYTES: u32 = 80;
const LIT_SPRITE_BYTES: u32 = SPRITE_BYTES + 64;

uniform! {
    SpritesUniform {
        tiles: [u32; 2],
        /// A tile's side in cloud pixels.
        tile_pixels: u32,
        lattice_count: u32,
        /// A sprite is about this many of its lattice's cells from the eye.
        cells_away: f32,
        /// Where the layers' sprites start to give way to the impostors.
        far_m: f32,
        /// The logarithm of the distance at which the buckets start, and their number per octave.
        first_octave: f32,
        buckets_per_octave: f32,
    }
}

fn sizes() -> String {
    shader::constants(&[
        ("MAX_SPRITES", MAX_SPRITES),
        ("TILE_WORDS", TILE_WORDS),
        ("BUCKETS", BUCKETS),
        ("BRICKS_ACROSS", BRICKS_ACROSS),
        ("LAYER_PUFF", lattice::LAYER_PUFF),
        ("CLOUD_PUFF", lattice::CLOUD_PUFF),
        ("VOLUME_BLOB", lattice::VOLUME_BLOB),
    ]) + &format!("const LEVEL_BLEND = {:?};\nconst FAR_FADE = {:?};\n", lattice::LEVEL_BLEND, lattice::FAR_FADE)
}

const fn storage(name: &'static str, wgsl_type: &'static str, bytes: u32) -> Buffer {
    Buffer { name, owner: Owner::View, wgsl_type, bytes: bytes as u64 }
}

/// What a view remembers of its billboards.
#[derive(Debug, Default)]
pub struct Billboards {
    ring: Option<Ring>,
}

/// One frame's billboards.
#[derive(Debug, Clone)]
pub struct Drawing {
    uniform: SpritesUniform,
    lattices: Buffer,
    bricks: u32,
    /// None without layers.
    ring: Option<ring::Painting>,
}

impl Billboards {
    /// `eyes_m` are the camera in each layer's drifting frame.
    pub fn plan(
        &mut self,
        recording: &mut Recording,
        frame: &FrameUniform,
        (seen, eyes_m): (&Seen, &[DVec3]),
        plan: &Plan,
        still: bool,
    ) -> Option<Drawing> {
        if !plan.effort.billboards {
            self.ring = None;
            return None;
        }
        let size = UVec2::from(plan.uniform.size);
        let cone = Cone::new(&frame.eye, size);
        let lattices = Lattices::new(&frame.eye, &cone, seen, eyes_m);
        let tiles_of = |side: u32| (size + side - 1) / side;
        let tile_pixels = (8..).step_by(8).find(|side| tiles_of(*side).element_product() <= MOST_TILES)?;
        let [first_octave, last_octave] = lattices.octaves;
        let uniform = SpritesUniform {
            tiles: tiles_of(tile_pixels).into(),
            tile_pixels,
            lattice_count: lattices.list.len() as u32,
            cells_away: lattices.cells_away,
            far_m: lattices.far_m,
            first_octave,
            buckets_per_octave: BUCKETS as f32 / (last_octave - first_octave).max(1.0),
        };
        // Room to spare, so that the buffer is not made anew whenever a lattice comes into view.
        let room = lattices.list.len().next_power_of_two().max(32) * size_of::<lattice::Lattice>();
        let list = storage("lattices", "array<Lattice>", room as u32);
        recording.upload(UNIFORM, &uniform);
        recording.upload_list(list, &lattices.list);

        self.ring.take_if(|_| seen.layers().is_empty());
        let ring = (!seen.layers().is_empty()).then(|| {
            let ring = self.ring.get_or_insert_with(|| Ring::new(&frame.eye, &cone));
            ring.plan(recording, frame, &cone, seen, (lattices.far_m, still))
        });
        Some(Drawing { uniform, lattices: list, bricks: lattices.bricks, ring })
    }

    pub fn is_settled(&self) -> bool {
        self.ring.as_ref().is_none_or(Ring::is_settled)
    }
}

impl Drawing {
    /// Fills `plan.result()`. `reach` holds the furthest surface under each of its pixels.
    pub fn record(&self, recording: &mut Recording, plan: &Plan, seen: &Seen, reach: Texture) {
        let tiles = self.uniform.tiles[0] * self.uniform.tiles[1];
        let spawned = storage("spawned", "array<Sprite>", MAX_SPRITES * SPRITE_BYTES);
        let sorted = storage("sorted", "array<LitSprite>", MAX_SPRITES * LIT_SPRITE_BYTES);
        let buckets = storage("buckets", "Buckets", 4 * (1 + 3 * BUCKETS));
        let masks = storage("masks", "array<atomic<u32>>", 4 * tiles * TILE_WORDS);
        let plain = |name, source, more: &[Binding]| {
            Pass::new(name, source, "main", &[&[Binding::Uniform(UNIFORM)], more].concat())
        };
        let lit = |name, source, more: &[Binding]| {
            plan.marching(plain(name, source, &[more, &[Binding::Read(shade::SHADE)]].concat()), seen, 0)
        };

        let pass = plain("cloud sprite clear", &CLEAR, &[buckets, masks].map(Binding::WriteBuffer));
        recording.dispatch(pass, [(32 * tiles).max(BUCKETS).div_ceil(64), 1, 1]);
        if self.bricks > 0 {
            let bindings =
                [Binding::ReadBuffer(self.lattices), Binding::WriteBuffer(spawned), Binding::WriteBuffer(buckets)];
            let groups = [self.bricks.min(BRICKS_ACROSS), self.bricks.div_ceil(BRICKS_ACROSS), 1];
            recording.dispatch(lit("cloud sprite spawn", &SPAWN, &bindings), groups);
            recording.dispatch(plain("cloud sprite sum", &SUM, &[Binding::WriteBuffer(buckets)]), [1; 3]);
            let bindings =
                [&[Binding::ReadBuffer(spawned)][..], &[buckets, sorted, masks].map(Binding::WriteBuffer)].concat();
            recording.dispatch(lit("cloud sprite sort", &SORT, &bindings), [MAX_SPRITES / 16, 1, 1]);
        }
        if let Some(ring) = &self.ring {
            ring.record(recording, plan, seen);
        }
        let counted = Buffer { wgsl_type: "array<u32>", ..buckets };
        let bindings = [
            &[sorted, counted, Buffer { wgsl_type: "array<u32>", ..masks }].map(Binding::ReadBuffer)[..],
            &ring::Painting::bindings(self.ring.as_ref()),
            &plan.result().map(Binding::Write),
            &[Binding::Read(reach)],
        ];
        let [width, height] = plan.uniform.size;
        recording.dispatch(
            lit("cloud sprite blend", &BLEND, &bindings.concat()),
            [width.div_ceil(8), height.div_ceil(8), 1],
        );
    }
}
