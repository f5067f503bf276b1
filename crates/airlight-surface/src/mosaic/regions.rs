//! Splits a pattern into regions of one colour.

use super::MosaicSettings;
use crate::Map;
use glam::{Vec2, Vec3};

const MOST_COLORS: usize = 24;
/// Colours nearer than this are one. They are compared by their roots, which are about even to the eye.
const ALIKE: f32 = 0.11;
/// Steps of each channel in the count of colours.
const BINS: f32 = 24.0;
/// What a texel counts for if it is a blend of its neighbours, as along a smoothed edge.
const BLENDED_WEIGHT: f32 = 0.02;

/// A number for each joined region, at the size of the maps.
pub fn of(pattern: &Map<[f32; 3]>, settings: &MosaicSettings) -> Map<u32> {
    let (roots, tiling) = (pattern.map(|&color| Vec3::from(color).saturate().map(f32::sqrt)), settings.tiling);
    let weights = Map::from_fn(roots.size, |x, y| {
        let differs = |dx, dy| roots.at(x + dx, y + dy, tiling).distance(roots.at(x, y, tiling)) > 0.3 * ALIKE;
        if (differs(1, 0) && differs(-1, 0)) || (differs(0, 1) && differs(0, -1)) { BLENDED_WEIGHT } else { 1.0 }
    });
    let palette = palette(&roots, &weights);
    let nearest = |root: &Vec3| {
        let apart = |&index: &usize| palette[index].distance_squared(*root).to_bits();
        (0..palette.len()).min_by_key(apart).unwrap_or(0)
    };
    let votes = roots.map(nearest);

    // A vote under a tent smooths the stairs of a small pattern, and drops the specks of a large one.
    let scale = Vec2::from([0, 1].map(|axis| roots.size[axis] as f32 / settings.size[axis] as f32));
    let reach = 1.5 * scale.max(Vec2::ONE);
    let colors = Map::from_fn(settings.size, |x, y| {
        let place = (Vec2::new(x as f32, y as f32) + 0.5) * scale - 0.5;
        let (low, high, mut tally) = ((place - reach).ceil(), (place + reach).floor(), [0f32; MOST_COLORS]);
        for y in low.y as isize..=high.y as isize {
            for x in low.x as isize..=high.x as isize {
                let (at, share) =
                    (roots.index(x, y, tiling), 1.0 - (Vec2::new(x as f32, y as f32) - place).abs() / reach);
                tally[votes.texels[at]] += weights.texels[at] * share.element_product().max(0.0).powi(2);
            }
        }
        (0..palette.len()).max_by_key(|&index| tally[index].to_bits()).unwrap_or(0) as u8
    });
    joined(&colors, tiling)
}

/// The commonest colours that differ.
fn palette(roots: &Map<Vec3>, weights: &Map<f32>) -> Vec<Vec3> {
    let mut bins = vec![(Vec3::ZERO, 0f64); (BINS as usize).pow(3)];
    for (&root, &weight) in roots.texels.iter().zip(&weights.texels) {
        let (color, count) = &mut bins[(root * (BINS - 1.0)).round().dot(Vec3::new(1.0, BINS, BINS * BINS)) as usize];
        (*color, *count) = (root, *count + f64::from(weight));
    }
    bins.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut palette: Vec<Vec3> = Vec::new();
    for &(color, _) in bins.iter().take_while(|bin| bin.1 >= 1e-3 * bins[0].1) {
        if palette.len() < MOST_COLORS && palette.iter().all(|known| known.distance(color) > ALIKE) {
            palette.push(color);
        }
    }
    palette
}

fn joined(colors: &Map<u8>, tiling: bool) -> Map<u32> {
    let (mut regions, mut waiting, width) = (colors.map(|_| u32::MAX), Vec::new(), colors.size[0]);
    for first in 0..colors.texels.len() {
        waiting.push(first);
        while let Some(at) = waiting.pop() {
            if regions.texels[at] == u32::MAX && colors.texels[at] == colors.texels[first] {
                regions.texels[at] = first as u32;
                let (x, y) = ((at % width) as isize, (at / width) as isize);
                waiting.extend([(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(dx, dy)| colors.index(x + dx, y + dy, tiling)));
            }
        }
    }
    regions
}
