//! The frame call that draws particles, and its arguments.

use super::{Composite, Image, Renderer, View, World, wgpu};
use crate::gpu::Role;
use crate::particles::ParticlesJob;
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
}

impl<'a> Particles<'a> {
    /// Blends particles into the picture in `color`.
    pub fn new(color: impl Into<Image<'a>>, depth: impl Into<Image<'a>>, depth_kind: Depth) -> Self {
        let (color, depth) = (color.into(), depth.into());
        Self { color, depth, depth_kind, coverage: false, output: Output::default() }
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

    fn job(&self, features: wgpu::Features) -> Result<ParticlesJob, Error> {
        let Self { depth_kind, coverage, output, .. } = *self;
        let color = self.color.check_writable("color", &[&self.depth])?;
        let blendable = self.color.check_blendable(&self.depth, features).is_ok();
        if !blendable {
            self.color.check_readable("color")?;
            if color.samples > 1 {
                let problem = "has several samples, and cannot be blended into";
                return Err(Error::texture("color", problem, "use Rgba16Float, or resolve it first"));
            }
        }
        self.depth.check_holds(depth_kind)?;
        let depth = self.depth.check_readable("depth")?;
        Ok(ParticlesJob { color, blendable, depth, depth_kind, coverage, output })
    }
}

impl Renderer {
    /// Draws smoke, mist, rain, snow, spray and lightning over the picture. Call it after `composite`. It records nothing if
    /// the environment has none of them. The shadow maps given to `prepare` shadow them.
    pub fn particles(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
        view: &mut View,
        particles: &Particles,
    ) -> Result<(), Error> {
        let Particles { color, depth, .. } = particles;
        let recording = view.state.particles(&world.state, &particles.job(self.device.features())?)?;
        if !recording.commands.is_empty() {
            let images = [(Role::Color, color), (Role::Depth, depth), (Role::Target, color)];
            self.run("particles", encoder, &recording, Some(world), view, &images)?;
        }
        Ok(())
    }
}
