//! Anti-aliased edges in a plate.
//!
//! A pixel on an edge mixes surfaces at several depths, and no one depth gives it the right fog. So it is taken apart
//! into layers, each with a depth, a coverage and a share of the colour. The library fogs each layer, and they are summed
//! again. Blurring the depth or the fog instead would leave the far surface's colour under the near one's fog.

mod layers;
mod unmix;

use crate::plate::Plate;
use glam::{Vec3, Vec4};
use layers::{Layers, MAX_LAYERS};

/// A layer that covers a sliver of its pixel has no colour that can be trusted further.
const MAX_GAIN: Vec3 = Vec3::splat(8.0);

/// What the atmosphere does to one pixel: its colour becomes `color * through + light`.
#[derive(Clone, Copy, Default)]
pub struct Transport {
    pub through: Vec3,
    pub light: Vec3,
}

/// A plate, taken apart.
pub struct Edges {
    layers: Layers,
    /// For each mixed pixel.
    parts: Vec<Parts>,
}

/// How a pixel's layers make it up. Each sums to 1 over them.
#[derive(Clone, Copy)]
struct Parts {
    coverage: Vec4,
    color_shares: [Vec3; MAX_LAYERS],
}

impl Edges {
    /// `None` if the plate has no surface. `filter_width` is that of its pixels.
    pub fn find(plate: &Plate, filter_width: f32) -> Option<Self> {
        let layers = Layers::find(plate, filter_width)?;
        let parts = layers.mixed.iter().map(|mixed| unmix::parts(plate, &layers, mixed)).collect();
        Some(Self { layers, parts })
    }

    /// The most layers that any pixel has.
    pub fn layer_count(&self) -> usize {
        self.layers.mixed.iter().map(|mixed| mixed.count).max().unwrap_or(1)
    }

    /// Each pixel's depth in a layer, counted from the nearest. A pixel that has fewer gives its furthest.
    pub fn depth_m(&self, layer: usize) -> Vec<f32> {
        let mut depth_m = self.layers.plain_depth_m.clone();
        self.layers.mixed.iter().for_each(|mixed| depth_m[mixed.at] = mixed.depth_m[layer.min(mixed.count - 1)]);
        depth_m
    }

    /// Each pixel's colour in a layer, as if that filled it.
    pub fn colors(&self, layer: usize, pixels: &[[f32; 4]]) -> Vec<[f32; 4]> {
        let mut colors = pixels.to_vec();
        for (mixed, parts) in self.layers.mixed.iter().zip(&self.parts) {
            let gain = parts.color_shares[layer] / parts.coverage[layer];
            if gain.is_finite() {
                colors[mixed.at] = (Vec4::from(pixels[mixed.at]) * gain.min(MAX_GAIN).extend(1.0)).into();
            }
        }
        colors
    }

    /// Adds to `sums` what a layer's `transport` does to each whole pixel.
    pub fn gather(&self, layer: usize, transport: &[Transport], sums: &mut [Transport]) {
        if layer == 0 {
            sums.copy_from_slice(transport);
            self.layers.mixed.iter().for_each(|mixed| sums[mixed.at] = Transport::default());
        }
        for (mixed, parts) in self.layers.mixed.iter().zip(&self.parts) {
            sums[mixed.at].through += parts.color_shares[layer] * transport[mixed.at].through;
            sums[mixed.at].light += parts.coverage[layer] * transport[mixed.at].light;
        }
    }
}
