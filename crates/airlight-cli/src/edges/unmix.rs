//! Shares a mixed pixel's colour among its layers, and lets that colour correct their coverages.
//!
//! Each layer's own colour is fitted to the pixels around. The coverages that depth gave are then moved toward those
//! that explain the pixel, as in a Kalman update: far if the layers are plain and unlike, and hardly at all if they are
//! textured or alike. What is still unexplained goes to the layers whose colour is least certain.

use super::{
    Parts,
    layers::{Layers, MAX_LAYERS, Mixed, log_depth},
};
use crate::plate::Plate;
use glam::{DMat3, DMat4, DVec3, DVec4, IVec2, Vec4};

/// In pixels. It reaches just past the mixed ones on an edge's other side.
const RADIUS: i32 = 2;
/// A neighbour counts for half if its coverages have this variance.
const TOLERATED_DOUBT: f64 = 1e-3;
/// A neighbour counts for half if its depth differs by this logarithm from every layer's.
const TOLERATED_MISMATCH: f64 = 0.2;
/// With nothing else to go by, a layer's brightness varies from pixel to pixel by this share.
const USUAL_TEXTURE: f64 = 0.03;
/// The weight of that guess, beside 1 for a plain neighbour.
const GUESS_WEIGHT: f64 = 0.1;
/// A few neighbours show only some of the ways in which a colour varies. This share of their variance goes to all ways.
const UNSEEN_VARIANCE: f64 = 0.02;
/// The weight that pulls every layer toward the pixel's own colour, so that the fit always has an answer.
const RIDGE: f64 = 1e-5;

/// A pixel near the mixed one, in terms of the mixed one's layers.
struct Neighbour {
    color: DVec3,
    coverage: DVec4,
    weight: f64,
}

/// Each layer's colour where it covers a whole pixel, and the covariance of that. Shading changes brightness more
/// than hue, so hue may tell the coverage even of a textured layer.
struct Palette {
    colors: [DVec3; MAX_LAYERS],
    covariances: [DMat3; MAX_LAYERS],
}

pub(super) fn parts(plate: &Plate, layers: &Layers, mixed: &Mixed) -> Parts {
    let by_depth = Parts { coverage: mixed.coverage, color_shares: mixed.coverage.to_array().map(glam::Vec3::splat) };
    let Some((color, _)) = straight(plate.picture.pixels[mixed.at]) else { return by_depth };
    let palette = Palette::fit(color, &neighbours(plate, layers, mixed));
    let coverage = palette.coverage(color, mixed, layers.doubt.into());
    let color_shares = palette.color_shares(color, coverage).map(|share| share.as_vec3());
    let is_sound = coverage.is_finite() && color_shares.iter().all(|share| share.is_finite());
    if is_sound { Parts { coverage: coverage.as_vec4(), color_shares } } else { by_depth }
}

/// The colour of what covers a pixel, and its alpha.
fn straight(pixel: [f32; 4]) -> Option<(DVec3, f64)> {
    let pixel = Vec4::from(pixel).as_dvec4();
    (pixel.is_finite() && pixel.w > 1e-3).then(|| (pixel.truncate() / pixel.w.min(1.0), pixel.w.min(1.0)))
}

fn neighbours(plate: &Plate, layers: &Layers, mixed: &Mixed) -> Vec<Neighbour> {
    let (size, logs) = (layers.size, mixed.depth_m.map(log_depth));
    let pixel = IVec2::new(mixed.at as i32 % size.x, mixed.at as i32 / size.x);
    let (low, high) = ((pixel - RADIUS).max(IVec2::ZERO), (pixel + RADIUS).min(size - 1));
    let neighbour = |place: IVec2| {
        let at = (place.y * size.x + place.x) as usize;
        let (color, alpha) = straight(plate.picture.pixels[at])?;
        let (depths_m, shares, doubt) = match layers.mixed_at(at) {
            Some(other) => (&other.depth_m[..other.count], other.coverage, layers.doubt),
            None => (&layers.plain_depth_m[at..=at], Vec4::X, 0.0),
        };
        let (mut coverage, mut doubt) = (DVec4::ZERO, f64::from(doubt) / TOLERATED_DOUBT);
        for (log, share) in depths_m.iter().map(|depth_m| log_depth(*depth_m)).zip(shares.as_dvec4().to_array()) {
            let mismatch = |layer: &usize| f64::from(logs[*layer] - log).abs();
            let layer = (0..mixed.count).min_by(|a, b| mismatch(a).total_cmp(&mismatch(b)))?;
            coverage[layer] += share;
            doubt += share * (mismatch(&layer) / TOLERATED_MISMATCH).powi(2).min(1e3);
        }
        let remoteness = 1.0 + 0.5 * f64::from(place.distance_squared(pixel));
        Some(Neighbour { color, coverage, weight: alpha / ((1.0 + doubt) * remoteness) })
    };
    (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))).filter_map(neighbour).collect()
}

