//! Walks a 5-4-3 tree: a root, two levels of internal nodes, and leaves of 8³ voxels.
//!
//! The file has the nodes and their tiles first, and then the values of every leaf in the same order.

use super::{
    cursor::{Cursor, damaged},
    values::{Encoding, Mask},
};
use crate::ReadError;
use glam::I64Vec3;
use std::collections::HashSet;

/// Voxels along the side of one of the root's entries.
const ROOT_ENTRY_SIDE: i64 = 4096;
/// The base 2 logarithm of the entries along a node's side, from the top level down.
const UPPER_BITS: u32 = 5;
const LEAF_BITS: u32 = 3;
const LEAF_VOXELS: usize = 512;

/// An active voxel or tile: a cube of one value.
pub(super) struct Cube {
    pub corner: I64Vec3,
    pub side: i64,
    pub value: f32,
}

/// A tree that is still in the file.
#[derive(Clone, Copy)]
pub(super) struct Tree<'a> {
    pub start: Cursor<'a>,
    pub encoding: Encoding,
}

struct Walk<'a, Visit> {
    cursor: Cursor<'a>,
    encoding: Encoding,
    leaf_corners: Vec<I64Vec3>,
    visit: Visit,
}

impl<'a> Tree<'a> {
    /// Visits everything that is active, and gives what follows the tree.
    pub fn walk(self, visit: impl FnMut(Cube)) -> Result<Cursor<'a>, ReadError> {
        let mut walk = Walk { cursor: self.start, encoding: self.encoding, leaf_corners: Vec::new(), visit };
        walk.root()?;
        walk.leaves()?;
        Ok(walk.cursor)
    }
}

impl<Visit: FnMut(Cube)> Walk<'_, Visit> {
    fn root(&mut self) -> Result<(), ReadError> {
        let (_buffers, _background) = (self.cursor.u32()?, self.encoding.lone_value(&mut self.cursor)?);
        let (tiles, children) = (u64::from(self.cursor.u32()?), u64::from(self.cursor.u32()?));
        let mut seen = HashSet::new();
        for entry in 0..tiles + children {
            let corner = [self.cursor.u32()?, self.cursor.u32()?, self.cursor.u32()?];
            let corner = I64Vec3::from(corner.map(|bits| i64::from(bits.cast_signed())));
            if corner % ROOT_ENTRY_SIDE != I64Vec3::ZERO || !seen.insert(corner) {
                return Err(damaged("its nodes overlap"));
            }
            if entry >= tiles {
                self.internal(corner, ROOT_ENTRY_SIDE, UPPER_BITS)?;
            } else if let (value, 1..) = (self.encoding.lone_value(&mut self.cursor)?, self.cursor.u8()?) {
                (self.visit)(Cube { corner, side: ROOT_ENTRY_SIDE, value });
            }
        }
        Ok(())
    }

    fn internal(&mut self, corner: I64Vec3, node_side: i64, bits: u32) -> Result<(), ReadError> {
        let (entries, side) = (1 << (3 * bits), node_side >> bits);
        let (children, active) = (Mask::read(&mut self.cursor, entries)?, Mask::read(&mut self.cursor, entries)?);
        let corner_of = |entry| corner + index_of(entry, bits) * side;
        self.encoding.visit_active(&mut self.cursor, active, |entry, value| {
            if !children.has(entry) {
                (self.visit)(Cube { corner: corner_of(entry), side, value });
            }
        })?;
        for entry in children.entries() {
            if bits - 1 > LEAF_BITS {
                self.internal(corner_of(entry), side, bits - 1)?;
            } else {
                // The mask comes again with the values.
                Mask::read(&mut self.cursor, LEAF_VOXELS)?;
                self.leaf_corners.push(corner_of(entry));
            }
        }
        Ok(())
    }

    fn leaves(&mut self) -> Result<(), ReadError> {
        for &corner in &self.leaf_corners {
            let active = Mask::read(&mut self.cursor, LEAF_VOXELS)?;
            self.encoding.visit_active(&mut self.cursor, active, |entry, value| {
                (self.visit)(Cube { corner: corner + index_of(entry, LEAF_BITS), side: 1, value });
            })?;
        }
        Ok(())
    }
}

/// Within a node, z changes fastest.
fn index_of(entry: usize, bits: u32) -> I64Vec3 {
    [2 * bits, bits, 0].map(|shift| (entry >> shift & ((1 << bits) - 1)) as i64).into()
}
