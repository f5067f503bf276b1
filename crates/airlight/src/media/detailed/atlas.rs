//! Stacks grids in one texture, since a shader cannot choose among many.

use crate::Grid;
use crate::gpu::{Command, Dimension, Format, Owner, Recording, Texture};
use glam::Vec3;

#[derive(Debug)]
pub struct Atlas {
    name: &'static str,
    /// One above the other along z. None until the texture exists.
    grids: Option<Vec<Grid>>,
}

impl Atlas {
    pub fn new(name: &'static str) -> Self {
        Self { name, grids: None }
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
        let size = Grid::stacked_size(self.grids.as_deref().unwrap_or_default()).map(|side| side as u32);
        Texture { format: Format::HalfRed, ..Texture::new(self.name, Owner::World, Dimension::D3, size) }
    }

    /// The slice that a grid starts at, and its size.
    pub fn place(&self, grid: &Grid) -> (f32, Vec3) {
        let below = self.grids.iter().flatten().take_while(|other| *other != grid).map(|other| other.size()[2]);
        (below.sum::<usize>() as f32, grid.size().map(|side| side as f32).into())
    }
}
