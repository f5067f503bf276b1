//! Stacks grids in one texture, since a shader cannot choose among many.

use crate::gpu::{Command, Dimension, Format, Owner, Recording, Texture};
use crate::{Error, Grid};
use glam::Vec3;

#[derive(Debug)]
pub struct Atlas {
    name: &'static str,
    /// One above the other along z. None until the texture exists.
    grids: Option<Vec<Grid>>,
}

fn stacked_size(grids: &[Grid]) -> [usize; 3] {
    let grow = |[width, height, depth]: [usize; 3], [x, y, z]: [usize; 3]| [width.max(x), height.max(y), depth + z];
    grids.iter().map(Grid::size).fold([0; 3], grow).map(|side| side.max(1))
}

impl Atlas {
    pub fn new(name: &'static str) -> Self {
        Self { name, grids: None }
    }

    /// The distinct grids among `wanted`, if they fit.
    pub fn holding<'a>(key: &str, wanted: impl Iterator<Item = &'a Grid>) -> Result<Vec<Grid>, Error> {
        let mut grids = Vec::new();
        for grid in wanted {
            if !grids.contains(grid) {
                grids.push(grid.clone());
            }
        }
        let size = stacked_size(&grids);
        Grid::check_size(size).map_err(|_| {
            let expected =
                format!("grids that stack to at most {} deep and {} values", Grid::MAX_SIDE, Grid::MAX_VALUES);
            Error::invalid(key, format!("a list whose grids stack to {size:?}"), expected)
        })?;
        Ok(grids)
    }

    pub fn replace(&mut self, recording: &mut Recording, grids: Vec<Grid>) {
        if self.grids.as_ref() == Some(&grids) {
            return;
        }
        self.grids = Some(grids.clone());
        let texture = self.texture();
        recording.commands.push(Command::Create(texture));
        for grid in grids {
            let slice = self.place(&grid).0 as u32;
            recording.commands.push(Command::UploadGrid { texture, slice, grid });
        }
    }

    pub fn texture(&self) -> Texture {
        let size = stacked_size(self.grids.as_deref().unwrap_or_default()).map(|side| side as u32);
        Texture { format: Format::HalfRed, ..Texture::new(self.name, Owner::World, Dimension::D3, size) }
    }

    /// The slice that a grid starts at, and its size.
    pub fn place(&self, grid: &Grid) -> (f32, Vec3) {
        let below = self.grids.iter().flatten().take_while(|other| *other != grid).map(|other| other.size()[2]);
        (below.sum::<usize>() as f32, grid.size().map(|side| side as f32).into())
    }
}
