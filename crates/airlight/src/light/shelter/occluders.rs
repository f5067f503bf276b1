//! The geometry that hosts hand over.

use crate::Error;
use crate::environment::range::{COORDINATE, all_within, at_most, within};
use glam::{BVec3, Vec3};
use std::fmt;
use std::sync::{Arc, LazyLock};

/// A shared handle to triangles that block light from either side. Cloning it is cheap, and two are equal only if one
/// is a clone of the other, so keep it from frame to frame: a new one is uploaded again.
#[derive(Clone)]
pub struct OccluderMesh(Arc<Shape>);

pub(super) struct Shape {
    /// Three indices for each triangle, and then three coordinates for each vertex.
    pub words: Vec<u32>,
    pub triangles: u32,
    /// Of its bounds.
    pub center: Vec3,
    pub half_size: Vec3,
}

impl OccluderMesh {
    /// The most vertices and triangles, added up, of all the meshes that are in reach at once: 128 MiB on the GPU.
    pub const MAX_ELEMENTS: usize = (1 << 25) / 3;

    /// Each three `indices` make a triangle, of any winding.
    pub fn new(positions: &[[f32; 3]], indices: &[u32]) -> Result<Self, Error> {
        at_most("occluder vertices and triangles", positions.len() + indices.len() / 3, Self::MAX_ELEMENTS)?;
        if !indices.len().is_multiple_of(3) {
            return Err(Error::invalid("occluder index count", indices.len(), "a multiple of 3"));
        }
        if let Some(at) = indices.iter().position(|index| *index as usize >= positions.len()) {
            let expected = format!("below the number of positions, {}", positions.len());
            return Err(Error::invalid(format!("occluder indices[{at}]"), indices[at], expected));
        }
        let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for (at, position) in positions.iter().enumerate() {
            all_within(format_args!("occluder positions[{at}]"), position, -1e12..=1e12)?;
            (low, high) = (low.min(Vec3::from(*position)), high.max(Vec3::from(*position)));
        }
        let [low, high] = if positions.is_empty() { [Vec3::ZERO; 2] } else { [low, high] };
        Ok(Self(Arc::new(Shape {
            words: [indices, bytemuck::cast_slice(positions)].concat(),
            triangles: (indices.len() / 3) as u32,
            center: low.midpoint(high),
            half_size: 0.5 * (high - low),
        })))
    }

    pub(super) fn shape(&self) -> &Shape {
        &self.0
    }

    /// Its own for as long as any clone lives.
    pub(super) fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl PartialEq for OccluderMesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for OccluderMesh {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "OccluderMesh({} triangles)", self.0.triangles)
    }
}

/// A mesh or a box, placed in the host's axes and units.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Occluder {
    /// Its triangles.
    pub mesh: OccluderMesh,
    /// Where the mesh's origin is.
    pub position: [f64; 3],
    /// Column-major: the mesh's X, Y and Z axes in the world, with any scale, shear or mirroring.
    pub world_from_mesh: [[f32; 3]; 3],
}

impl Occluder {
    /// The most occluders of one view.
    pub const MAX: usize = 1 << 19;

    /// An instance of `mesh`.
    pub fn mesh(mesh: &OccluderMesh, position: [f64; 3], world_from_mesh: [[f32; 3]; 3]) -> Self {
        Self { mesh: mesh.clone(), position, world_from_mesh }
    }

    /// A box. `half_axes` lead from its centre to the middles of three faces.
    pub fn cuboid(center: [f64; 3], half_axes: [[f32; 3]; 3]) -> Self {
        static CUBE: LazyLock<OccluderMesh> = LazyLock::new(|| {
            let side = |corner: u32| BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
            let corners: [[f32; 3]; 8] =
                std::array::from_fn(|corner| Vec3::select(side(corner as u32), Vec3::ONE, Vec3::NEG_ONE).into());
            let faces = [[1, 2, 4], [2, 4, 1], [4, 1, 2]]
                .map(|[axis, u, v]| [0, axis].map(|base| [0, u, u + v, 0, u + v, v].map(|step| base + step)));
            OccluderMesh::new(&corners, faces.as_flattened().as_flattened()).expect("a cube is a valid mesh")
        });
        Self::mesh(&CUBE, center, half_axes)
    }

    pub(super) fn validate(&self, index: usize) -> Result<(), Error> {
        all_within(format_args!("occluders[{index}].position"), &self.position, COORDINATE)?;
        let axes = self.world_from_mesh.as_flattened();
        all_within(format_args!("occluders[{index}].world_from_mesh"), axes, -1e12..=1e12)
    }
}

/// What keeps the sky from surfaces and fog near the camera.
///
/// The library turns it into four nested volumes, each with voxels three times as wide as the last. Together they
/// reach [`Occluders::reach`] metres. Walls may be thinner than a voxel.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Occluders<'a> {
    /// At most [`Occluder::MAX`]. Those out of reach cost little. While those in reach stay the same, and in the same
    /// order, the volumes are kept.
    pub list: &'a [Occluder],
    /// The width of the finest voxels in metres, 0.001 to 1000.
    pub voxel_size: f32,
    /// The middle of the volumes, in the host's units. Without one it is the camera.
    pub focus: Option<[f64; 3]>,
}

impl<'a> Occluders<'a> {
    /// With voxels from 0.25 m, about the camera.
    pub fn new(list: &'a [Occluder]) -> Self {
        Self { list, voxel_size: 0.25, focus: None }
    }

    /// Sets [`Occluders::voxel_size`].
    #[must_use]
    pub fn with_voxel_size(self, voxel_size: f32) -> Self {
        Self { voxel_size, ..self }
    }

    /// Sets [`Occluders::focus`].
    #[must_use]
    pub fn with_focus(self, focus: [f64; 3]) -> Self {
        Self { focus: Some(focus), ..self }
    }

    /// The distance from the focus in metres, along any one axis, beyond which an occluder has no effect.
    pub fn reach(&self) -> f32 {
        self.voxel_size * super::lattice::FARTHEST_VOXELS
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        at_most("occluders", self.list.len(), Occluder::MAX)?;
        within("occluders.voxel_size", self.voxel_size, 1e-3..=1e3)?;
        all_within("occluders.focus", &self.focus.unwrap_or_default(), COORDINATE)
    }
}