impl Palette {
    /// By weighted least squares.
    fn fit(own: DVec3, neighbours: &[Neighbour]) -> Self {
        let (mut normal, mut sums) = (DMat4::IDENTITY * RIDGE, [own * RIDGE; MAX_LAYERS]);
        for Neighbour { color, coverage, weight } in neighbours {
            for layer in 0..MAX_LAYERS {
                *normal.col_mut(layer) += coverage * coverage[layer] * weight;
                sums[layer] += color * coverage[layer] * weight;
            }
        }
        let inverse = normal.inverse();
        let colors = [0, 1, 2, 3].map(|layer| mix(&sums, inverse.col(layer)).max(DVec3::ZERO));

        let mut misfits = colors.map(|color| square(USUAL_TEXTURE * color) * GUESS_WEIGHT);
        let mut totals = DVec4::splat(GUESS_WEIGHT);
        for Neighbour { color, coverage, weight } in neighbours {
            let (say, misfit) = (coverage * coverage * weight, square(color - mix(&colors, *coverage)));
            misfits.iter_mut().zip(say.to_array()).for_each(|(sum, say)| *sum += misfit * say);
            totals += say;
        }
        let least = 1e-6 * own.length_squared() + 1e-30;
        let covariance = |layer: usize| {
            let seen = misfits[layer] / totals[layer];
            seen + DMat3::IDENTITY * (UNSEEN_VARIANCE * (seen.x_axis.x + seen.y_axis.y + seen.z_axis.z) + least)
        };
        Self { colors, covariances: [0, 1, 2, 3].map(covariance) }
    }

    /// The covariance that each layer adds to a pixel's colour.
    fn noises(&self, coverage: DVec4) -> [DMat3; MAX_LAYERS] {
        [0, 1, 2, 3].map(|layer| self.covariances[layer] * coverage[layer].powi(2))
    }

    fn coverage(&self, color: DVec3, mixed: &Mixed, doubt: f64) -> DVec4 {
        let by_depth = mixed.coverage.as_dvec4();
        let is_layer = DVec4::from([0, 1, 2, 3].map(|layer| f64::from(u8::from(layer < mixed.count))));
        // Least where depth saw little of a layer, or nothing else.
        let freedom = is_layer * 2.0 * doubt * (0.1 + 4.0 * by_depth * (1.0 - by_depth));
        // What one layer gains the others lose, so colours count from this mean.
        let mean = mix(&self.colors, freedom / freedom.element_sum());
        let pulls = [0, 1, 2, 3].map(|layer| (self.colors[layer] - mean) * freedom[layer]);
        let spread: DMat3 = (0..MAX_LAYERS).map(|layer| square(self.colors[layer] - mean) * freedom[layer]).sum();
        let unexplained = color - mix(&self.colors, by_depth);
        // The noise depends on the answer, so it is found twice.
        (0..2).fold(by_depth, |coverage, _| {
            let surprise = (spread + self.noises(coverage).iter().sum::<DMat3>()).inverse() * unexplained;
            let moved = (by_depth + DVec4::from(pulls.map(|pull| pull.dot(surprise)))).max(DVec4::ZERO);
            moved / moved.element_sum()
        })
    }

    fn color_shares(&self, color: DVec3, coverage: DVec4) -> [DVec3; MAX_LAYERS] {
        let noises = self.noises(coverage);
        let surprise = noises.iter().sum::<DMat3>().inverse() * (color - mix(&self.colors, coverage));
        let part = |layer: usize| (self.colors[layer] * coverage[layer] + noises[layer] * surprise).max(DVec3::ZERO);
        let parts = [0, 1, 2, 3].map(part);
        let whole: DVec3 = parts.iter().sum();
        [0, 1, 2, 3]
            .map(|layer| DVec3::select(whole.cmpgt(DVec3::ZERO), parts[layer] / whole, DVec3::splat(coverage[layer])))
    }
}

fn mix(colors: &[DVec3; MAX_LAYERS], weights: DVec4) -> DVec3 {
    colors.iter().zip(weights.to_array()).map(|(color, weight)| color * weight).sum()
}

/// The outer product with itself.
fn square(color: DVec3) -> DMat3 {
    DMat3::from_cols(color * color.x, color * color.y, color * color.z)
}
