//! The particles of emitters. Each is a spheroid, drawn where a sight passes nearest its centre, so it looks the same
//! however the camera turns, and a sheet of mist is low from the side and round from above.

mod course;

use super::scene::{Scene, Spheroid, local_axes};
use crate::gpu::{source, uniform};
use crate::media::rgb;
use crate::{Emitter, EmitterKind};
use course::Life;
use glam::Vec3;

source!(SHAPE = "shape.wgsl", [super::QUAD]);
source!(PLACE = "place.wgsl", [SHAPE, super::LIGHT], [Puff::wgsl]);

/// A smaller puff would flicker between pixels, so it is drawn this large and fainter.
const LEAST_RADIUS_PX: f64 = 1.5;
/// Billows show in full from this radius on.
const DETAILED_RADIUS_PX: f64 = 10.0;

uniform! {
    Puff {
        center_m: Vec3,
        radius_m: f32,
        up: Vec3,
        half_height_m: f32,
        /// In clip space.
        bounds: [f32; 4],
        albedo: Vec3,
        opacity: f32,
        /// Pre-exposed.
        emission: Vec3,
        g: f32,
        /// Where its centre is in the noise.
        noise_place: Vec3,
        noise: f32,
        /// 0 for half its depth.
        thickness_m: f32,
        /// The share of its radius, roughly, over which it fades out.
        softness: f32,
        /// From 0 if light passes through it to 1 if it has a lit side and a dark one.
        bulk: f32,
        slot: u32,
        /// The share of the noise's contrast that its pixels can show.
        detail: f32,
        unused: f32,
        spare: [u32; 2],
    }
}

/// Those in view.
pub fn gather(scene: &Scene) -> Vec<Puff> {
    scene.environment.emitters.iter().flat_map(|emitter| of_emitter(scene, emitter)).collect()
}

fn of_emitter(scene: &Scene, emitter: &Emitter) -> impl Iterator<Item = Puff> {
    let (flow, floor_m) = (emitter.flow(), scene.offset_m(emitter.position));
    let axes = local_axes(scene.environment, emitter.position);
    let course = course::Course::new(emitter);
    let emission = rgb(emitter.emission) * f64::from(scene.frame.eye.pre_exposure);
    let count = if flow.opacity > 0.0 { flow.count } else { 0 };
    (0..count).filter_map(move |index| {
        let life = Life::new(emitter, &flow, index, scene.time_s);
        let age = life.age;
        let state = course.state(life);
        let (center_m, up) = (floor_m + axes * state.place_m, axes.z_axis);
        let pixel_m = scene.pixel_m(center_m);
        let [radius_m, half_height_m] =
            [state.radius_m, state.half_height_m].map(|half_m| half_m.max(LEAST_RADIUS_PX * pixel_m));
        let diluted = state.radius_m * state.half_height_m / (radius_m * half_height_m);
        let body = Spheroid { center_m, up, radius_m, half_height_m };
        let bounds = scene.bounds(&body)?;
        // All sights pass through a particle's middle when the eye does, which would pinch it to a point.
        let apart = if scene.has_eye() { smooth_step((body.radii_to_eye() - 0.3) / 0.7) } else { 1.0 };
        let opacity = flow.opacity * (state.presence * apart * diluted) as f32;
        let is_smoke = emitter.kind == EmitterKind::Smoke;
        (opacity > 0.0).then(|| Puff {
            center_m: center_m.as_vec3(),
            radius_m: radius_m as f32,
            up: up.as_vec3(),
            half_height_m: half_height_m as f32,
            bounds,
            albedo: flow.albedo.into(),
            opacity,
            emission: (emission * (-12.0 * age).exp()).as_vec3(),
            g: emitter.g,
            noise_place: state.noise_place.as_vec3(),
            noise: emitter.noise,
            thickness_m: emitter.thickness.unwrap_or(0.0),
            softness: if is_smoke { 0.45 + 0.55 * age as f32 } else { 1.0 },
            bulk: if is_smoke { 0.8 - 0.5 * age as f32 } else { 0.15 },
            detail: smooth_step(state.radius_m / (DETAILED_RADIUS_PX * pixel_m)) as f32,
            ..bytemuck::Zeroable::zeroed()
        })
    })
}

fn smooth_step(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
