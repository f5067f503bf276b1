//! The meshes that a view holds on the GPU, in one buffer.

use super::OccluderMesh;
use crate::gpu::{Buffer, Command, Owner, Recording};
use std::collections::HashMap;

/// A small pool would fill up, and be uploaded again, every few frames.
const FEWEST_WORDS: usize = 1 << 16;
const MOST_WORDS: usize = 3 * OccluderMesh::MAX_ELEMENTS;

#[derive(Debug, Default)]
pub struct Pool {
    /// The first word of each mesh, by its id. The handle keeps that id from being reused.
    held: HashMap<usize, (OccluderMesh, u32)>,
    used: usize,
    capacity: usize,
}

impl Pool {
    pub fn buffer(&self) -> Buffer {
        let bytes = 4 * self.capacity.max(1) as u64;
        Buffer { name: "mesh_words", owner: Owner::View, wgsl_type: "array<u32>", bytes }
    }

    /// Appends those of `meshes` that it lacks. When it is full it starts again, and so drops all others.
    pub fn hold(&mut self, recording: &mut Recording, meshes: &[OccluderMesh]) {
        let words = |mesh: &OccluderMesh| mesh.shape().words.len();
        let lacking: usize = meshes.iter().filter(|mesh| !self.held.contains_key(&mesh.id())).map(words).sum();
        if self.used + lacking > self.capacity {
            let capacity = (2 * meshes.iter().map(words).sum::<usize>()).clamp(FEWEST_WORDS, MOST_WORDS);
            *self = Self { capacity, ..Self::default() };
        }
        let (offset, mut bytes) = (4 * self.used as u64, Vec::new());
        for mesh in meshes {
            self.held.entry(mesh.id()).or_insert_with(|| {
                bytes.extend_from_slice(bytemuck::cast_slice(&mesh.shape().words));
                self.used += words(mesh);
                (mesh.clone(), (self.used - words(mesh)) as u32)
            });
        }
        if !bytes.is_empty() {
            recording.commands.push(Command::UploadPart { buffer: self.buffer(), offset, bytes });
        }
    }

    pub fn first_word(&self, mesh: &OccluderMesh) -> u32 {
        self.held[&mesh.id()].1
    }
}
