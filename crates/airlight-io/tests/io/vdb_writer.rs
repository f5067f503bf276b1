//! Writes OpenVDB files, with each of the ways that OpenVDB has of storing values.

use half::f16;
use std::{collections::BTreeMap, io::Write};

pub const ZIP: u32 = 1;
pub const ACTIVE_ONLY: u32 = 2;
pub const BLOSC: u32 = 4;

/// A voxel, or a tile of side 8, 128 or 4096.
#[derive(Clone, Copy)]
pub struct Cube {
    pub corner: [i32; 3],
    pub side: i32,
    pub value: f32,
}

pub fn voxel(corner: [i32; 3], value: f32) -> Cube {
    Cube { corner, side: 1, value }
}

#[derive(Clone)]
pub struct VdbGrid {
    pub name: &'static str,
    pub value_type: &'static str,
    pub class: &'static str,
    /// The grid whose tree it shares.
    pub parent: &'static str,
    pub half: bool,
    pub compression: u32,
    /// How inactive values would be restored, 0 to 6.
    pub layout: u8,
    /// The name of the transform, and its numbers.
    pub map: (&'static str, Vec<f64>),
    pub cubes: Vec<Cube>,
}

impl VdbGrid {
    pub fn new(name: &'static str, cubes: Vec<Cube>) -> Self {
        let (map, compression) = (("TranslationMap", vec![0.0; 3]), BLOSC | ACTIVE_ONLY);
        Self {
            name,
            value_type: "float",
            class: "fog volume",
            parent: "",
            half: false,
            compression,
            layout: 0,
            map,
            cubes,
        }
    }

    fn body(&self) -> Vec<u8> {
        let mut out = [self.compression, 1].map(u32::to_le_bytes).concat();
        ["class", "string", self.class, self.map.0].iter().for_each(|text| string(&mut out, text));
        out.extend(self.map.1.iter().flat_map(|number| number.to_le_bytes()));
        if !self.parent.is_empty() {
            return out;
        }
        let (tiles, rest): (Vec<Cube>, Vec<Cube>) = self.cubes.iter().partition(|cube| cube.side == 4096);
        let children = grouped(&rest, |cube| cube.corner.map(|at| at & !4095));
        out.extend([1, 0, tiles.len() as u32, children.len() as u32].map(u32::to_le_bytes).concat());
        for tile in tiles {
            out.extend(tile.corner.map(i32::to_le_bytes).concat());
            out.extend(tile.value.to_le_bytes());
            out.push(1);
        }
        let mut leaves = Vec::new();
        for (corner, cubes) in children {
            out.extend(corner.map(i32::to_le_bytes).concat());
            self.node(&cubes, 32, 128, &mut out, &mut leaves);
        }
        [out, leaves].concat()
    }

    /// A node of `width`³ entries, each of `side`³ voxels.
    fn node(&self, cubes: &[Cube], width: i32, side: i32, out: &mut Vec<u8>, leaves: &mut Vec<u8>) {
        let entry = |cube: &Cube| {
            cube.corner.iter().fold(0, |entry, at| entry * width + at.div_euclid(side).rem_euclid(width)) as usize
        };
        let (tiles, rest): (Vec<Cube>, Vec<Cube>) = cubes.iter().partition(|cube| cube.side == side);
        let (count, children) = (width.pow(3) as usize, grouped(&rest, entry));
        let values: BTreeMap<_, _> = tiles.iter().map(|tile| (entry(tile), tile.value)).collect();
        if side == 1 {
            out.extend(mask(count, values.keys()));
            leaves.extend([mask(count, values.keys()), self.values(count, &values)].concat());
            return;
        }
        out.extend([mask(count, children.keys()), mask(count, values.keys()), self.values(count, &values)].concat());
        children.values().for_each(|cubes| self.node(cubes, width / 2, side / (width / 2), out, leaves));
    }

