//! The range of heights in each square of a quadtree, for culling.

use glam::IVec2;

use super::grid::{Grid, tabulate};

/// Quads along the side of a patch, and so samples along the side of the smallest square.
pub(crate) const PATCH_QUADS: i32 = 16;

/// Level `n` has squares of `PATCH_QUADS << n` samples, up to one that holds the whole grid.
#[derive(Debug)]
pub(crate) struct Bounds {
    levels: Vec<Level>,
    repeats: bool,
}

#[derive(Debug)]
struct Level {
    size: IVec2,
    ranges: Vec<[f32; 2]>,
}

impl Bounds {
    pub fn new(grid: &Grid) -> Self {
        let quads = IVec2::new(grid.columns as i32, grid.rows as i32) - i32::from(!grid.repeats);
        let mut levels = vec![Level::new((quads + PATCH_QUADS - 1) / PATCH_QUADS, |square| {
            let corner = square * PATCH_QUADS;
            let row = move |z| (0..=PATCH_QUADS).map(move |x| [grid.at(corner.x + x, corner.y + z); 2]);
            union((0..=PATCH_QUADS).flat_map(row))
        })];
        while let Some(finer) = levels.last().filter(|level| level.size.max_element() > 1) {
            let children = |square: IVec2| union(children(square).into_iter().filter_map(|child| finer.get(child)));
            levels.push(Level::new((finer.size + 1) / 2, children));
        }
        Self { levels, repeats: grid.repeats }
    }

    /// The level whose one square holds the whole grid.
    pub fn top_level(&self) -> u32 {
        self.levels.len() as u32 - 1
    }

    /// The lowest and highest value in a square, or `None` beyond the edge.
    pub fn range(&self, level: u32, square: IVec2) -> Option<[f32; 2]> {
        let level = &self.levels[level.min(self.top_level()) as usize];
        level.get(if self.repeats { square.rem_euclid(level.size) } else { square })
    }
}

impl Level {
    fn new(size: IVec2, range: impl Fn(IVec2) -> [f32; 2] + Sync) -> Self {
        Self { size, ranges: tabulate(size.x as usize, size.y as usize, |x, z| range(IVec2::new(x, z))) }
    }

    fn get(&self, square: IVec2) -> Option<[f32; 2]> {
        let inside = square.cmpge(IVec2::ZERO).all() && square.cmplt(self.size).all();
        inside.then(|| self.ranges[(square.y * self.size.x + square.x) as usize])
    }
}

/// The four squares one level down.
pub(crate) fn children(square: IVec2) -> [IVec2; 4] {
    [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|offset| 2 * square + offset)
}

fn union(ranges: impl Iterator<Item = [f32; 2]>) -> [f32; 2] {
    ranges.fold([f32::MAX, f32::MIN], |[low, high], range| [low.min(range[0]), high.max(range[1])])
}
