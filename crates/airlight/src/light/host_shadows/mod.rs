//! The host's shadow maps of the sun or moon.

use crate::environment::range::{COORDINATE, all_within, at_most, within};
use crate::gpu::{Array, Buffer, Owner, Source, source, uniform};
use crate::{Depth, Error, Space};
use bytemuck::Zeroable;
use glam::{DMat4, DVec3, Mat4, UVec2, Vec2};

pub static MAP: Source = Source { text: "", imports: &[], generated: &[MapUniform::wgsl] };
source!(LOOKUP = "lookup.wgsl", [MAP, crate::transport::BUNDLE], [MapsUniform::wgsl]);

pub const UNIFORM: Buffer = Buffer::of::<MapsUniform>("maps", Owner::View);

/// One shadow map or cascade: where it is in the host's texture, and how it was drawn.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ShadowMap {
    /// The column-major matrix that the map was drawn with, with depth from 0 to 1. It takes positions less `origin`.
    pub clip_from_world: [[f32; 4]; 4],
    /// [`Depth::Standard`] if depth grows away from the light, and [`Depth::Reversed`] if it falls.
    pub depth_kind: Depth,
    /// What the host subtracts from positions before the matrix: the camera's position, if it draws relative to that.
    pub origin: [f64; 3],
    /// The array layer.
    pub layer: u32,
    /// The top left corner and the size of its rectangle of an atlas, in texels. Without one it fills its layer.
    pub viewport: Option<[[u32; 2]; 2]>,
    /// How far points are moved toward the light before they are compared, in the map's depth values, -1 to 1.
    /// Air does not shadow itself, so 0 is usually right.
    pub bias: f32,
}

impl ShadowMap {
    /// The most maps of one view.
    pub const MAX: usize = 8;

    /// A map that fills the first layer.
    pub fn new(clip_from_world: [[f32; 4]; 4], depth_kind: Depth) -> Self {
        Self { clip_from_world, depth_kind, origin: [0.0; 3], layer: 0, viewport: None, bias: 0.0 }
    }

    /// Sets [`ShadowMap::origin`].
    #[must_use]
    pub fn with_origin(self, origin: [f64; 3]) -> Self {
        Self { origin, ..self }
    }

    /// Sets [`ShadowMap::layer`].
    #[must_use]
    pub fn with_layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// Sets [`ShadowMap::viewport`].
    #[must_use]
    pub fn with_viewport(self, origin: [u32; 2], size: [u32; 2]) -> Self {
        Self { viewport: Some([origin, size]), ..self }
    }

    /// Sets [`ShadowMap::bias`].
    #[must_use]
    pub fn with_bias(self, bias: f32) -> Self {
        Self { bias, ..self }
    }

    pub(crate) fn uniform(
        &self,
        (list, index): (&str, usize),
        texels: [u32; 2],
        space: &Space,
        eye: [f64; 3],
    ) -> Result<MapUniform, Error> {
        let key = |field| format!("{list}[{index}].{field}");
        all_within(key("origin"), &self.origin, COORDINATE)?;
        within(key("bias"), self.bias, -1.0..=1.0)?;
        let away = match self.depth_kind {
            Depth::Standard => 1.0,
            Depth::Reversed => -1.0,
            other => return Err(Error::invalid(key("depth_kind"), format!("{other:?}"), "Standard or Reversed")),
        };
        let clip_from_world = Mat4::from_cols_array_2d(&self.clip_from_world).as_dmat4();
        if !clip_from_world.determinant().is_normal() {
            let value = format!("{:?}", self.clip_from_world);
            return Err(Error::invalid(key("clip_from_world"), value, "a finite matrix that can be inverted"));
        }
        let world_from_offset = DMat4::from_translation(DVec3::from(eye) - DVec3::from(self.origin))
            * DMat4::from_scale(DVec3::splat(space.metres_per_unit.recip()));
        let [corner, size] = self.viewport.unwrap_or([[0; 2], texels]).map(|pair| UVec2::from(pair).as_vec2());
        Ok(MapUniform {
            rows: Array((clip_from_world * world_from_offset).as_mat4().transpose().to_cols_array_2d()),
            corner,
            size,
            layer: self.layer,
            away,
            bias: self.bias,
            unused: 0.0,
        })
    }
}

uniform! {
    MapUniform {
        /// Of the matrix from an offset in metres to clip space.
        rows: Array<[f32; 4], 4>,
        /// In texels.
        corner: Vec2,
        size: Vec2,
        layer: u32,
        /// 1 if depth grows away from the light, or -1.
        away: f32,
        bias: f32,
        unused: f32,
    }
}

uniform! {
    MapsUniform {
        list: Array<MapUniform, { ShadowMap::MAX }>,
        count: u32,
        distance_m: f32,
        unused: Vec2,
    }
}

/// What planning needs to know of a host's shadow maps.
#[derive(Debug, Clone, Copy)]
pub struct HostShadows<'a> {
    pub maps: &'a [ShadowMap],
    /// In the host's units.
    pub distance: f32,
    /// The texture's width and height.
    pub texels: [u32; 2],
}

impl HostShadows<'_> {
    pub fn uniform(&self, space: &Space, eye: [f64; 3]) -> Result<MapsUniform, Error> {
        at_most("shadow_maps", self.maps.len(), ShadowMap::MAX)?;
        within("shadow_maps.distance", self.distance, 1e-6..=1e12)?;
        let distance_m = (f64::from(self.distance) * space.metres_per_unit).clamp(1e-3, 1e9) as f32;
        let mut uniform = MapsUniform { count: self.maps.len() as u32, distance_m, ..Zeroable::zeroed() };
        for (index, (slot, map)) in uniform.list.0.iter_mut().zip(self.maps).enumerate() {
            *slot = map.uniform(("shadow_maps", index), self.texels, space, eye)?;
        }
        Ok(uniform)
    }
}
