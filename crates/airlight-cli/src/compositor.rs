//! Runs the library on a plate.

use crate::{
    args::{DepthKind, Pass},
    gpu::Gpu,
    plate::Plate,
    shot::Shot,
    still::{self, LastAir},
};
use airlight::{
    Background, Depth, Output, PostSettings,
    wgpu30::{Composite, Frame, Post, Renderer, View, World},
};
use airlight_io::Picture;
use airlight_stage::without_drift;
use anyhow::Result;
use wgpu::TextureFormat::{R32Float, Rgba8Unorm, Rgba32Float};

pub struct Compositor {
    gpu: Gpu,
    renderer: Renderer,
    world: World,
    view: View,
    last_air: LastAir,
}

impl Compositor {
    pub fn open() -> Result<Self> {
        let gpu = Gpu::open(wgpu::Features::empty())?;
        let renderer = Renderer::new(&gpu.device)?;
        Ok(Self {
            gpu,
            world: World::new(&renderer),
            view: View::new(&renderer),
            renderer,
            last_air: LastAir::default(),
        })
    }

    /// The atmosphere over another renderer's picture.
    pub fn composite(&mut self, shot: &Shot, plate: &Plate, background: Background) -> Result<Picture> {
        let units_per_metre = shot.scene.environment.space.metres_per_unit.recip() as f32;
        let depth: Vec<f32> = plate.depth.values.iter().map(|depth_m| depth_m * units_per_metre).collect();
        let depth = self.gpu.upload(shot.size, R32Float, &depth)?;
        let color = self.gpu.upload(shot.size, Rgba32Float, &shot.pre_exposed(&plate.picture))?;
        let depth_kind = match plate.depth_kind {
            DepthKind::Planar => Depth::Linear,
            DepthKind::Radial => Depth::Radial,
        };
        let output = match shot.pass {
            Pass::Transmittance => Output::Transmittance,
            Pass::Inscatter => Output::Inscatter,
            Pass::Color | Pass::Depth => Output::Color,
        };
        let target = self.gpu.texture(shot.size, Rgba32Float)?;
        let composite = Composite::new(&color, &depth, depth_kind)
            .with_target(&target)
            .with_coverage(plate.has_coverage())
            .with_background(background)
            .with_output(output);
        let mut frame = Frame::new(&shot.scene.environment, &shot.camera, composite).with_time(shot.time_s);
        frame.quality = shot.scene.quality.clone();

        if self.last_air.changes_to(&shot.scene.environment) {
            self.world.reset();
        }
        self.view.reset();
        let mut encoder = self.gpu.encoder();
        self.renderer.update(&mut encoder, &mut self.world, &without_drift(frame.environment), frame.time)?;
        self.gpu.run(encoder)?;

        for _ in 0..still::MAX_FRAMES {
            let mut encoder = self.gpu.encoder();
            self.renderer.render(&mut encoder, &mut self.world, &mut self.view, &frame)?;
            self.gpu.run(encoder)?;
            if self.view.is_settled() {
                break;
            }
        }
        Ok(shot.picture(self.gpu.download(&target)?))
    }

    /// The sRGB codes of the last composite's `picture` after exposure and tone mapping, with straight alpha.
    pub fn tone_map(&mut self, shot: &Shot, picture: &Picture, settings: PostSettings) -> Result<Vec<[u8; 4]>> {
        let source = self.gpu.upload(shot.size, Rgba32Float, &shot.pre_exposed(picture))?;
        let target = self.gpu.texture(shot.size, Rgba8Unorm)?;
        let mut encoder = self.gpu.encoder();
        let post = Post::new(&source, &target).with_settings(settings).with_coverage(picture.has_alpha);
        self.renderer.post(&mut encoder, &mut self.view, &post)?;
        self.gpu.run(encoder)?;
        self.gpu.download(&target)
    }
}
