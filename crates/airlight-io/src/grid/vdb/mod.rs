//! Reads one float grid of an OpenVDB file.
//!
//! The tree is walked twice and never kept: once for its bounds and its faults, and once to fill a dense grid. So a
//! file cannot make the reader take more memory than its own length or a valid grid needs.

mod archive;
mod blosc;
mod cursor;
mod tree;
mod values;

use super::{Placement, ValueFacts};
use crate::ReadError;
use glam::{DAffine3, I64Vec3};
use tree::{Cube, Tree};

/// Empty voxels on each side of the active ones.
pub(crate) const MARGIN: i64 = 1;

/// What an OpenVDB file says of the grid that was chosen.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct VdbFacts {
    /// Its name.
    pub name: String,
    /// The names of all the file's grids.
    pub grids: Vec<String>,
    /// Whether it holds signed distances rather than densities.
    pub is_level_set: bool,
    /// The least and the greatest index of its active voxels, if it has any.
    pub index_bounds: Option<[[i64; 3]; 2]>,
    /// The lengths of a voxel's edges, in the file's units.
    pub voxel_size: [f64; 3],
}

pub(super) struct Sparse<'a> {
    pub facts: VdbFacts,
    world_from_index: DAffine3,
    tree: Tree<'a>,
}

impl<'a> Sparse<'a> {
    pub fn survey(bytes: &'a [u8], name: Option<&str>, values: &mut ValueFacts) -> Result<Self, ReadError> {
        let entries = archive::entries(bytes)?;
        let entry = archive::choose(&entries, name)?;
        let archive::Preamble { is_level_set, world_from_index, tree } = entry.preamble(&entries)?;

        let (mut least, mut greatest) = (I64Vec3::MAX, I64Vec3::MIN);
        tree.walk(|Cube { corner, side, value }| {
            (least, greatest) = (least.min(corner), greatest.max(corner + (side - 1)));
            values.add(value, side.pow(3) as u64, corner.into());
        })?;
        let facts = VdbFacts {
            name: entry.name().into(),
            grids: entries.iter().map(|entry| entry.name().into()).collect(),
            is_level_set,
            index_bounds: (values.count > 0).then_some([least.into(), greatest.into()]),
            voxel_size: [0, 1, 2].map(|axis| world_from_index.matrix3.col(axis).length()),
        };
        Ok(Self { facts, world_from_index, tree })
    }

    /// The first and the last index of the dense grid. An empty grid, as a simulation's first frame is, has its
    /// margin round the origin.
    fn bounds(&self) -> [I64Vec3; 2] {
        let [least, greatest] = self.facts.index_bounds.unwrap_or_default().map(I64Vec3::from);
        [least - MARGIN, greatest + MARGIN]
    }

    pub fn size(&self) -> [usize; 3] {
        let [first, last] = self.bounds();
        (last - first + 1).to_array().map(|side| usize::try_from(side).unwrap_or(usize::MAX))
    }

    /// An index is a voxel's centre, so the box reaches half a voxel past the outermost ones.
    pub fn placement(&self) -> Placement {
        let ([first, last], size) = (self.bounds(), self.size());
        Placement {
            center: self.world_from_index.transform_point3((first + last).as_dvec3() / 2.0).into(),
            edges: [0, 1, 2].map(|axis| (self.world_from_index.matrix3.col(axis) * size[axis] as f64).into()),
        }
    }

    pub fn fill(&self, dense: &mut [f32]) -> Result<(), ReadError> {
        let ([first, _], [width, height, _]) = (self.bounds(), self.size());
        let filled = self.tree.walk(|Cube { corner, side, value }| {
            let ([x, y, z], side) = ((corner - first).to_array().map(|at| at as usize), side as usize);
            for layer in z..z + side {
                (y..y + side).for_each(|row| dense[(layer * height + row) * width + x..][..side].fill(value));
            }
        });
        filled.map(drop)
    }
}
