//! Distances within a map.

use crate::Map;
use crate::map::inside;

/// Stands for no source at all.
const FAR: f32 = 1e5;

/// From each texel to the nearest that `is_source`, by the lower envelope of parabolas (Felzenszwalb and Huttenlocher 2012).
pub fn to_nearest(is_source: &Map<bool>, tiling: bool) -> Map<f32> {
    let mut squares = is_source.map(|&is_source| if is_source { 0.0 } else { FAR * FAR });
    // Each parabola's place, its least value, and where it starts to be the lowest.
    let mut lowest: Vec<[f64; 3]> = Vec::new();
    squares.separably(|line| {
        let count = line.len() as isize;
        let margin = if tiling { count / 2 + 1 } else { 0 };
        lowest.clear();
        for at in -margin..count + margin {
            let (place, value) = (at as f64, f64::from(line[inside(at, line.len(), true)]));
            let mut start = f64::NEG_INFINITY;
            while let Some(&[last, last_value, last_start]) = lowest.last() {
                start = 0.5 * (place + last + (value - last_value) / (place - last));
                if start > last_start {
                    break;
                }
                lowest.pop();
            }
            lowest.push([place, value, start]);
        }
        let mut own = 0;
        for (at, square) in line.iter_mut().enumerate() {
            own += lowest[own + 1..].iter().take_while(|next| next[2] < at as f64).count();
            *square = ((at as f64 - lowest[own][0]).powi(2) + lowest[own][1]) as f32;
        }
    });
    squares.map(|square| square.sqrt())
}

/// From the middle of each texel to the nearest border between labels. The edge of a map that does not tile is one.
pub fn to_borders(labels: &Map<u32>, tiling: bool) -> Map<f32> {
    let [width, height] = labels.size.map(|side| side as isize);
    let is_border = Map::from_fn(labels.size, |x, y| {
        let differs = |(dx, dy)| labels.at(x + dx, y + dy, tiling) != labels.at(x, y, tiling);
        let is_edge = x == 0 || y == 0 || x == width - 1 || y == height - 1;
        (is_edge && !tiling) || [(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().any(differs)
    });
    to_nearest(&is_border, tiling).map(|distance| distance + 0.5)
}

/// By a box that reaches `radius` to each side.
pub fn blur(map: &mut Map<f32>, radius: isize, tiling: bool) {
    let mut before = Vec::new();
    map.separably(|line| {
        line.clone_into(&mut before);
        let value = |at| f64::from(before[inside(at, before.len(), tiling)]);
        let mut sum: f64 = (-radius..=radius).map(value).sum();
        for (at, mean) in (0..).zip(line) {
            *mean = (sum / (2 * radius + 1) as f64) as f32;
            sum += value(at + radius + 1) - value(at - radius);
        }
    });
}
