//! The values of one node: which of them are stored, how wide they are, and how they are compressed.

use super::{
    blosc,
    cursor::{Cursor, damaged},
};
use crate::ReadError;
use half::f16;
use std::io::Read;

const ZIP: u32 = 1;
const ACTIVE_ONLY: u32 = 2;
const BLOSC: u32 = 4;

/// One bit for each entry of a node.
#[derive(Clone, Copy)]
pub(super) struct Mask<'a>(&'a [u8]);

impl<'a> Mask<'a> {
    pub fn read(cursor: &mut Cursor<'a>, entries: usize) -> Result<Self, ReadError> {
        cursor.take(entries / 8).map(Self)
    }

    pub fn has(self, entry: usize) -> bool {
        self.0[entry / 8] >> (entry % 8) & 1 == 1
    }

    /// The entries that are set, in order.
    pub fn entries(self) -> impl Iterator<Item = usize> {
        let bytes = (0..self.0.len()).filter(move |&at| self.0[at] != 0);
        bytes.flat_map(|at| 8 * at..8 * at + 8).filter(move |&entry| self.has(entry))
    }
}

/// How a grid's values are stored.
#[derive(Clone, Copy)]
pub(super) struct Encoding {
    /// Of the grid's own type: 2, 4 or 8.
    pub value_bytes: usize,
    /// Whether arrays of values were narrowed to half floats. Lone values never are.
    pub saved_as_half: bool,
    pub compression: u32,
}

impl Encoding {
    /// The encoding of a tree type such as `Tree_float_5_4_3_HalfFloat`, if it holds single floats.
    pub fn of_type(name: &str) -> Option<Self> {
        let bare = name.strip_suffix("_HalfFloat");
        let value_bytes = match bare.unwrap_or(name) {
            "Tree_half_5_4_3" => 2,
            "Tree_float_5_4_3" => 4,
            "Tree_double_5_4_3" => 8,
            _ => return None,
        };
        Some(Self { value_bytes, saved_as_half: bare.is_some(), compression: 0 })
    }

    pub fn lone_value(self, cursor: &mut Cursor) -> Result<f32, ReadError> {
        cursor.take(self.value_bytes).map(float)
    }

    /// Reads a node's values, and visits the active ones with their entries.
    pub fn visit_active(
        self,
        cursor: &mut Cursor,
        active: Mask,
        mut visit: impl FnMut(usize, f32),
    ) -> Result<(), ReadError> {
        // First comes what would restore the inactive values: up to two of them, and a mask to choose between them.
        let layout = cursor.u8()?;
        let (inactive_values, masks) = match layout {
            0 | 1 | 6 => (0, 0),
            2 => (1, 0),
            3..=5 => (usize::from(layout) - 3, 1),
            _ => return Err(damaged("a node has an unknown layout")),
        };
        cursor.take(inactive_values * self.value_bytes + masks * active.0.len())?;

        let holds_all = layout == 6 || self.compression & ACTIVE_ONLY == 0;
        let count = if holds_all { 8 * active.0.len() } else { active.entries().count() };
        if self.saved_as_half && count == 0 {
            return Ok(());
        }
        let width = if self.saved_as_half { 2 } else { self.value_bytes };
        let mut stored = vec![0; count * width];
        self.decompress(cursor, &mut stored)?;
        for (rank, entry) in active.entries().enumerate() {
            visit(entry, float(&stored[width * if holds_all { entry } else { rank }..][..width]));
        }
        Ok(())
    }

    fn decompress(self, cursor: &mut Cursor, out: &mut [u8]) -> Result<(), ReadError> {
        // A negative length marks bytes that were left as they are.
        let as_they_are = -(out.len() as i64);
        let length = if self.compression & (ZIP | BLOSC) == 0 { as_they_are } else { cursor.i64()? };
        if length == as_they_are {
            out.copy_from_slice(cursor.take(out.len())?);
            return Ok(());
        }
        let packed = cursor.take(usize::try_from(length).map_err(|_| damaged("a node has the wrong length"))?)?;
        if self.compression & BLOSC != 0 {
            return blosc::decompress(packed, out);
        }
        // Reading on to the end has the checksum verified.
        let mut stream = flate2::bufread::ZlibDecoder::new(packed);
        match stream.read_exact(out).and_then(|()| stream.read(&mut [0])).map_err(damaged)? {
            0 => Ok(()),
            _ => Err(damaged("a zip stream is too long")),
        }
    }
}

fn float(bytes: &[u8]) -> f32 {
    match *bytes {
        [a, b] => f16::from_le_bytes([a, b]).to_f32(),
        [a, b, c, d] => f32::from_le_bytes([a, b, c, d]),
        _ => f64::from_le_bytes(std::array::from_fn(|at| bytes[at])) as f32,
    }
}