    fn values(&self, count: usize, active: &BTreeMap<usize, f32>) -> Vec<u8> {
        let mut out = vec![self.layout];
        out.extend(7f32.to_le_bytes().repeat([0, 0, 1, 0, 1, 2, 0][usize::from(self.layout)]));
        out.extend(vec![0xaa; if (3..=5).contains(&self.layout) { count / 8 } else { 0 }]);
        let values: Vec<f32> = match self.compression & ACTIVE_ONLY != 0 && self.layout != 6 {
            true => active.values().copied().collect(),
            // A reader must not take inactive values for densities.
            false => (0..count).map(|entry| active.get(&entry).copied().unwrap_or(-7.0)).collect(),
        };
        let raw: Vec<u8> = match self.half {
            true if values.is_empty() => return out,
            true => values.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect(),
            false => values.iter().flat_map(|value| value.to_le_bytes()).collect(),
        };
        let packed = match self.compression & !ACTIVE_ONLY {
            ZIP => zip(&raw),
            BLOSC => blosc(&raw),
            _ => return [out, raw].concat(),
        };
        let (length, data) =
            if packed.len() < raw.len() { (packed.len() as i64, packed) } else { (-(raw.len() as i64), raw) };
        [out, length.to_le_bytes().into(), data].concat()
    }
}

/// A file that was streamed has no offsets.
pub fn vdb(grids: &[VdbGrid], has_offsets: bool) -> Vec<u8> {
    let mut out = [0x5644_4220, 0, 224, 10, 0].map(u32::to_le_bytes).concat();
    out.push(has_offsets.into());
    out.extend([b'0'; 36]);
    out.extend([0, grids.len() as u32].map(u32::to_le_bytes).concat());
    for grid in grids {
        let tree_type = format!("Tree_{}_5_4_3{}", grid.value_type, if grid.half { "_HalfFloat" } else { "" });
        [grid.name, &tree_type, grid.parent].iter().for_each(|text| string(&mut out, text));
        let (start, body) = (out.len() + 24, grid.body());
        let offsets = if has_offsets { [start, start, start + body.len()] } else { [0; 3] };
        out.extend(offsets.map(|offset| (offset as i64).to_le_bytes()).concat());
        out.extend(body);
    }
    out
}

fn string(out: &mut Vec<u8>, text: &str) {
    out.extend((text.len() as u32).to_le_bytes());
    out.extend(text.bytes());
}

fn grouped<K: Ord>(cubes: &[Cube], key: impl Fn(&Cube) -> K) -> BTreeMap<K, Vec<Cube>> {
    let mut groups = BTreeMap::<K, Vec<Cube>>::new();
    cubes.iter().for_each(|cube| groups.entry(key(cube)).or_default().push(*cube));
    groups
}

fn mask<'a>(count: usize, entries: impl Iterator<Item = &'a usize>) -> Vec<u8> {
    let mut bytes = vec![0; count / 8];
    entries.for_each(|entry| bytes[entry / 8] |= 1 << (entry % 8));
    bytes
}

fn zip(raw: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(raw).unwrap();
    encoder.finish().unwrap()
}

/// Shuffled LZ4 in blocks of 1024 bytes, so that there are both split blocks and leftover ones.
fn blosc(raw: &[u8]) -> Vec<u8> {
    const BLOCK: usize = 1024;
    let (mut starts, mut streams) = (Vec::new(), Vec::new());
    let streams_start = 16 + 4 * raw.len().div_ceil(BLOCK);
    for block in raw.chunks(BLOCK) {
        starts.extend(((streams_start + streams.len()) as u32).to_le_bytes());
        let (items, leftover) = block.as_chunks::<4>();
        let shuffled = (0..4).flat_map(|rank| items.iter().map(move |item| item[rank]));
        let shuffled: Vec<u8> = shuffled.chain(leftover.iter().copied()).collect();
        for part in shuffled.chunks(if block.len() == BLOCK { BLOCK / 4 } else { BLOCK }) {
            let packed = lz4_flex::block::compress(part);
            let stream = if packed.len() < part.len() { &packed } else { part };
            streams.extend((stream.len() as u32).to_le_bytes());
            streams.extend(stream);
        }
    }
    let sizes = [raw.len(), BLOCK, streams_start + streams.len()].map(|size| (size as u32).to_le_bytes());
    [vec![2, 1, 0x21, 4], sizes.concat(), starts, streams].concat()
}
