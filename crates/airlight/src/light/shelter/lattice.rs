//! Where the nested lattices lie in the world, and which occluders each one holds.
//!
//! Lattice axes are the host's, reordered so that y is the one nearest to up. Every node of a coarser lattice is also
//! a node of the finer ones, and each lattice ends on nodes of the next, so a ray can pass from one to the other.

use super::{OccluderMesh, Occluders};
use crate::gpu::{Array, uniform};
use crate::{Error, Space};
use glam::{DMat3, DVec3, Mat3, Vec3};

pub const LEVELS: usize = 4;
pub const GROWTH: u32 = 3;
/// Along a level axis and along the upright one. One less is a multiple of `GROWTH`.
pub const WIDE: u32 = 46;
pub const TALL: u32 = 31;
const CELLS: DVec3 = DVec3::new(WIDE as f64 - 1.0, TALL as f64 - 1.0, WIDE as f64 - 1.0);
const COARSEST: u32 = GROWTH.pow(LEVELS as u32 - 1);
/// From the focus to the coarsest lattice's side, in the finest voxels.
pub const FARTHEST_VOXELS: f32 = (COARSEST * (WIDE - 1 + GROWTH)) as f32 / 2.0;
/// Keeps nodes off walls and floors at round coordinates. In the finest voxels.
const SHIFT: DVec3 = DVec3::new(0.37, 0.43, 0.31);

uniform! {
    /// All zero without occluders.
    Shelter {
        /// The lattice's axes in the host's, and the focus along them in metres from the camera.
        axes: Array<[f32; 4], 3>,
        /// The camera's place in each lattice, and its voxels per metre.
        levels: Array<[f32; 4], LEVELS>,
    }
}

/// One lattice.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Level {
    /// The first node, in voxels from the world's origin.
    pub corner: DVec3,
    voxel_m: f64,
}

/// An occluder in a lattice's coordinates.
#[derive(Debug, Clone, PartialEq)]
pub struct Placed {
    pub mesh: OccluderMesh,
    pub rows: [[f32; 4]; 3],
}

#[derive(Debug, Clone, Copy)]
pub struct Lattices {
    pub from_host: DMat3,
    pub levels: [Level; LEVELS],
    focus_m: DVec3,
}

impl Level {
    fn place(&self, point_m: DVec3) -> DVec3 {
        point_m / self.voxel_m - self.corner
    }

    /// Whether any edge of the lattice can meet a box.
    fn meets(&self, center_m: DVec3, half_size_m: DVec3) -> bool {
        let (center, half_size) = (self.place(center_m), half_size_m / self.voxel_m + 0.01);
        let (low, high) = ((center - half_size).max(DVec3::ZERO), (center + half_size).min(CELLS));
        low.cmple(high).all() && low.ceil().cmple(high).bitmask().count_ones() >= 2
    }
}

impl Lattices {
    pub fn new(occluders: &Occluders, space: &Space, eye: [f64; 3], up: Vec3) -> Self {
        let upright = up.abs().max_position();
        let [x, y, z] = [2, 0, 1].map(|turn| DVec3::AXES[(upright + turn) % 3]);
        let from_host = DMat3::from_cols(x, y * f64::from(up[upright].signum()), z).transpose();
        let finest_m = f64::from(occluders.voxel_size);
        let focus_m = from_host * space.metres_from_origin(occluders.focus.unwrap_or(eye)) - SHIFT * finest_m;
        let growth = f64::from(GROWTH);
        let levels = std::array::from_fn(|level| {
            let voxel_m = finest_m * growth.powi(level as i32);
            Level { corner: ((focus_m / voxel_m - CELLS / 2.0) / growth).round() * growth, voxel_m }
        });
        Self { from_host, levels, focus_m }
    }

    fn metres(&self, space: &Space, position: [f64; 3]) -> DVec3 {
        self.from_host * space.metres_from_origin(position) - SHIFT * self.levels[0].voxel_m
    }

    pub fn uniform(&self, space: &Space, eye: [f64; 3]) -> Shelter {
        let eye_m = self.metres(space, eye);
        let axis = |index| self.from_host.row(index).extend((self.focus_m - eye_m)[index]).as_vec4().into();
        let level = |level: Level| level.place(eye_m).extend(level.voxel_m.recip()).as_vec4().into();
        Shelter { axes: Array([0, 1, 2].map(axis)), levels: Array(self.levels.map(level)) }
    }

    pub fn place(&self, occluders: &Occluders, space: &Space) -> Result<[Vec<Placed>; LEVELS], Error> {
        let mut placed: [Vec<Placed>; LEVELS] = Default::default();
        let metres_from_host = self.from_host * space.metres_per_unit;
        for (index, occluder) in occluders.list.iter().enumerate() {
            occluder.validate(index)?;
            let shape = occluder.mesh.shape();
            let axes_m = metres_from_host * Mat3::from_cols_array_2d(&occluder.world_from_mesh).as_dmat3();
            let origin_m = self.metres(space, occluder.position);
            let center_m = origin_m + axes_m * shape.center.as_dvec3();
            let half_size_m = axes_m.abs() * shape.half_size.as_dvec3();
            let gap_m = ((center_m - self.focus_m).abs() - half_size_m).max_element();
            if gap_m > f64::from(occluders.reach()) || shape.triangles == 0 {
                continue;
            }
            for (level, list) in self.levels.iter().zip(&mut placed) {
                if level.meets(center_m, half_size_m) {
                    let origin = level.place(origin_m);
                    let row = |axis| (axes_m.row(axis) / level.voxel_m).extend(origin[axis]).as_vec4().into();
                    list.push(Placed { mesh: occluder.mesh.clone(), rows: [0, 1, 2].map(row) });
                }
            }
        }
        Ok(placed)
    }
}
