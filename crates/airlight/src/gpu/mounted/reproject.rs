//! The frame call that moves a picture to one eye, and its arguments.

use super::{Image, Renderer, View, wgpu};
use crate::gpu::Role;
use crate::stereo::reproject::ReprojectJob;
use crate::{Camera, Depth, Error};

/// Arguments of [`Renderer::reproject`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Reproject<'a> {
    /// The camera that the picture was drawn from: the one between the eyes, or the other eye's.
    pub camera: &'a Camera,
    /// The opaque picture, with no atmosphere and no transparents. Needs `TEXTURE_BINDING`. Its samples are resolved.
    pub color: Image<'a>,
    /// Its depth. Needs `TEXTURE_BINDING`.
    pub depth: Image<'a>,
    /// What the depth values mean.
    pub depth_kind: Depth,
    /// Gets the eye's picture.
    pub color_target: Image<'a>,
    /// Gets the eye's [`Depth::Linear`]. Needs a float format, such as `R32Float`, with `RENDER_ATTACHMENT`. Both targets
    /// are written fastest with `STORAGE_BINDING`.
    pub depth_target: Image<'a>,
}

impl<'a> Reproject<'a> {
    /// From the colour and depth that `camera` saw, to the eye's colour and depth.
    pub fn new<I: Into<Image<'a>>>(camera: &'a Camera, from: [I; 2], depth_kind: Depth, to: [I; 2]) -> Self {
        let ([color, depth], [color_target, depth_target]) = (from.map(Into::into), to.map(Into::into));
        Self { camera, color, depth, depth_kind, color_target, depth_target }
    }
}

impl Renderer {
    /// Moves an opaque picture to the eye that `view` was prepared for, in place of drawing it again. What the picture
    /// does not show is filled from its farther side. Go on with `composite` on the two targets.
    pub fn reproject(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        view: &mut View,
        reproject: &Reproject,
    ) -> Result<(), Error> {
        let Reproject { camera, color, depth, depth_kind, color_target, depth_target } = reproject;
        depth.check_holds(*depth_kind)?;
        if depth_target.texture == color.texture {
            return Err(Error::texture("depth_target", "is also an input", "give another texture"));
        }
        let recordings = view.state.reproject(&ReprojectJob {
            camera,
            color: color.check_readable("color")?,
            depth: depth.check_readable("depth")?,
            depth_kind: *depth_kind,
            color_target: color_target.check_writable("color_target", &[color, depth])?,
            depth_target: depth_target.check_guide("depth_target", depth)?,
        })?;
        for (recording, target) in recordings.iter().zip([color_target, depth_target]) {
            let images = [(Role::Color, color), (Role::Depth, depth), (Role::Target, target)];
            self.run("reproject", encoder, recording, None, view, &images)?;
        }
        Ok(())
    }
}
