//! Fills the holes in a height map.
//!
//! The map is halved until no hole is left, and each hole then takes the smoothed heights of the level above.
//! That costs the same for a lake as for a speck, where growing inwards from the rim takes a pass for each ring.

/// Sweeps that blend a filled hole with its rim, on each level.
const SMOOTHING_SWEEPS: usize = 8;

/// Replaces every height that is not finite. At least one must be.
pub(super) fn fill(heights: &mut [f32], width: usize, height: usize) {
    let voids: Vec<u32> = (0..).zip(&*heights).filter(|(_, value)| !value.is_finite()).map(|(at, _)| at).collect();
    if voids.is_empty() {
        return;
    }
    let places = || voids.iter().map(|&at| (at as usize % width, at as usize / width));

    let coarse_width = width.div_ceil(2);
    let mut coarse = halved(heights, width, height);
    fill(&mut coarse, coarse_width, height.div_ceil(2));
    for (x, y) in places() {
        heights[y * width + x] = coarse[y / 2 * coarse_width + x / 2];
    }

    for (x, y) in (0..SMOOTHING_SWEEPS).flat_map(|_| places()) {
        let (west, east) = (x.saturating_sub(1), (x + 1).min(width - 1));
        let (north, south) = (y.saturating_sub(1), (y + 1).min(height - 1));
        let around = [(west, y), (east, y), (x, north), (x, south)];
        heights[y * width + x] = finite_mean(around.into_iter().map(|(x, y)| heights[y * width + x]));
    }
}

fn halved(heights: &[f32], width: usize, height: usize) -> Vec<f32> {
    let block_mean = |x: usize, y: usize| {
        let rows = y..(y + 2).min(height);
        finite_mean(rows.flat_map(|row| &heights[row * width..][x..(x + 2).min(width)]).copied())
    };
    (0..height).step_by(2).flat_map(|y| (0..width).step_by(2).map(move |x| block_mean(x, y))).collect()
}

/// Not a number if no value is finite.
fn finite_mean(values: impl Iterator<Item = f32>) -> f32 {
    let finite = values.filter(|value| value.is_finite());
    let (sum, count) = finite.fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    (sum / count) as f32
}
