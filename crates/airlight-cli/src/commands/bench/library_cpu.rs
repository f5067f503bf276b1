//! The CPU time of the library alone. The stage's calls are interleaved with its own, so a second renderer records the
//! same frames, and they are thrown away.

use crate::{gpu::Gpu, shot::Shot, size::Size};
use airlight::{
    Depth,
    wgpu30::{Composite, Frame, Renderer, View, World},
};
use anyhow::Result;
use std::time::Instant;
use wgpu::TextureFormat::{R32Float, Rgba16Float};

pub struct LibraryClock {
    renderer: Renderer,
    world: World,
    view: View,
    /// Colour, depth and target.
    textures: [wgpu::Texture; 3],
}

impl LibraryClock {
    pub fn new(gpu: &Gpu, size: Size) -> Result<Self> {
        let renderer = Renderer::new(&gpu.device)?;
        let textures = [gpu.texture(size, Rgba16Float)?, gpu.texture(size, R32Float)?, gpu.texture(size, Rgba16Float)?];
        Ok(Self { world: World::new(&renderer), view: View::new(&renderer), renderer, textures })
    }

    /// Milliseconds for `update`, `prepare` and `composite`, and for wgpu to encode them.
    pub fn time_ms(&mut self, gpu: &Gpu, shot: &Shot) -> Result<f64> {
        let [color, depth, target] = &self.textures;
        let composite = Composite::new(color, depth, Depth::Linear).with_target(target);
        let frame = Frame::new(&shot.scene.environment, &shot.camera, composite).with_time(shot.time_s);
        let frame = frame.with_quality(shot.scene.quality.clone());
        let start = Instant::now();
        let mut encoder = gpu.encoder();
        self.renderer.render(&mut encoder, &mut self.world, &mut self.view, &frame)?;
        let commands = encoder.finish();
        let elapsed_ms = start.elapsed().as_secs_f64() * 1e3;
        drop(commands);
        // Frees the frame's uploads.
        gpu.submit_and_wait([]).map(|()| elapsed_ms)
    }
}
