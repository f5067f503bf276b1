//! Smooth noise that tiles with the maps.

use crate::Map;
use fastrand::Rng;
use glam::{Vec2, Vec3};

pub struct Noise {
    lattice: Map<Vec3>,
    cells_per_texel: Vec2,
}

impl Noise {
    /// Its features are about `width` texels wide.
    pub fn new(size: [usize; 2], width: f32, rng: &mut Rng) -> Self {
        // A finer lattice repeats within the map, where it cannot be seen to.
        const MOST_CELLS: usize = 256;
        let cells = size.map(|side| (side as f32 / width).round().max(1.0) as usize);
        let kept = cells.map(|count| count.min(MOST_CELLS));
        let rate = |axis: usize| (cells[axis] / kept[axis] * kept[axis]) as f32 / size[axis] as f32;
        Self { lattice: Map::from_fn(kept, |_, _| signed(rng)), cells_per_texel: Vec2::new(rate(0), rate(1)) }
    }

    /// Three fields from -1 to 1.
    pub fn at(&self, place: Vec2) -> Vec3 {
        let place = place * self.cells_per_texel;
        let (cell, within) = (place.floor(), place.fract_gl());
        let blend = within * within * (3.0 - 2.0 * within);
        let corner = |dx, dy| self.lattice.at(cell.x as isize + dx, cell.y as isize + dy, true);
        corner(0, 0).lerp(corner(1, 0), blend.x).lerp(corner(0, 1).lerp(corner(1, 1), blend.x), blend.y)
    }
}

/// Three numbers from -1 to 1.
pub fn signed(rng: &mut Rng) -> Vec3 {
    2.0 * Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 1.0
}
