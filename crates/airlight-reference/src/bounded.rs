//! Volumes and layers: media of grey extinction that vary in all three dimensions.

use std::ops::ControlFlow;

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3};

use crate::estimate::free_path;
use crate::geometry::{Datum, Ray};
use crate::shells::Shells;
use crate::{Layer, Phase, Rgb, Shape, Volume};

/// A level ray never leaves a flat slab, so the slab ends this many metres along it.
const SLAB_REACH: f64 = 1e7;
/// Ratio tracking plays roulette with a transmittance below this.
const FAINT: f64 = 0.05;

pub(crate) enum Bounded {
    Volume { volume: Volume, unit_from_world: DAffine3 },
    Layer { layer: Layer, shells: Shells },
}

impl Bounded {
    pub fn volume(volume: Volume) -> Self {
        let turn = DQuat::from_rotation_y(-volume.yaw.to_radians());
        let world_from_unit = DAffine3::from_scale_rotation_translation(volume.size, turn, volume.center)
            * DAffine3::from_translation(DVec3::splat(-0.5));
        Bounded::Volume { volume, unit_from_world: world_from_unit.inverse() }
    }

    pub fn layer(layer: Layer, datum: Datum) -> Self {
        Bounded::Layer { shells: Shells { datum, heights: vec![layer.bottom, layer.top] }, layer }
    }

    pub fn albedo_and_phase(&self) -> (Rgb, Phase) {
        match self {
            Bounded::Volume { volume, .. } => (volume.albedo, volume.phase),
            Bounded::Layer { layer, .. } => (layer.albedo, layer.phase),
        }
    }

    fn is_uniform(&self) -> bool {
        matches!(self, Bounded::Volume { volume: Volume { shape: Shape::Box | Shape::Ellipsoid, .. }, .. })
    }

    /// Per metre, at a point within the bounds.
    fn extinction(&self, position: DVec3) -> f64 {
        match self {
            Bounded::Volume { volume, unit_from_world } => match &volume.shape {
                Shape::Grid(grid) => volume.extinction * grid.density(unit_from_world.transform_point3(position)),
                Shape::Box | Shape::Ellipsoid => volume.extinction,
            },
            Bounded::Layer { layer, .. } => {
                let extinction = (layer.extinction)(position);
                assert!(
                    (0.0..=layer.majorant).contains(&extinction),
                    "extinction {extinction} at {position} is outside 0 to the layer's majorant"
                );
                extinction
            }
        }
    }

    /// Visits the start, end and majorant of each stretch of the ray that is in the medium, front to back.
    fn visit<B>(&self, ray: Ray, end: f64, mut visitor: impl FnMut(f64, f64, f64) -> ControlFlow<B>) -> ControlFlow<B> {
        match self {
            Bounded::Layer { layer, shells } => {
                let end = if matches!(shells.datum, Datum::Plane) { end.min(SLAB_REACH) } else { end };
                shells
                    .spans(ray, end)
                    .filter(|span| span.shell == 1)
                    .try_for_each(|span| visitor(span.start, span.end, layer.majorant))
            }
            Bounded::Volume { volume, unit_from_world } => {
                let origin = unit_from_world.transform_point3(ray.origin);
                let velocity = unit_from_world.transform_vector3(ray.direction);
                let (near, far) = match volume.shape {
                    Shape::Ellipsoid => unit_ball_interval(origin, velocity),
                    Shape::Box | Shape::Grid(_) => unit_cube_interval(origin, velocity),
                };
                let (near, far) = (near.max(0.0), far.min(end));
                match &volume.shape {
                    _ if near >= far => ControlFlow::Continue(()),
                    Shape::Grid(grid) => grid
                        .stretches(origin, velocity, near, far)
                        .try_for_each(|(start, end, peak)| visitor(start, end, peak * volume.extinction)),
                    Shape::Box | Shape::Ellipsoid => visitor(near, far, volume.extinction),
                }
            }
        }
    }

    /// Stops at random at the majorant's rate, passing on the distance and the chance that the stop is a collision.
    fn track<B>(
        &self,
        ray: Ray,
        end: f64,
        rng: &mut Rng,
        mut stop: impl FnMut(f64, f64, &mut Rng) -> ControlFlow<B>,
    ) -> Option<B> {
        let mut depth_left = free_path(rng);
        self.visit(ray, end, |mut distance, end, majorant| {
            while depth_left < (end - distance) * majorant {
                distance += depth_left / majorant;
                stop(distance, self.extinction(ray.at(distance)) / majorant, rng)?;
                depth_left = free_path(rng);
            }
            depth_left -= (end - distance) * majorant;
            ControlFlow::Continue(())
        })
        .break_value()
    }

    /// The distance to a random first collision before `end`, by delta tracking (Woodcock et al. 1965).
    pub fn collide(&self, ray: Ray, end: f64, rng: &mut Rng) -> Option<f64> {
        self.track(ray, end, rng, |distance, chance, rng| {
            if rng.f64() < chance { ControlFlow::Break(distance) } else { ControlFlow::Continue(()) }
        })
    }

    /// An unbiased estimate of the transmittance of the whole ray, by ratio tracking (Novák et al. 2014).
    pub fn estimate_transmittance(&self, ray: Ray, rng: &mut Rng) -> f64 {
        if self.is_uniform() {
            return (-self.depth(ray, f64::INFINITY)).exp();
        }
        let mut transmittance = 1.0;
        let lost = self.track(ray, f64::INFINITY, rng, |_, chance, rng| {
            transmittance *= 1.0 - chance;
            if transmittance < FAINT {
                if rng.f64() * FAINT >= transmittance {
                    return ControlFlow::Break(());
                }
                transmittance = FAINT;
            }
            ControlFlow::Continue(())
        });
        if lost.is_some() { 0.0 } else { transmittance }
    }

    /// Optical depth up to `end`, by the midpoint rule.
    pub fn depth(&self, ray: Ray, end: f64) -> f64 {
        let mut depth = 0.0;
        let _ = self.visit::<()>(ray, end, |start, end, majorant| {
            let length = end - start;
            let steps = if self.is_uniform() { 1 } else { (50.0 * majorant * length).clamp(256.0, 1e6) as u32 };
            let step = length / f64::from(steps);
            depth +=
                step * (0..steps).map(|i| self.extinction(ray.at(start + (f64::from(i) + 0.5) * step))).sum::<f64>();
            ControlFlow::Continue(())
        });
        depth
    }
}

/// Where `origin + t * velocity` enters and leaves; the interval is empty on a miss.
fn unit_cube_interval(origin: DVec3, velocity: DVec3) -> (f64, f64) {
    let (low, high) = (-origin / velocity, (1.0 - origin) / velocity);
    (low.min(high).max_element(), low.max(high).min_element())
}

/// The same for the ball inscribed in the unit cube.
fn unit_ball_interval(origin: DVec3, velocity: DVec3) -> (f64, f64) {
    let from_centre = origin - 0.5;
    let nearest = -from_centre.dot(velocity) / velocity.length_squared();
    let half_chord =
        ((0.25 - (from_centre + velocity * nearest).length_squared()).max(0.0) / velocity.length_squared()).sqrt();
    (nearest - half_chord, nearest + half_chord)
}
