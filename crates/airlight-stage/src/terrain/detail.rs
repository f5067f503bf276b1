//! Small tiling textures for what lies between the samples. Their mip maps filter it to the pixel's footprint.

use glam::{Vec2, Vec4};

use super::grid::{Grid, tabulate};
use super::noise::Noise;

/// Texels along each side.
pub(crate) const SIDE: usize = 256;
/// Tree crowns along each side of the canopy.
const CROWNS: i32 = 32;

/// Broken rock: the gradient of its relief, the relief (about -1 to 1), and an unrelated mottling of the same range.
pub(crate) fn crags() -> Vec<Vec4> {
    let noise = Noise::new(11);
    let unit = |x, z| Vec2::new(x as f32, z as f32) / SIDE as f32;
    let relief = Grid::tile(SIDE, |x, z| noise.ridged(unit(x, z) + 0.02 * noise.warp(unit(x, z), 8), 8, 5, 0.55));
    let mean = relief.values.iter().sum::<f32>() / relief.values.len() as f32;
    tabulate(SIDE, SIDE, |x, z| {
        let gradient = 4.0 * relief.gradient(x, z);
        Vec4::new(gradient.x, gradient.y, relief.at(x, z) - mean, noise.fork(20).fractal(unit(x, z), 8, 5, 0.75))
    })
}

/// Conifers from above: the outward direction of the crown, its height (0 to 1), and a value for each tree (0 to 1).
pub(crate) fn canopy() -> Vec<Vec4> {
    let noise = Noise::new(12);
    tabulate(SIDE, SIDE, |x, z| {
        let position = Vec2::new(x as f32, z as f32) * CROWNS as f32 / SIDE as f32;
        let crown = |neighbour: i32| {
            let (i, j) = (position.x as i32 + neighbour % 3 - 1, position.y as i32 + neighbour / 3 - 1);
            let random = |label| noise.fork(label).white(i & (CROWNS - 1), j & (CROWNS - 1));
            let outward = position - Vec2::new(i as f32 + random(0), j as f32 + random(1));
            let direction = outward.normalize_or_zero();
            Vec4::new(direction.x, direction.y, 0.7 + 0.3 * random(2) - outward.length(), random(3))
        };
        (0..9).map(crown).fold(Vec4::new(0.0, 0.0, 0.0, 0.5), |top, crown| if crown.z > top.z { crown } else { top })
    })
}
