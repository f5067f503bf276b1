//! Heights from a normal map: those whose slopes fit it best, by least squares (after Frankot and Chellappa 1988).
//!
//! That is Poisson's equation, which one transform solves: Hartley's for a map that tiles, and the cosine transform for
//! one with free edges.

use crate::normals::{self, Green};
use crate::{Error, Map};
use glam::Vec2;
use rustdct::DctPlanner;
use rustdct::rustfft::{FftPlanner, num_complex::Complex32};
use std::f64::consts::PI;

/// How to read a normal map.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct DisplacementSettings {
    /// Whether its edges meet, and so must the heights'.
    pub tiling: bool,
    /// Without it, the one that makes the map the normals of a surface.
    pub green: Option<Green>,
}

/// The surface that a normal map shows.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Displacement {
    /// In texel widths, with a mean of 0.
    pub heights: Map<f32>,
    /// How the map was read.
    pub green: Green,
}

impl Displacement {
    /// `codes` are a tangent-space normal map's, from 0 to 1 and with no gamma. Vectors from -1 to 1 will do too, as
    /// will a map whose blue is left at 0. Black texels count as flat.
    pub fn from_normals(codes: &Map<[f32; 3]>, settings: &DisplacementSettings) -> Result<Self, Error> {
        let slopes = normals::slopes(codes)?;
        let green = settings.green.unwrap_or_else(|| normals::likely_green(&slopes));
        let mut heights = divergence(&slopes, if green == Green::Up { 1.0 } else { -1.0 }, settings.tiling);
        drop(slopes);

        let [width, height] = heights.size;
        let turn = if settings.tiling { PI } else { 0.5 * PI };
        let curvatures = |count: usize| -> Vec<f32> {
            (0..count).map(|mode| (-4.0 * (turn * mode as f64 / count as f64).sin().powi(2)) as f32).collect()
        };
        let (across, down) = (curvatures(width), curvatures(height));
        let scale = if settings.tiling { 1.0 } else { 4.0 } / (width * height) as f32;
        transform(&mut heights, settings.tiling, false);
        for (row, down) in heights.texels.chunks_mut(width).zip(down) {
            row.iter_mut().zip(&across).for_each(|(mode, across)| *mode *= scale / (across + down));
        }
        heights.texels[0] = 0.0;
        transform(&mut heights, settings.tiling, true);
        Ok(Self { heights, green })
    }
}

/// Of the slopes between texels. None crosses a free edge.
fn divergence(slopes: &Map<Vec2>, green: f32, tiling: bool) -> Map<f32> {
    let [width, height] = slopes.size.map(|side| side as isize);
    Map::from_fn(slopes.size, |x, y| {
        let toward = |to_x, to_y| match tiling || ((0..width).contains(&to_x) && (0..height).contains(&to_y)) {
            true => 0.5 * (slopes.at(x, y, true) + slopes.at(to_x, to_y, true)),
            false => Vec2::ZERO,
        };
        toward(x + 1, y).x - toward(x - 1, y).x + green * (toward(x, y + 1).y - toward(x, y - 1).y)
    })
}

fn transform(map: &mut Map<f32>, tiling: bool, is_inverse: bool) {
    let (mut fourier, mut cosine, mut complex) = (FftPlanner::new(), DctPlanner::new(), Vec::new());
    map.separably(|line| match (tiling, is_inverse) {
        (true, _) => {
            complex.clear();
            complex.extend(line.iter().map(Complex32::from));
            fourier.plan_fft_forward(line.len()).process(&mut complex);
            line.iter_mut().zip(&complex).for_each(|(value, mode)| *value = mode.re - mode.im);
        }
        (false, false) => cosine.plan_dct2(line.len()).process_dct2(line),
        (false, true) => cosine.plan_dct3(line.len()).process_dct3(line),
    });
}
