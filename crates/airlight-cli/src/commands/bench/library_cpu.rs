//! The CPU time of the library alone. The stage's calls are interleaved with its own, so a second renderer draws the
//! same frames over blank textures.

use crate::{gpu::Gpu, shot::Shot, size::Size};
use airlight::{
    Depth, ShadowMap,
    wgpu30::{Composite, Frame, Renderer, ShadowMaps, View, World},
};
use airlight_io::ShadowFilter;
use anyhow::Result;
use std::time::Instant;
use wgpu::TextureFormat::{R32Float, Rgba8Unorm, Rgba16Float};

/// As many as the stage has.
const CASCADES: usize = 4;

pub struct LibraryClock {
    renderer: Renderer,
    world: World,
    view: View,
    /// Colour, depth, target and screen.
    textures: [wgpu::Texture; 4],
}

impl LibraryClock {
    pub fn new(gpu: &Gpu, size: Size) -> Result<Self> {
        let renderer = Renderer::new(&gpu.device)?;
        let texture = |format| gpu.texture(size, format);
        let textures = [texture(Rgba16Float)?, texture(R32Float)?, texture(Rgba16Float)?, texture(Rgba8Unorm)?];
        Ok(Self { world: World::new(&renderer), view: View::new(&renderer), renderer, textures })
    }

    /// Milliseconds for all of a frame's calls, and for those with wgpu's `finish`, which encodes them.
    pub fn time_ms(&mut self, gpu: &Gpu, shot: &Shot) -> Result<[f64; 2]> {
        let ([color, depth, target, screen], scene) = (&self.textures, &shot.scene);
        let composite = Composite::new(color, depth, Depth::Linear).with_target(target);
        let frame = Frame::new(&scene.environment, &shot.camera, composite).with_time(shot.time_s);
        let mut frame = frame.with_quality(scene.quality.clone()).with_post(screen);
        frame.post_settings = scene.post.clone().unwrap_or_default();
        let maps = vec![ShadowMap::new(glam::Mat4::IDENTITY.to_cols_array_2d(), Depth::Standard); CASCADES];
        let has_casters = !(scene.models.is_empty() && scene.scatters.is_empty());
        if has_casters && scene.stage.shadows != ShadowFilter::Off {
            frame.shadow_maps = Some(ShadowMaps::new(depth, &maps, 100.0));
        }
        let (mut encoder, start) = (gpu.encoder(), Instant::now());
        self.renderer.render(&mut encoder, &mut self.world, &mut self.view, &frame)?;
        let calls = start.elapsed();
        let commands = encoder.finish();
        let elapsed_ms = [calls, start.elapsed()].map(|elapsed| elapsed.as_secs_f64() * 1e3);
        gpu.submit_and_wait([commands]).map(|()| elapsed_ms)
    }
}
