use crate::Error;
use half::f16;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// A shared handle to a 3D array of densities. Cloning it is cheap, and two are equal only if one is a clone of the
/// other, so keep it from frame to frame: a new one is uploaded again.
#[derive(Clone)]
pub struct Grid(Arc<Data>);

struct Data {
    size: [usize; 3],
    /// Shares of `peak`, so that any range of values fits half floats.
    shares: Vec<f16>,
    peak: f32,
    steepest: OnceLock<f32>,
}

impl Grid {
    /// The most values along one axis, and along z in a stack of grids.
    pub const MAX_SIDE: usize = 2048;
    /// The most values in a grid, and in a stack: 256 MiB on the GPU. The volumes' grids are stacked along z, each
    /// padded to the greatest x and y. The weather maps make a second stack.
    pub const MAX_VALUES: usize = 1 << 27;

    /// Refuses a size beyond the limits. Call it before reading a file's values into memory.
    pub fn check_size(size: [usize; 3]) -> Result<(), Error> {
        if size.iter().all(|side| (1..=Self::MAX_SIDE).contains(side))
            && size.iter().map(|side| *side as u64).product::<u64>() <= Self::MAX_VALUES as u64
        {
            return Ok(());
        }
        let expected =
            format!("1 to {} along each axis, with at most {} values in all", Self::MAX_SIDE, Self::MAX_VALUES);
        Err(Error::invalid("grid size", format!("{size:?}"), expected))
    }

    /// `size` is along x, y and z, and in `values` x changes fastest. They must be finite and not negative.
    pub fn new(size: [usize; 3], values: &[f32]) -> Result<Self, Error> {
        Self::check_size(size)?;
        let [width, height, depth] = size;
        if values.len() != width * height * depth {
            return Err(Error::invalid(
                "grid length",
                values.len(),
                format!("{} for a size of {size:?}", width * height * depth),
            ));
        }
        if let Some(index) = values.iter().position(|value| !(0.0..f32::INFINITY).contains(value)) {
            let key = format!(
                "grid value at x {}, y {}, z {}",
                index % width,
                index / width % height,
                index / (width * height)
            );
            return Err(Error::invalid(key, values[index], "finite and not negative"));
        }
        let peak = values.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        Ok(Self(Arc::new(Data {
            size,
            shares: values.iter().map(|value| f16::from_f32(value / peak)).collect(),
            peak,
            steepest: OnceLock::new(),
        })))
    }

    /// Along x, y and z.
    pub fn size(&self) -> [usize; 3] {
        self.0.size
    }

    /// The size of `grids` one above the other along z, as a texture holds them.
    pub(crate) fn stacked_size(grids: &[Self]) -> [usize; 3] {
        let grow = |[width, height, depth]: [usize; 3], [x, y, z]: [usize; 3]| [width.max(x), height.max(y), depth + z];
        grids.iter().map(Self::size).fold([0; 3], grow).map(|side| side.max(1))
    }

    /// The distinct grids among `wanted`, if they fit in one stack.
    pub(crate) fn stack<'a>(key: &str, wanted: impl Iterator<Item = &'a Self>) -> Result<Vec<Self>, Error> {
        let mut grids = Vec::new();
        for grid in wanted {
            if !grids.contains(grid) {
                grids.push(grid.clone());
            }
        }
        let size = Self::stacked_size(&grids);
        Self::check_size(size).map_err(|_| {
            let expected =
                format!("grids that stack to at most {} deep and {} values", Self::MAX_SIDE, Self::MAX_VALUES);
            Error::invalid(key, format!("a list whose grids stack to {size:?}"), expected)
        })?;
        Ok(grids)
    }

    pub(crate) fn peak(&self) -> f32 {
        self.0.peak
    }

    /// The greatest step between neighbours along x or y, as a share of the peak.
    pub(crate) fn steepest(&self) -> f32 {
        let Data { size: [width, ..], shares, steepest, .. } = &*self.0;
        *steepest.get_or_init(|| {
            let along_x = shares.chunks(*width).flat_map(|row| row.iter().zip(&row[1..]));
            let along_y = shares.iter().zip(&shares[*width..]);
            along_x.chain(along_y).map(|(a, b)| (a.to_f32() - b.to_f32()).abs()).fold(0.0, f32::max)
        })
    }

    /// Half floats, as shares of the peak.
    pub(crate) fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0.shares)
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Grid({:?})", self.0.size)
    }
}
