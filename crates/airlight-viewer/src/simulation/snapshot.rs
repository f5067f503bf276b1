//! What the simulation hands to the renderer, and the pictures between two ticks.

use super::TICK;
use airlight_io::Scene;
use airlight_stage::Scenery;
use std::{sync::Arc, time::Instant};

/// A camera that turns further than this in one tick has cut to another shot.
const CUT_DEG: f64 = 20.0;

/// All that is drawn at one time.
#[derive(Clone)]
pub struct Moment {
    /// A new allocation whenever it or the scenery has changed.
    pub scene: Arc<Scene>,
    pub scenery: Scenery,
    pub time_s: f64,
    /// Counts the jumps after which earlier frames say nothing about this one.
    pub cuts: u64,
}

/// It holds the last two ticks, so the renderer may miss any number of snapshots.
#[derive(Clone)]
pub struct Snapshot {
    pub from: Moment,
    pub to: Moment,
    pub ticked_at: Instant,
    /// The scene without its `[blend]` or a fade: what its own keys come to.
    pub own: Arc<Scene>,
    pub orders_done: u64,
    /// Why the picture is not of the newest text.
    pub problem: Option<Arc<str>>,
    pub is_playing: bool,
    pub is_fading: bool,
    /// Whether new scenery is on its way.
    pub is_building: bool,
}

impl Snapshot {
    /// What to draw at `now`, which is one tick behind the simulation.
    pub fn at(&self, now: Instant) -> Moment {
        let share = now.saturating_duration_since(self.ticked_at).div_duration_f64(TICK);
        let (from, mut moment) = (&self.from, self.to.clone());
        if share >= 1.0 {
            return moment;
        }
        moment.time_s = lerp(from.time_s, moment.time_s, share);
        if !Arc::ptr_eq(&from.scene, &moment.scene) {
            let scene = between(&from.scene, &moment.scene, share);
            if !moment.scenery.is_slow_to_update(&scene) {
                let moved = moment.scenery.updated(&scene, |_| Err(airlight_stage::Error::MissingSpacing));
                moment.scenery = moved.unwrap_or(moment.scenery);
            }
            moment.scene = Arc::new(scene);
        }
        moment
    }
}

fn between(from: &Scene, to: &Scene, share: f64) -> Scene {
    let mix = |from: f64, to: f64| lerp(from, to, share);
    let mix_point = |from: [f64; 3], to: [f64; 3]| [0, 1, 2].map(|axis| mix(from[axis], to[axis]));
    let mut scene = to.clone();
    scene.environment = from.environment.blend(&to.environment, share as f32);

    let (was, camera) = (&from.camera, &mut scene.camera);
    if (was.azimuth - camera.azimuth).abs().max((was.roll - camera.roll).abs()) < CUT_DEG {
        camera.position = was.position.zip(camera.position).map(|(from, to)| mix_point(from, to)).or(camera.position);
        camera.fov = was.fov.zip(camera.fov).map(|(from, to)| mix(from, to)).or(camera.fov);
        camera.azimuth = mix(was.azimuth, camera.azimuth);
        camera.pitch = mix(was.pitch, camera.pitch);
        camera.roll = mix(was.roll, camera.roll);
    }
    for (was, model) in from.models.iter().zip(&mut scene.models).filter(|(was, model)| was.model == model.model) {
        model.position = mix_point(was.position, model.position);
        [model.yaw, model.pitch, model.roll] =
            mix_point([was.yaw, was.pitch, was.roll], [model.yaw, model.pitch, model.roll]);
    }
    scene
}

fn lerp(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}
