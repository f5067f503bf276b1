//! How much the layers' picture has changed, as two counters that an impostor compares with its own readings.

use crate::frame::FrameUniform;
use crate::media::detailed::Seen;
use crate::media::detailed::layers::LayerUniform;
use glam::{Vec3, Vec4};

/// Counts for each metre of travel and each unit of change.
pub const COUNTS_PER_UNIT: u32 = 256;
/// A unit of change is about as plain to see as a shift by one pixel.
const UNITS_PER_RADIAN: f32 = 50.0;
const UNITS_PER_SHARE: f32 = 30.0;

/// Both counters wrap.
#[derive(Debug, Default)]
pub struct Wear {
    /// Of the eye against the clouds.
    pub travel: u32,
    /// Of light, air and weather.
    pub change: u32,
    last: Option<Reading>,
}

#[derive(Debug)]
struct Reading {
    anchors: Vec<[f32; 4]>,
    height_m: f32,
    light: Vec3,
    /// Whatever else matters by its relative change.
    amounts: Vec<f32>,
}

impl Reading {
    fn new(frame: &FrameUniform, seen: &Seen, far_m: f32) -> Self {
        let light = frame.lights.0[frame.shadows.key as usize];
        let mut amounts = vec![far_m, seen.media.powder, seen.media.octaves, frame.gameplay.fog_opacity];
        amounts.extend((light.irradiance / frame.eye.pre_exposure).to_array());
        amounts.extend_from_slice(bytemuck::cast_slice(&[frame.medium]));
        for layer in seen.layers() {
            let LayerUniform { size_m, base_m, thickness_m, extinction, coverage, variation, billow_m, .. } = *layer;
            amounts.extend([size_m, base_m, thickness_m, extinction, coverage, variation, billow_m, layer.span]);
            amounts.extend([layer.map_slice, layer.map_size.x, layer.map_size.y]);
            amounts.extend([layer.map_u, layer.map_v].map(|row| Vec4::from(row).truncate().length()));
            amounts.extend_from_slice(bytemuck::cast_slice(&[layer.optics]));
        }
        let anchors = seen.layers().iter().map(|layer| layer.cells).collect();
        Self { anchors, height_m: frame.eye.height_m, light: light.direction, amounts }
    }

    /// The noise's anchors move with eye, wind and evolution alike.
    fn travel_m(&self, last: &Self) -> f32 {
        let moved_m = |(now, then): (&[f32; 4], &[f32; 4])| {
            let tiles = (Vec4::from(*now) - Vec4::from(*then)).truncate();
            (tiles - tiles.round()).length() / now[3]
        };
        self.anchors.iter().zip(&last.anchors).map(moved_m).fold(0.0, f32::max).hypot(self.height_m - last.height_m)
    }

    fn change(&self, last: &Self) -> f32 {
        if self.amounts.len() != last.amounts.len() {
            return f32::MAX;
        }
        let share = |(now, then): (&f32, &f32)| (now - then).abs() / now.abs().max(then.abs()).max(f32::MIN_POSITIVE);
        let share = self.amounts.iter().zip(&last.amounts).map(share).fold(0.0, f32::max);
        UNITS_PER_SHARE * share + UNITS_PER_RADIAN * self.light.distance(last.light)
    }
}

impl Wear {
    pub fn advance(&mut self, frame: &FrameUniform, seen: &Seen, far_m: f32) {
        let reading = Reading::new(frame, seen, far_m);
        if let Some(last) = &self.last {
            // No one step may come near wrapping.
            let counts = |units: f32| (units.min(1e6) * COUNTS_PER_UNIT as f32).round() as u32;
            self.travel = self.travel.wrapping_add(counts(reading.travel_m(last)));
            self.change = self.change.wrapping_add(counts(reading.change(last)));
        }
        self.last = Some(reading);
    }
}
