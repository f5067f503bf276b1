//! The controls that are not physical: capped opacity, colour ramps and start/end haze.

use crate::gpu::{Array, source, uniform};
use crate::media::rgb;
use crate::{Environment, HazeMeasure, RampStop};
use glam::Vec3;

source!(RAMP = "ramp.wgsl", [crate::frame::FRAME]);

uniform! {
    Gameplay {
        /// Colour, and distance in metres: the fog's stops and then the haze's.
        stops: Array<[f32; 4], { 2 * RampStop::MAX_PER_RAMP }>,
        /// Pre-exposed.
        haze_color: Vec3,
        /// 0 without haze.
        haze_opacity: f32,
        haze_start: f32,
        haze_slope: f32,
        haze_by_raw_depth: u32,
        haze_into_sky: u32,
        fog_stops: u32,
        haze_stops: u32,
        fog_opacity: f32,
        unused: f32,
    }
}

impl Gameplay {
    pub fn new(environment: &Environment, pre_exposure: f64) -> Self {
        let Environment { fog, haze, .. } = environment;
        let fog_ramp = fog.as_ref().map_or(&[][..], |fog| &fog.ramp);
        let mut gameplay = Self {
            fog_stops: fog_ramp.len() as u32,
            fog_opacity: fog.as_ref().map_or(1.0, |fog| fog.max_opacity),
            ..bytemuck::Zeroable::zeroed()
        };
        let stops = fog_ramp.iter().chain(haze.iter().flat_map(|haze| &haze.ramp));
        for (slot, stop) in gameplay.stops.0.iter_mut().zip(stops) {
            *slot = Vec3::from(stop.color).extend(stop.distance).into();
        }
        let Some(haze) = haze else { return gameplay };
        Self {
            haze_color: (rgb(haze.color.unwrap_or_default()) * pre_exposure).as_vec3(),
            haze_opacity: haze.max_opacity,
            haze_start: haze.start,
            haze_slope: (haze.end - haze.start).recip().clamp(-1e20, 1e20),
            haze_by_raw_depth: (haze.measure == HazeMeasure::RawDepth).into(),
            haze_into_sky: haze.color.is_none().into(),
            haze_stops: haze.ramp.len() as u32,
            ..gameplay
        }
    }
}
