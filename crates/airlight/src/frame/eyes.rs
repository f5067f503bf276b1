//! What two eyes have in common.

use super::ViewState;
use crate::gpu::Recording;
use crate::light::shadow::{Cascades, FIELD};
use crate::light::{cache, layer_cache, probe::PROBE};
use crate::stereo::reproject::ReprojectJob;
use crate::transport::detail::Change;
use crate::transport::eye::{Eye, ORTHOGRAPHIC};
use crate::transport::grid::GRID;
use crate::{Camera, Error};
use glam::DVec3;

/// Those that the first eye fills for both.
pub const SHARED_TEXTURES: [&str; 5] = [GRID.id, PROBE.id, FIELD.id, cache::ID, layer_cache::ID];
/// Further apart, the eyes would want different light in the air.
const FARTHEST_M: f64 = 10.0;

/// What a second eye must know to read the first's light.
#[derive(Debug, Clone)]
pub struct FirstEye {
    pub(super) position: [f64; 3],
    pub(super) cascades: Cascades,
    pub(super) relit: Change,
    pub(super) is_settled: bool,
    eye: Eye,
}

impl FirstEye {
    /// Refuses a second eye that the light would not suit.
    pub(super) fn check(&self, camera: &Camera, eye: &Eye) -> Result<(), Error> {
        let apart_m = DVec3::from(camera.position).distance(self.position.into()) * f64::from(eye.metres_per_unit);
        if apart_m > FARTHEST_M {
            let expected = format!("within {FARTHEST_M} m of it; give it a view of its own with View::new");
            return Err(Error::invalid("camera.position", format!("{apart_m:.1} m from the first eye"), expected));
        }
        if camera.pre_exposure != self.eye.pre_exposure {
            let expected = format!("the first eye's, {}", self.eye.pre_exposure);
            return Err(Error::invalid("camera.pre_exposure", camera.pre_exposure, expected));
        }
        if [eye.projection, self.eye.projection].contains(&ORTHOGRAPHIC) {
            return Err(Error::invalid("camera.projection", "orthographic", "perspective or a panorama for two eyes"));
        }
        Ok(())
    }
}

impl ViewState {
    pub fn as_first_eye(&self) -> Option<FirstEye> {
        self.current.as_ref().map(|current| FirstEye {
            position: current.position,
            cascades: current.bearings.cascades,
            relit: current.relit,
            is_settled: self.lighting.is_settled(),
            eye: current.frame.eye,
        })
    }

    pub fn reproject(&mut self, job: &ReprojectJob) -> Result<[Recording; 2], Error> {
        let current = self.current.as_ref().ok_or(Error::OutOfOrder { call: "reproject", first: "prepare" })?;
        job.record(&current.frame.eye, -current.offset_m(job.camera).as_vec3(), &mut self.composite)
    }
}
