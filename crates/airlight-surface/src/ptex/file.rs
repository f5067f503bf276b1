//! Reads Ptex files.

use super::Polygons;
use super::header::{self, broken};
use crate::{Error, Map};
use glam::Vec4;
use half::f16;
use ptex::{DataType, MeshType, PtexReader};
use std::io::Cursor;

const MAX_TEXELS: usize = 1 << 27;
/// Over all channels.
const MAX_VALUES: usize = 4 * MAX_TEXELS;
const MAX_SIDE_LOG2: i8 = 14;

/// What a Ptex file holds.
#[derive(Debug, Clone)]
pub struct FaceTextures {
    pub(super) faces: Vec<Face>,
    pub(super) are_triangles: bool,
    mean: Vec<f64>,
    has_alpha: bool,
    polygons: Option<Polygons>,
}

#[derive(Debug, Clone)]
pub(super) struct Face {
    /// Red, green, blue and alpha. A face of one colour has one texel.
    pub texels: Map<Vec4>,
    /// Across each edge.
    pub neighbours: [Option<usize>; 4],
    pub stated_size: [usize; 2],
}

impl FaceTextures {
    /// Reads up to 2²⁰ faces, 2²⁷ texels and 2²⁹ values in all channels. One channel is grey, and the first three of
    /// more are red, green and blue.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        header::check(bytes)?;
        let damaged = |error| broken(format!("is it damaged or cut short? ({error})"));
        let mut reader = PtexReader::new(Cursor::new(bytes)).map_err(damaged)?;
        if reader.has_edits() {
            return Err(broken("it has edits that were never applied; save it again, without incremental edits"));
        }
        let (infos, are_triangles) = (reader.face_infos().to_vec(), reader.mesh_type() == MeshType::Triangle);
        let is_sound = |info: &ptex::FaceInfo| {
            [info.res.ulog2, info.res.vlog2].iter().all(|side| (0..=MAX_SIDE_LOG2).contains(side))
                && (!are_triangles || info.res.ulog2 == info.res.vlog2)
                && info.adjfaces.iter().all(|&face| face < infos.len() as i32)
        };
        if !infos.iter().all(is_sound) {
            return Err(broken("its faces are damaged, or their size is past the limit of 16384 a side"));
        }
        let (channels, kind) = (reader.num_channels(), reader.data_type());
        let stored: u64 = infos.iter().filter(|info| !info.is_constant()).map(|info| info.res.size() as u64).sum();
        if stored > MAX_TEXELS.min(MAX_VALUES / channels) as u64 {
            return Err(broken(format!(
                "its size is past the limit of {MAX_TEXELS} texels, or of {MAX_VALUES} values in all channels"
            )));
        }

        let alpha = usize::try_from(reader.alpha_channel()).ok().filter(|&alpha| alpha < channels && channels > 1);
        let colors: Vec<usize> = (0..channels).filter(|&channel| Some(channel) != alpha).collect();
        let picks = if let [red, green, blue, ..] = colors[..] { [red, green, blue] } else { [colors[0]; 3] };
        let (mut faces, mut sums) = (Vec::new(), vec![0.0; channels]);
        for (index, info) in infos.iter().enumerate() {
            let stated_size = [info.res.u(), info.res.v()];
            let (size, data) = match info.is_constant() {
                true => ([1, 1], reader.constant_data(index).map_err(damaged)?.to_vec()),
                false => (stated_size, reader.get_data(index).map_err(damaged)?),
            };
            let values: Vec<f32> = data.chunks_exact(kind.size()).map(|bytes| decode(kind, bytes)).collect();
            let weight = (info.res.size() / (size[0] * size[1])) as f64;
            values
                .iter()
                .zip((0..channels).cycle())
                .for_each(|(&value, channel)| sums[channel] += weight * f64::from(value));
            let texel = |own: &[f32]| {
                glam::Vec3::from(picks.map(|channel| own[channel])).extend(alpha.map_or(1.0, |alpha| own[alpha]))
            };
            let texels = Map::new(size, values.chunks_exact(channels).map(texel).collect())?;
            faces.push(Face { texels, neighbours: info.adjfaces.map(|face| face.try_into().ok()), stated_size });
        }
        if !sums.iter().all(|sum| sum.is_finite()) {
            return Err(broken("it holds NaN or infinity"));
        }
        let polygons = embedded_polygons(reader.metadata().map_err(damaged)?).transpose()?;
        let mut textures = Self { faces, are_triangles, mean: sums, has_alpha: alpha.is_some(), polygons };
        let count = textures.texel_count() as f64;
        textures.mean.iter_mut().for_each(|sum| *sum /= count);
        Ok(textures)
    }

    /// A polygon that is not a quad has a face for each corner, unless the file is one of triangles.
    pub fn face_count(&self) -> usize {
        self.faces.len()
    }

    /// Of all faces at their full size.
    pub fn texel_count(&self) -> usize {
        self.faces.iter().map(|face| face.stated_size[0] * face.stated_size[1]).sum()
    }

    /// Of each of the file's channels, over all texels.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// Whether one of the channels is alpha.
    pub fn has_alpha(&self) -> bool {
        self.has_alpha
    }

    /// The mesh, if the file holds it.
    pub fn polygons(&self) -> Option<&Polygons> {
        self.polygons.as_ref()
    }
}

fn decode(kind: DataType, bytes: &[u8]) -> f32 {
    match (kind, bytes) {
        (DataType::Half, &[low, high]) => f16::from_le_bytes([low, high]).into(),
        (_, &[low, high]) => f32::from(u16::from_le_bytes([low, high])) / 65535.0,
        (_, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]),
        _ => f32::from(bytes[0]) / 255.0,
    }
}

fn embedded_polygons(metadata: &ptex::MetaData) -> Option<Result<Polygons, Error>> {
    let numbers = |key| Some(metadata.get_i32(key)?.into_iter().map(i32::cast_unsigned).collect::<Vec<_>>());
    let (counts, indices) = (numbers("PtexFaceVertCounts")?, numbers("PtexFaceVertIndices")?);
    Some(Polygons::new(metadata.get_f32("PtexVertPositions")?.as_chunks().0, &counts, &indices))
}
