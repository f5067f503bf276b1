//! The wind sea on the GPU: one inverse Fourier transform for each cascade (Tessendorf 2001).
//!
//! Choppy waves move water sideways, so the transform gives the height of each parcel and not that over each place.
//! A sight needs the latter, so each tile is turned inside out once, here, and tracing takes one sample of each.

pub mod spectrum;

use super::body::Body;
use crate::gpu::{Binding, Buffer, Command, Dimension, Owner, Pass, Recording, Texture, shader, source, uniform};
use glam::Vec2;
use spectrum::{MODES, MOST_CYCLES, SHAPING_RANKS, SIDE, Sea, TILES_M, clock, tile_turn, unit_modes};
use std::collections::BTreeSet;
use std::sync::Arc;

source!(TILE = "tile.wgsl", [shader::MATH], [sizes]);
source!(SPECTRUM = "spectrum.wgsl", [TILE], [WaveTile::wgsl, || format!("const GRAVITY = {};\n", super::GRAVITY)]);
source!(TRANSFORM = "transform.wgsl", [SPECTRUM], [spectrum::WaveMode::wgsl]);
source!(LEVELS = "levels.wgsl", [TILE]);
source!(RESOLVE = "resolve.wgsl", [LEVELS], [WaveTile::wgsl]);
source!(PATTERNS = "patterns.wgsl", [LEVELS, shader::RANDOM]);
source!(HEIGHT = "height.wgsl", [super::shore::SURF]);

const LEVEL_COUNT: u32 = 4;

fn sizes() -> String {
    shader::constants(&[
        ("WAVE_SIDE", SIDE as u32),
        ("WAVE_MODES", MODES as u32),
        ("WAVE_MOST_CYCLES", MOST_CYCLES as u32),
        ("SHAPING_RANKS", SHAPING_RANKS as u32),
    ])
}

uniform! {
    WaveTile {
        turn: Vec2,
        choppiness: f32,
        clock: u32,
        /// These four are as in `Spectrum`.
        heading: Vec2,
        level: f32,
        peak_frequency: f32,
        peakedness: f32,
        /// Which tile's worth of unit modes is its own.
        modes: u32,
    }
}

/// The distinct seas of a world, and what the GPU holds of them.
#[derive(Debug, Default)]
pub struct Waves {
    seas: Vec<Arc<Sea>>,
    made_at: Option<u32>,
}

impl Waves {
    fn tile_count(&self) -> u32 {
        self.seas.iter().map(|sea| sea.cascades.len() as u32).sum()
    }

    /// Of the seas that have waves.
    fn seeds(&self) -> BTreeSet<u32> {
        self.seas.iter().filter(|sea| !sea.cascades.is_empty()).map(|sea| sea.state.seed).collect()
    }

    /// Layer 0 holds patterns. Each cascade then has two: height and shift, and slope and gathering.
    pub fn texture(&self) -> Texture {
        let size = [SIDE as u32, SIDE as u32, 1 + 2 * self.tile_count()];
        Texture { levels: LEVEL_COUNT, ..Texture::new("waves", Owner::World, Dimension::Layers, size) }
    }

    pub fn first_layer(&self, sea: &Arc<Sea>) -> u32 {
        let before = self.seas.iter().take_while(|other| !Arc::ptr_eq(other, sea));
        1 + 2 * before.map(|sea| sea.cascades.len() as u32).sum::<u32>()
    }

    pub fn update(&mut self, recording: &mut Recording, bodies: &[Body], time_s: f64) {
        let mut seas: Vec<Arc<Sea>> = Vec::new();
        for Body { sea, .. } in bodies {
            if !seas.iter().any(|other| Arc::ptr_eq(other, sea)) {
                seas.push(sea.clone());
            }
        }
        let last = std::mem::replace(self, Self { seas, made_at: Some(clock(time_s)) });
        let is_same_sea = self.seas.iter().map(Arc::as_ptr).eq(last.seas.iter().map(Arc::as_ptr));
        let levels = [0, 1, 2, 3].map(|level| Binding::WriteLevel(self.texture(), level));
        let (count, groups) = (self.tile_count(), SIDE as u32 / 16);
        if last.made_at.is_none() || last.texture() != self.texture() {
            recording.dispatch(Pass::new("water patterns", &PATTERNS, "main", &levels), [groups, groups, 1]);
        }
        if count == 0 || (is_same_sea && last.made_at == self.made_at) {
            return;
        }

        let cascades = || self.seas.iter().flat_map(|sea| sea.cascades.iter().map(move |cascade| (sea, cascade)));
        let buffer = |name, wgsl_type, each: usize| Buffer {
            name,
            owner: Owner::World,
            wgsl_type,
            bytes: u64::from(count) * each as u64,
        };
        let (seeds, bytes) = (self.seeds(), TILES_M.len() * MODES * MODES * size_of::<spectrum::WaveMode>());
        let modes = Buffer { bytes: (seeds.len() * bytes) as u64, ..buffer("wave_modes", "array<WaveMode>", 0) };
        let tiles = buffer("wave_tiles", "array<WaveTile>", size_of::<WaveTile>());
        let rows = buffer("wave_rows", "array<mat2x4f>", MODES * SIDE * 32);
        if seeds != last.seeds() {
            let tiles = seeds.iter().flat_map(|seed| (0..TILES_M.len()).map(|rank| unit_modes(rank, *seed)));
            let bytes = bytemuck::cast_slice(&tiles.flatten().collect::<Vec<_>>()).to_vec();
            recording.commands.push(Command::UploadPart { buffer: modes, offset: 0, bytes });
        }
        let tile = |(sea, cascade): (&Arc<Sea>, &spectrum::Cascade)| WaveTile {
            turn: tile_turn(cascade.rank).as_vec2(),
            choppiness: sea.state.choppiness,
            clock: clock(time_s),
            heading: sea.spectrum.heading.as_vec2(),
            level: sea.spectrum.level as f32,
            peak_frequency: sea.spectrum.peak_frequency as f32,
            peakedness: sea.spectrum.peakedness as f32,
            modes: (seeds.range(..sea.state.seed).count() * TILES_M.len() + cascade.rank) as u32,
        };
        recording.upload_list(tiles, &cascades().map(tile).collect::<Vec<_>>());

        let parcels = Texture::new("parcels", Owner::World, Dimension::Layers, [SIDE as u32, SIDE as u32, 2 * count]);
        let bindings = [
            Binding::ReadBuffer(modes),
            Binding::ReadBuffer(tiles),
            Binding::WriteBuffer(rows),
            Binding::Write(parcels),
        ];
        recording.dispatch(Pass::new("water columns", &TRANSFORM, "columns", &bindings), [MODES as u32, count, 1]);
        recording.dispatch(Pass::new("water rows", &TRANSFORM, "rows", &bindings), [SIDE as u32, count, 1]);
        let reads = [Binding::ReadBuffer(tiles), Binding::Read(parcels), Binding::TilingSampler];
        let pass = Pass::new("water tiles", &RESOLVE, "main", &[&reads[..], &levels].concat());
        recording.dispatch(pass, [groups, groups, count]);
    }
}
