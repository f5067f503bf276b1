//! Grids of densities, from NumPy and OpenVDB files.

mod npy;
mod vdb;

pub use npy::write_npy;
pub(crate) use vdb::MARGIN as VDB_MARGIN;
pub use vdb::VdbFacts;

use crate::{Format, ReadError};
use airlight::Grid;

/// A NumPy array or one grid of an OpenVDB file, surveyed but not yet in memory.
pub struct GridFile<'a> {
    contents: Contents<'a>,
    values: ValueFacts,
}

enum Contents<'a> {
    Npy(npy::Array<'a>),
    Vdb(vdb::Sparse<'a>),
}

/// What an array's values, or an OpenVDB grid's active voxels, come to.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ValueFacts {
    /// How many there are. A tile counts as all of its voxels.
    pub count: u64,
    /// Their sum.
    pub sum: f64,
    /// The least and the greatest.
    pub range: Option<[f32; 2]>,
    /// The first one that is no density, with its index along x, y and z.
    first_bad: Option<(f32, [i64; 3])>,
}

/// Where a file puts its grid, in the file's own axes and units.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The middle of the box that the grid fills.
    pub center: [f64; 3],
    /// That box's edges along the grid's x, y and z.
    pub edges: [[f64; 3]; 3],
}

impl<'a> GridFile<'a> {
    /// Reads through a `.npy` or `.vdb` file without keeping its values. Of an OpenVDB file's grids it takes the one
    /// called `name`, or by default `density` or the only float grid.
    pub fn open(bytes: &'a [u8], name: Option<&str>) -> Result<Self, ReadError> {
        let mut values = ValueFacts::default();
        let contents = match Format::from_magic(bytes) {
            Some(Format::Npy) if name.is_some() => {
                return Err(ReadError::Unsupported("it is a NumPy array, so it has no named grids".into()));
            }
            Some(Format::Npy) => Contents::Npy(npy::Array::survey(bytes, &mut values)?),
            Some(Format::Vdb) => Contents::Vdb(vdb::Sparse::survey(bytes, name, &mut values)?),
            _ => return Err(ReadError::UnknownFormat { expected: "a NumPy .npy array or an OpenVDB file" }),
        };
        Ok(Self { contents, values })
    }

    /// Along x, y and z. For OpenVDB this spans the active voxels and one empty voxel on every side, so that the
    /// density falls to zero as it does in the file.
    pub fn size(&self) -> [usize; 3] {
        match &self.contents {
            Contents::Npy(array) => array.size,
            Contents::Vdb(sparse) => sparse.size(),
        }
    }

    /// What its values come to.
    #[doc(hidden)]
    pub fn values(&self) -> &ValueFacts {
        &self.values
    }

    /// What only an OpenVDB file says.
    #[doc(hidden)]
    pub fn vdb(&self) -> Option<&VdbFacts> {
        match &self.contents {
            Contents::Npy(_) => None,
            Contents::Vdb(sparse) => Some(&sparse.facts),
        }
    }

    /// Where an OpenVDB file's transform puts the box of [`size`](Self::size).
    pub fn placement(&self) -> Option<Placement> {
        match &self.contents {
            Contents::Npy(_) => None,
            Contents::Vdb(sparse) => Some(sparse.placement()),
        }
    }

    /// Refuses a level set, a grid that is too large, and values that are no densities.
    pub fn check(&self) -> Result<(), ReadError> {
        if let Some(facts) = self.vdb().filter(|facts| facts.is_level_set) {
            return Err(ReadError::LevelSet { name: facts.name.clone() });
        }
        Grid::check_size(self.size()).map_err(|_| ReadError::GridSize { size: self.size() })?;
        self.values.first_bad.map_or(Ok(()), |(value, index)| Err(ReadError::BadDensity { value, index }))
    }

    /// Every value, with x changing fastest. Memory is taken only once [`check`](Self::check) has passed.
    pub fn to_values(&self) -> Result<Vec<f32>, ReadError> {
        self.check()?;
        let mut dense = vec![0.0; self.size().iter().product()];
        match &self.contents {
            Contents::Npy(array) => array.fill(&mut dense)?,
            Contents::Vdb(sparse) => sparse.fill(&mut dense)?,
        }
        Ok(dense)
    }

    /// Those values as the library takes them.
    pub fn read(&self) -> Result<Grid, ReadError> {
        Grid::new(self.size(), &self.to_values()?).map_err(ReadError::unsupported)
    }
}

impl ValueFacts {
    /// Counts `copies` of a value, the first of which is at `index`.
    fn add(&mut self, value: f32, copies: u64, index: [i64; 3]) {
        self.count = self.count.saturating_add(copies);
        self.sum += f64::from(value) * copies as f64;
        let [least, greatest] = self.range.unwrap_or([value; 2]);
        self.range = Some([least.min(value), greatest.max(value)]);
        if !(0.0..f32::INFINITY).contains(&value) {
            self.first_bad.get_or_insert((value, index));
        }
    }
}
