//! KHR_draco_mesh_compression.

use super::{
    accessor::Accessor,
    data::Data,
    error::{Result, broken},
    json::{self, Whole},
};
use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

/// About what the decoder holds for each triangle.
const BYTES_PER_FACE: u64 = 64;

pub(super) struct Draco<'a> {
    mesh: Mesh,
    attributes: &'a json::Attributes,
}

impl<'a> Draco<'a> {
    pub fn decode(data: &Data, json: &'a json::Draco, part: &str) -> Result<Self> {
        let left = data.geometry.left();
        let limits = DecodeLimits::default().with_max_faces(left / BYTES_PER_FACE).with_max_decoded_bytes(left);
        let mut buffer = DecoderBuffer::new(data.view(json.buffer_view, part)?).with_limits(limits);
        let mut mesh = Mesh::new();
        MeshDecoder::new()
            .decode(&mut buffer, &mut mesh)
            .map_err(|error| broken(part, format!("its Draco data cannot be decoded: {error}")))?;
        data.geometry.spend(mesh.num_faces().max(mesh.num_points()), 12, part)?;
        Ok(Self { mesh, attributes: &json.attributes })
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// `None` for an attribute that is stored plainly.
    pub fn accessor<'d>(
        &self,
        data: &'d Data,
        name: &str,
        index: Whole,
        widths: &[usize],
        user: &str,
    ) -> Option<Result<Accessor<'d>>> {
        let id = self.attributes.get(name)?.0 as u32;
        let count = self.mesh.num_points();
        Some(match self.mesh.attribute_by_unique_id(id) {
            Some(values) => data.decoded_accessor(index, widths, user, count, |width| values.read_f32s(count, width)),
            None => Err(broken(user, format!("the Draco data has no attribute {id}"))),
        })
    }
}
