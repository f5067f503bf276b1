//! Decides which boxes cannot show: those outside the view, beyond the fog, or behind what earlier frames drew.
//!
//! A box is its least and its greatest corner in terrain space. Every test errs toward drawing it.

mod coverage;
mod fog;
mod pyramid;
mod readback;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use airlight_io::Culling;
use glam::{Vec3, Vec4, Vec4Swizzles};

pub(crate) use self::tree::BoxTree;
use self::{coverage::Reprojection, fog::FogReach, readback::Readback};
use crate::gpu::Recorder;
use crate::viewpoint::Viewpoint;
use crate::{Frame, Output};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Visible,
    Outside,
    Fogged,
    Occluded,
}

/// How many boxes got each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub visible: u32,
    pub outside: u32,
    pub fogged: u32,
    pub occluded: u32,
}

impl Tally {
    pub fn add(&mut self, verdict: Verdict, count: u32) {
        *match verdict {
            Verdict::Visible => &mut self.visible,
            Verdict::Outside => &mut self.outside,
            Verdict::Fogged => &mut self.fogged,
            Verdict::Occluded => &mut self.occluded,
        } += count;
    }
}

/// What one view remembers of earlier frames.
#[derive(Debug, Default)]
pub(crate) struct Culler {
    readback: Readback,
}

impl Culler {
    /// Starts a frame.
    pub fn sieve(&mut self, frame: &Frame, viewpoint: &Viewpoint, culling: Culling) -> Sieve {
        let coverage = self.readback.advance().filter(|_| culling.occlusion && is_perspective(viewpoint));
        // The other passes show what fog hides, and parallel rays do not start at the camera.
        let is_foggy = culling.fog && frame.output == Output::Color && !viewpoint.is_orthographic();
        Sieve {
            planes: (culling.frustum && !viewpoint.is_panorama()).then(|| viewpoint.faces[0].planes()),
            fog: is_foggy.then(|| FogReach::new(frame, viewpoint)).flatten(),
            occlusion: coverage.map(|coverage| Reprojection::new(Arc::clone(coverage), viewpoint)),
        }
    }

    /// Records the shrinking and the reading back of `depth`, which is linear, in the host's units, and 0 for the
    /// background. Nothing within the boxes of offsets in `moving` will hide anything.
    pub fn capture(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        viewpoint: &Viewpoint,
        depth: &wgpu::Texture,
        moving: &[[Vec3; 2]],
    ) {
        if is_perspective(viewpoint) {
            self.readback.capture(recorder, viewpoint, depth, frame.environment.space.metres_per_unit as f32, moving);
        }
    }

    /// For when what was drawn is no longer there. The camera may jump without this.
    pub fn forget(&mut self) {
        self.readback.forget();
    }
}

/// One frame's tests.
#[derive(Debug)]
pub(crate) struct Sieve {
    planes: Option<[Vec4; 5]>,
    fog: Option<FogReach>,
    occlusion: Option<Reprojection>,
}

impl Sieve {
    /// For a box of offsets from the camera.
    pub fn judge(&self, low: Vec3, high: Vec3) -> Verdict {
        let is_beyond = |plane: &Vec4| (plane.xyz() * low).max(plane.xyz() * high).element_sum() + plane.w < 0.0;
        if self.planes.as_ref().is_some_and(|planes| planes.iter().any(is_beyond)) {
            Verdict::Outside
        } else if self.fog.as_ref().is_some_and(|fog| fog.hides(low, high)) {
            Verdict::Fogged
        } else if self.occlusion.as_ref().is_some_and(|occlusion| occlusion.hides(low, high)) {
            Verdict::Occluded
        } else {
            Verdict::Visible
        }
    }
}

fn is_perspective(viewpoint: &Viewpoint) -> bool {
    !viewpoint.is_panorama() && !viewpoint.is_orthographic()
}
