//! The shrunk depth buffer with its coarser levels, for quick answers about any rectangle.

use glam::UVec2;

/// A rectangle is read at the finest level where it spans no more cells than this, plus one.
const WIDEST_READ: u32 = 7;

/// As in `shrink.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Cell {
    pub nearest: f32,
    pub farthest: f32,
    pub crack: f32,
}

impl Cell {
    const EMPTY: Self = Self { nearest: 0.0, farthest: f32::INFINITY, crack: 0.0 };

    fn and(self, other: &Self) -> Self {
        Self {
            nearest: self.nearest.max(other.nearest),
            farthest: self.farthest.min(other.farthest),
            crack: self.crack.max(other.crack),
        }
    }
}

#[derive(Debug)]
struct Level {
    columns: usize,
    cells: Vec<Cell>,
}

#[derive(Debug)]
pub(super) struct Pyramid(Vec<Level>);

impl Level {
    /// From `first` up to and including `last`.
    fn over(&self, first: UVec2, last: UVec2) -> Cell {
        let row = |y: u32| &self.cells[y as usize * self.columns..][first.x as usize..=last.x as usize];
        (first.y..=last.y).flat_map(row).fold(Cell::EMPTY, Cell::and)
    }
}

impl Pyramid {
    pub fn new(mut size: UVec2, cells: Vec<Cell>) -> Self {
        let mut levels = vec![Level { columns: size.x as usize, cells }];
        while size.max_element() > WIDEST_READ {
            let (finer, last) = (&levels[levels.len() - 1], size - 1);
            size = (size + 1) / 2;
            let corners = (0..size.y).flat_map(|y| (0..size.x).map(move |x| 2 * UVec2::new(x, y)));
            let cells = corners.map(|corner| finer.over(corner, last.min(corner + 1))).collect();
            levels.push(Level { columns: size.x as usize, cells });
        }
        Self(levels)
    }

    /// All the cells from `first` up to and including `last`, and perhaps some around them.
    pub fn over(&self, first: UVec2, last: UVec2) -> Cell {
        let level = u32::BITS - ((last - first).max_element() / WIDEST_READ).leading_zeros();
        self.0[level as usize].over(first >> level, last >> level)
    }
}
