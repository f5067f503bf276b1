//! What `post` is told of a frame.

use super::{Prepared, ViewState};
use crate::environment::range::within;
use crate::gpu::Recording;
use crate::post::blur::Movement;
use crate::post::{PostJob, Seen};
use crate::transport::CompositeJob;
use crate::transport::detail::lens::Lens;
use crate::transport::showing::Showing;
use crate::{Camera, Error};
use glam::DVec3;

impl Prepared {
    /// Of another camera from this frame's.
    pub(super) fn offset_m(&self, camera: &Camera) -> DVec3 {
        (DVec3::from(camera.position) - DVec3::from(self.position)) * f64::from(self.frame.eye.metres_per_unit)
    }

    fn movement(&self, previous: Option<&(Camera, f64)>) -> Result<Movement, Error> {
        let (eye, shadows) = (&self.frame.eye, &self.frame.shadows);
        let mut lens = self.frame.lens;
        if let Some((camera, seconds_ago)) = previous {
            camera.validate()?;
            within("previous seconds", *seconds_ago, -1e6..=1e6)?;
            let before = eye.looking(camera)?;
            let (_, pose) = Lens::new(&before, self.offset_m(camera), -self.wind * *seconds_ago, None);
            // Another kind of projection is a cut.
            (lens, _) =
                Lens::new(eye, DVec3::ZERO, DVec3::ZERO, (before.projection == eye.projection).then_some(&pose));
        }
        Ok(Movement { lens, clouds_m: (shadows.base_m - eye.height_m).max(eye.height_m - shadows.top_m) })
    }
}

impl ViewState {
    pub fn post(&mut self, job: &PostJob, previous: Option<&(Camera, f64)>) -> Result<Recording, Error> {
        let current = self.current.as_ref().ok_or(Error::OutOfOrder { call: "post", first: "prepare" })?;
        job.validate()?;
        let (movement, mut recording) =
            (current.movement(previous)?, Recording { usual: current.usual, ..Recording::default() });
        if let Some((depth, kind)) = job.depth {
            let reader = CompositeJob::reading(depth, depth, kind, depth);
            reader.validate(&current.frame.eye)?;
            reader.upload_depth(&mut recording, &mut self.composite)?;
        }
        // Without a composite there are no clouds and no water in the picture.
        let mut frame = current.frame;
        frame.waters.count *= u32::from(current.is_composited);
        let clouds = current.plan.as_ref().filter(|_| current.is_composited);
        let seen = Seen {
            time_s: current.time_s,
            nits_per_value: current.lux_per_unit / frame.eye.pre_exposure,
            meters: self.first_eye.is_none(),
            movement,
            showing: job.depth.map(|(depth, _)| Showing { frame: &frame, clouds, depth }),
        };
        job.record(&mut recording, &mut self.exposure, &seen);
        Ok(recording)
    }
}
