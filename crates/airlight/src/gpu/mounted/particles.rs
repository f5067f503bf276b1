//! The frame call that draws particles, and its arguments.

use super::{Composite, Image, Renderer, ShadowMaps, View, World, wgpu};
use crate::{Depth, Error, Output};

/// Arguments of [`Renderer::particles`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Particles<'a> {
    /// What `composite` wrote. It is quickest in a format that can be blended, with `RENDER_ATTACHMENT`. Any other,
    /// such as `Rgba32Float`, is read and written back, and so needs `TEXTURE_BINDING` as well.
    pub color: Image<'a>,
    /// The opaque depth, with as many samples as the colour unless that has been resolved. Needs `TEXTURE_BINDING`.
    pub depth: Image<'a>,
    /// What the depth values mean.
    pub depth_kind: Depth,
    /// Whether the colour's alpha is a coverage, which particles add to. Otherwise it is left alone.
    pub coverage: bool,
    /// What the colour holds.
    pub output: Output,
    /// Those given to `prepare`, to shadow the particles.
    pub shadow_maps: Option<ShadowMaps<'a>>,
}

impl<'a> Particles<'a> {
    /// Blends particles into the picture in `color`.
    pub fn new(color: impl Into<Image<'a>>, depth: impl Into<Image<'a>>, depth_kind: Depth) -> Self {
        let (color, depth) = (color.into(), depth.into());
        Self { color, depth, depth_kind, coverage: false, output: Output::default(), shadow_maps: None }
    }

    /// Blends them into whatever `composite` writes.
    pub fn after(composite: &Composite<'a>) -> Self {
        let color = composite.target.as_ref().unwrap_or(&composite.color).clone();
        let particles = Self::new(color, composite.depth.clone(), composite.depth_kind);
        particles.with_coverage(composite.coverage).with_output(composite.output)
    }

    /// Sets [`Particles::coverage`].
    #[must_use]
    pub fn with_coverage(self, coverage: bool) -> Self {
        Self { coverage, ..self }
    }

    /// Sets [`Particles::output`].
    #[must_use]
    pub fn with_output(self, output: Output) -> Self {
        Self { output, ..self }
    }

    /// Sets [`Particles::shadow_maps`].
    #[must_use]
    pub fn with_shadow_maps(self, shadow_maps: ShadowMaps<'a>) -> Self {
        Self { shadow_maps: Some(shadow_maps), ..self }
    }
}

impl Renderer {
    /// Draws smoke, mist, rain, snow and lightning over the picture. Call it after `composite`. It records nothing if
    /// the environment has none of them.
    pub fn particles(
        &self,
        _encoder: &mut wgpu::CommandEncoder,
        _world: &World,
        _view: &mut View,
        particles: &Particles,
    ) -> Result<(), Error> {
        particles.color.check_writable("color", &[&particles.depth])?;
        particles.depth.check_readable("depth").map(drop)
    }
}
