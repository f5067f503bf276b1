//! The one buffer that holds all that is local. Hosts bind it, so its size is fixed.

use crate::frame::FRAME;
use crate::gpu::{Buffer, Command, Owner, Recording, Uniform, shader, source};
use crate::light::host_shadows::{self, MapUniform};
use crate::light::lamps::{self, LampUniform};
use crate::media::detailed::optics::OPTICS;
use crate::media::local::exclusions::{ExclusionUniform, MAX_PLANES};
use crate::media::local::volumes::VolumeUniform;
use crate::media::shape::SHAPE;
use crate::water::river::STRETCH_VECTORS;
use crate::water::view::{MOST_NODES, WaterNode};
use crate::{Cookie, Exclusion, Light, RampStop, Volume, Water};
use std::marker::PhantomData;

source!(
    STORE = "store.wgsl",
    [FRAME, SHAPE, OPTICS, host_shadows::MAP],
    [VolumeUniform::wgsl, LampUniform::wgsl, ExclusionUniform::wgsl, WaterNode::wgsl, declaration]
);

pub const BIN_KINDS: u32 = 4;
pub const BINS: u32 = 1024;
const BIN_WORDS: u32 = Volume::MAX as u32 / 32;
const SUMMARY_WORDS: u32 = BIN_WORDS / 32;
const _: () = assert!(lamps::MAX <= Volume::MAX);

/// One array of the buffer.
pub struct List<T> {
    name: &'static str,
    offset: usize,
    length: usize,
    item: PhantomData<T>,
}

const fn after<T, Before>(before: &List<Before>, name: &'static str, length: usize) -> List<T> {
    List { name, offset: before.end(), length, item: PhantomData }
}

pub const VOLUMES: List<VolumeUniform> = List { name: "volumes", offset: 0, length: Volume::MAX, item: PhantomData };
pub const LAMPS: List<LampUniform> = after(&VOLUMES, "lamps", lamps::MAX);
pub const EXCLUSIONS: List<ExclusionUniform> = after(&LAMPS, "exclusions", Exclusion::MAX);
pub const PLANES: List<[f32; 4]> = after(&EXCLUSIONS, "planes", Exclusion::MAX * MAX_PLANES);
pub const STOPS: List<[f32; 4]> = after(&PLANES, "stops", Light::MAX * 2 * RampStop::MAX_PER_RAMP);
pub const MAPS: List<MapUniform> = after(&STOPS, "maps", lamps::shadows::MAX_MAPS);
pub const COOKIES: List<u32> = after(&MAPS, "cookies", Cookie::MAX * Cookie::SIDE * Cookie::SIDE);
pub const WATER_POINTS: List<[f32; 4]> =
    after(&COOKIES, "water_points", Water::MAX * Water::MAX_POINTS * STRETCH_VECTORS);
const WATER_NODES: List<WaterNode> = after(&WATER_POINTS, "water_nodes", MOST_NODES);
/// Heights of the waves about the lens, three by three.
const WATER_PORT: List<f32> = after(&WATER_NODES, "water_port", 12);
const BIN_BITS: List<u32> = after(&WATER_PORT, "bins", (BIN_KINDS * BINS * (SUMMARY_WORDS + BIN_WORDS)) as usize);

pub const LOCALS: Buffer =
    Buffer { name: "locals", owner: Owner::View, wgsl_type: "Locals", bytes: BIN_BITS.end() as u64 };

impl<T> List<T> {
    const fn end(&self) -> usize {
        self.offset + self.length * size_of::<T>()
    }
}

impl<T: Uniform> List<T> {
    fn field(&self) -> String {
        format!("    {}: array<{}, {}>,\n", self.name, T::wgsl_type(), self.length)
    }

    pub fn upload(&self, recording: &mut Recording, items: &[T]) {
        debug_assert!(items.len() <= self.length);
        let bytes = bytemuck::cast_slice(items).to_vec();
        recording.commands.push(Command::Upload { buffer: LOCALS, offset: self.offset as u64, bytes });
    }
}

fn declaration() -> String {
    let fields = [
        VOLUMES.field(),
        LAMPS.field(),
        EXCLUSIONS.field(),
        PLANES.field(),
        STOPS.field(),
        MAPS.field(),
        COOKIES.field(),
        WATER_POINTS.field(),
        WATER_NODES.field(),
        WATER_PORT.field(),
        BIN_BITS.field(),
    ];
    let sizes = [("BINS", BINS), ("BIN_WORDS", BIN_WORDS), ("SUMMARY_WORDS", SUMMARY_WORDS)];
    format!("struct Locals {{\n{}}}\n", fields.concat()) + &shader::constants(&sizes)
}
