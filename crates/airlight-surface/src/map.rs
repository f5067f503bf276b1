//! A rectangle of texels.

use crate::Error;
use crate::error::require;

const MAX_SIDE: usize = 16_384;
const MAX_TEXELS: usize = 1 << 27;

/// Texels, row by row from the top: 1 to 16,384 a side, and up to 2²⁷ in all.
#[derive(Clone, PartialEq)]
pub struct Map<T> {
    pub(crate) size: [usize; 2],
    pub(crate) texels: Vec<T>,
}

pub(crate) fn check_size([width, height]: [usize; 2]) -> Result<(), Error> {
    let fits = [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) && width * height <= MAX_TEXELS;
    require(
        fits,
        "size",
        format!("{width}x{height}"),
        format!("1 to {MAX_SIDE} a side and at most {MAX_TEXELS} in all"),
    )
}

impl<T> Map<T> {
    /// `size` is the width and the height.
    pub fn new(size: [usize; 2], texels: Vec<T>) -> Result<Self, Error> {
        check_size(size)?;
        require(texels.len() == size[0] * size[1], "the count of texels", texels.len(), size[0] * size[1])?;
        Ok(Self { size, texels })
    }

    /// The width and the height.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// Row by row from the top.
    pub fn texels(&self) -> &[T] {
        &self.texels
    }

    /// A map of the same size, with each texel changed.
    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Map<U> {
        Map { size: self.size, texels: self.texels.iter().map(change).collect() }
    }

    pub(crate) fn from_fn(size: [usize; 2], mut texel: impl FnMut(isize, isize) -> T) -> Self {
        let mut texels = Vec::with_capacity(size[0] * size[1]);
        for y in 0..size[1] as isize {
            texels.extend((0..size[0] as isize).map(|x| texel(x, y)));
        }
        Self { size, texels }
    }

    /// Beyond its edge a map repeats if it is `tiling`, and otherwise keeps its last texel.
    pub(crate) fn index(&self, x: isize, y: isize, tiling: bool) -> usize {
        inside(y, self.size[1], tiling) * self.size[0] + inside(x, self.size[0], tiling)
    }
}

pub(crate) fn inside(at: isize, count: usize, tiling: bool) -> usize {
    match at as usize {
        at if at < count => at,
        _ if tiling => at.rem_euclid(count as isize) as usize,
        _ => at.clamp(0, count as isize - 1) as usize,
    }
}

impl<T: Copy> Map<T> {
    pub(crate) fn at(&self, x: isize, y: isize, tiling: bool) -> T {
        self.texels[self.index(x, y, tiling)]
    }

    /// Changes every row, and then every column.
    pub(crate) fn separably(&mut self, mut change: impl FnMut(&mut [T])) {
        // Columns go in bands, so that each line of the cache is read once.
        const BAND: usize = 16;
        let [width, height] = self.size;
        self.texels.chunks_mut(width).for_each(&mut change);
        let mut band = vec![self.texels[0]; BAND * height];
        for first in (0..width).step_by(BAND) {
            let count = BAND.min(width - first);
            let pairs = (0..height).flat_map(|y| (0..count).map(move |x| (x * height + y, y * width + first + x)));
            pairs.clone().for_each(|(own, there)| band[own] = self.texels[there]);
            band.chunks_mut(height).take(count).for_each(&mut change);
            pairs.for_each(|(own, there)| self.texels[there] = band[own]);
        }
    }
}

impl<T> std::fmt::Debug for Map<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Map({}x{})", self.size[0], self.size[1])
    }
}
