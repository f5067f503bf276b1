//! The host's textures, and the checks that turn a would-be validation failure into a typed error.

use super::wgpu::{self, TextureFormat as Format, TextureFormatFeatureFlags as Flags, TextureUsages as Usages};
use crate::gpu::{Encoding, HostImage};
use crate::{Depth, Error};

/// A rectangle of one layer of a host's 2D texture. `&Texture` converts to the whole of its first layer.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Image<'a> {
    /// Only its first mip level is used.
    pub texture: &'a wgpu::Texture,
    /// The array layer.
    pub layer: u32,
    /// The viewport's top left corner, in pixels.
    pub origin: [u32; 2],
    /// The viewport's width and height.
    pub size: [u32; 2],
}

impl<'a> From<&'a wgpu::Texture> for Image<'a> {
    fn from(texture: &'a wgpu::Texture) -> Self {
        Self::new(texture)
    }
}

impl<'a> Image<'a> {
    /// The whole of the first layer.
    pub fn new(texture: &'a wgpu::Texture) -> Self {
        Self { texture, layer: 0, origin: [0; 2], size: [texture.width(), texture.height()] }
    }

    /// Sets [`Image::layer`].
    #[must_use]
    pub fn with_layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// Sets [`Image::origin`] and [`Image::size`].
    #[must_use]
    pub fn with_viewport(self, origin: [u32; 2], size: [u32; 2]) -> Self {
        Self { origin, size, ..self }
    }

    pub(super) fn view(&self) -> wgpu::TextureView {
        self.view_as(wgpu::TextureViewDimension::D2, Some(1))
    }

    /// Of its layer and all later ones.
    pub(super) fn array_view(&self) -> wgpu::TextureView {
        self.view_as(wgpu::TextureViewDimension::D2Array, None)
    }

