//! For passes after the composite that need to know what a pixel shows.

use super::{DEPTH, INPUTS, detail, grid::GRID, with_water};
use crate::frame::{FrameUniform, VIEW_FRAME};
use crate::gpu::{Binding, HostImage, Pass, Role, Texture, source};
use crate::{light, local, media};

source!(SHOWING = "showing.wgsl", [DEPTH, detail::UPSAMPLE, media::local::volumes::VOLUMES, super::local::READ]);

#[derive(Debug)]
pub struct Showing<'a> {
    pub frame: &'a FrameUniform,
    pub clouds: Option<&'a detail::Plan>,
    pub depth: HostImage,
}

impl Showing<'_> {
    /// `pass` with all that `showing_at` reads.
    pub fn bound(&self, mut pass: Pass) -> Pass {
        let unused = |name| Texture { name, ..light::probe::PROBE };
        let clouds = self.clouds.map_or(["cloud_light", "cloud_depth"].map(unused), detail::Plan::result);
        pass.bindings.extend([VIEW_FRAME, INPUTS].map(Binding::Uniform));
        pass.bindings.extend([GRID, super::local::LOCAL_GRID, clouds[0], clouds[1]].map(Binding::Read));
        pass.bindings.extend([Binding::Sampler, Binding::ReadBuffer(local::LOCALS), self.depth.read_as(Role::Depth)]);
        with_water(pass.with("CLOUDY", self.clouds.is_some()), self.frame)
    }
}