    fn view_as(&self, dimension: wgpu::TextureViewDimension, array_layer_count: Option<u32>) -> wgpu::TextureView {
        let depth = self.texture.format().has_depth_aspect();
        self.texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            aspect: if depth { wgpu::TextureAspect::DepthOnly } else { wgpu::TextureAspect::All },
            mip_level_count: Some(1),
            base_array_layer: self.layer,
            array_layer_count,
            ..Default::default()
        })
    }

    pub(super) fn check_readable(&self, role: &'static str) -> Result<HostImage, Error> {
        let image = self.describe(role)?;
        let format = self.texture.format();
        if !format.has_depth_aspect() && !self.holds_reals() {
            return Err(Error::texture(role, format!("is {format:?}"), "use a float, normalized or depth format"));
        }
        if !self.texture.usage().contains(Usages::TEXTURE_BINDING) {
            return Err(Error::texture(role, "cannot be read", "create it with TextureUsages::TEXTURE_BINDING"));
        }
        Ok(image)
    }

    pub(super) fn check_holds(&self, depth_kind: Depth) -> Result<(), Error> {
        let format = self.texture.format();
        if matches!(depth_kind, Depth::Packed { .. }) && !matches!(format, Format::Rgba8Unorm | Format::Bgra8Unorm) {
            return Err(Error::texture("depth", format!("is {format:?}"), "packed depth needs Rgba8Unorm"));
        }
        Ok(())
    }

    /// Checks that it can be written while `inputs` are read.
    pub(super) fn check_writable(&self, role: &'static str, inputs: &[&Self]) -> Result<HostImage, Error> {
        let image = self.describe(role)?;
        let format = self.texture.format();
        if !self.holds_reals() || format.components() < 3 {
            let remedy = "use a float or normalized format with red, green and blue, such as Rgba16Float";
            return Err(Error::texture(role, format!("is {format:?}"), remedy));
        }
        if image.storage.is_none() && !self.texture.usage().contains(Usages::RENDER_ATTACHMENT) {
            return Err(Error::texture(role, "cannot be written", "create it with TextureUsages::RENDER_ATTACHMENT"));
        }
        if inputs.iter().any(|input| input.texture == self.texture && input.layer == self.layer) {
            return Err(Error::texture(role, "is also an input", "give another texture or layer"));
        }
        Ok(image)
    }

    pub(super) fn check_blendable(&self, depth: &Self, features: wgpu::Features) -> Result<HostImage, Error> {
        let image = self.check_writable("color", &[depth])?;
        let format = self.texture.format();
        if !format.guaranteed_format_features(features).flags.contains(Flags::BLENDABLE) {
            let remedy = "give a second texture with Composite::with_target, or use Rgba16Float";
            return Err(Error::texture("color", format!("is {format:?}, which cannot be blended"), remedy));
        }
        if !self.texture.usage().contains(Usages::RENDER_ATTACHMENT) {
            let remedy = "create it with TextureUsages::RENDER_ATTACHMENT, or use Composite::with_target";
            return Err(Error::texture("color", "cannot be blended into", remedy));
        }
        Ok(image)
    }

    /// Checks that it can take motion vectors, a mask or depths.
    pub(super) fn check_guide(&self, role: &'static str, depth: &Self) -> Result<HostImage, Error> {
        let image = self.describe(role)?;
        let format = self.texture.format();
        let signed =
            matches!(format, Format::Rg16Float | Format::Rg32Float | Format::Rgba16Float | Format::Rgba32Float);
        let suits = match role {
            "motion" => signed,
            "water_depth" | "depth_target" => signed || matches!(format, Format::R16Float | Format::R32Float),
            _ => self.holds_reals(),
        };
        if !suits {
            return Err(Error::texture(
                role,
                format!("is {format:?}"),
                "use Rg16Float for motion, R8Unorm for a mask and R32Float for depth",
            ));
        }
        if !self.texture.usage().contains(Usages::RENDER_ATTACHMENT) || self.texture == depth.texture {
            return Err(Error::texture(
                role,
                "cannot be drawn into",
                "give a texture of its own with TextureUsages::RENDER_ATTACHMENT",
            ));
        }
        if image.size != depth.size {
            return Err(Error::texture(
                role,
                format!("has a viewport of {:?}", image.size),
                "give it the size of the depth",
            ));
        }
        Ok(image)
    }

    fn holds_reals(&self) -> bool {
        matches!(self.texture.format().sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. }))
    }

    fn describe(&self, role: &'static str) -> Result<HostImage, Error> {
        let texture = self.texture;
        if texture.dimension() != wgpu::TextureDimension::D2 {
            return Err(Error::texture(role, format!("is {:?}", texture.dimension()), "use a 2D texture"));
        }
        if self.layer >= texture.depth_or_array_layers() {
            return Err(Error::texture(role, format!("has no layer {}", self.layer), "name a layer that it has"));
        }
        let extent = [texture.width(), texture.height()];
        if (0..2).any(|axis| self.size[axis] == 0 || self.origin[axis].saturating_add(self.size[axis]) > extent[axis]) {
            let problem = format!("is {extent:?} pixels, with a viewport of {:?} at {:?}", self.size, self.origin);
            return Err(Error::texture(role, problem, "give a viewport that is inside it and not empty"));
        }
        let storage = match texture.format() {
            _ if !texture.usage().contains(Usages::STORAGE_BINDING) => None,
            Format::Rgba16Float => Some("rgba16float"),
            Format::Rgba32Float => Some("rgba32float"),
            Format::Rgba8Unorm => Some("rgba8unorm"),
            Format::R32Float => Some("r32float"),
            _ => None,
        };
        let encoding = match texture.format() {
            Format::Rgba32Float => Encoding::Float { largest: 1e38 },
            Format::Rgba16Float => Encoding::Float { largest: 65504.0 },
            Format::Rg11b10Ufloat => Encoding::Float { largest: 64512.0 },
            Format::Rgb10a2Unorm => Encoding::Normalized { steps: 1023.0, srgb: false },
            Format::Rgba16Unorm => Encoding::Normalized { steps: 65535.0, srgb: false },
            format => Encoding::Normalized { steps: 255.0, srgb: format != format.remove_srgb_suffix() },
        };
        Ok(HostImage { origin: self.origin, size: self.size, samples: texture.sample_count(), storage, encoding })
    }
}
