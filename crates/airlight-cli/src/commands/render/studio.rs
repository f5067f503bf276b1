//! Makes stills on the stage.

use crate::{
    darkroom::Darkroom,
    gpu::Gpu,
    report::Progress,
    shot::Shot,
    size::Size,
    source::SceneSource,
    still::{self, LastAir},
};
use airlight::{Environment, wgpu30::Post};
use airlight_io::{AntiAliasing, Picture, Scene};
use airlight_stage::{Frame, HdrFormat, Output, Scenery, Stage, Surfaces, jittered_cameras};
use anyhow::Result;
use glam::Vec4;

/// Frames that are kept back for the edges of scenery, however long clouds take to settle.
const RESERVED_SAMPLES: u32 = 8;

/// What a still's clouds start from.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Cold,
    /// The frame before.
    Following,
    /// Another pass of the same frame.
    Settled,
}

pub struct Studio<'a> {
    source: &'a SceneSource,
    gpu: Gpu,
    stage: Stage,
    scenery: Scenery,
    last_air: LastAir,
    samples: u32,
    /// Draws two frames of the bare scenery for its motion, which would cost `stage` its clouds.
    stand_in: Option<Stage>,
}

impl<'a> Studio<'a> {
    pub fn open(source: &'a SceneSource, size: Size, samples: u32) -> Result<Self> {
        let gpu = Gpu::open(wgpu::Features::empty())?;
        gpu.check_size(size)?;
        let (stage, (scenery, last_air, stand_in)) = (Stage::new(&gpu.device)?, Default::default());
        Ok(Self { source, gpu, stage, scenery, last_air, samples, stand_in })
    }

    pub fn set_scene(&mut self, shot: &Shot) -> Result<&Scenery> {
        self.scenery = self.source.scenery(&self.scenery, &shot.scene)?;
        self.stage.set_scenery(&self.gpu.queue, &self.scenery)?;
        Ok(&self.scenery)
    }

    /// Lets the clouds settle, and gives the mean of the frames after that.
    pub fn still(&mut self, shot: &Shot, output: Output, start: Start, progress: &Progress) -> Result<Picture> {
        let has_edges = !self.scenery.is_empty() && shot.scene.stage.anti_aliasing != Some(AntiAliasing::None);
        let samples = if has_edges && output == Output::Color { self.samples } else { 1 };
        let mut frame = shot.frame().with_format(HdrFormat::Full).with_output(output);
        // A still is smoothed by the mean below.
        frame.settings.anti_aliasing = None;
        let Self { gpu, stage, .. } = self;
        match (start, self.last_air.changes_to(frame.environment)) {
            (Start::Cold, true) => stage.reset(),
            (Start::Cold, false) => stage.cut(),
            (Start::Following, _) => stage.forget_drift(),
            (Start::Settled, _) => {}
        }

        let settles = still::has_clouds(frame.environment) && (output.is_light() || output == Output::Transmittance);
        let settling_frames = match start {
            Start::Cold if settles => still::MAX_FRAMES - samples.min(RESERVED_SAMPLES),
            Start::Following if settles => still::FOLLOWING_FRAMES - 1,
            _ => 0,
        };
        let mut spent = 0;
        while spent < settling_frames && (spent == 0 || !stage.is_settled()) {
            let is_new = start == Start::Following && spent == 0;
            draw(gpu, stage, &frame.clone().with_surfaces(if is_new { Surfaces::Drawn } else { Surfaces::Kept }))?;
            spent += 1;
            progress.show(spent as f32 / (still::MAX_FRAMES + 1) as f32);
        }

        let samples = samples.min(still::MAX_FRAMES - spent);
        let [width, height] = shot.size.as_usize();
        let mut mean = vec![[0.0; 4]; width * height];
        for (done, camera) in (spent + 1..).zip(jittered_cameras(&shot.camera, shot.size.0, samples)) {
            let surfaces = if samples > 1 { Surfaces::Jittered(&camera) } else { Surfaces::Drawn };
            let mut frame = frame.clone().with_surfaces(surfaces);
            if !settles {
                frame.camera = &camera;
            }
            let texture = draw(gpu, stage, &frame)?;
            for (sum, pixel) in mean.iter_mut().zip(gpu.download::<Vec4>(&texture)?) {
                *sum = (Vec4::from(*sum) + pixel / samples as f32).into();
            }
            progress.show(done as f32 / (spent + samples + 1) as f32);
        }
        Ok(if output.is_light() { shot.picture(mean) } else { Picture::new([width, height], mean) })
    }

    /// Gives `post` the motion of the scene's models since the previous frame.
    pub fn find_motion(&mut self, shot: &Shot) -> Result<()> {
        let Some(previous) = shot.previous.as_ref().filter(|_| can_move(&shot.scene)) else {
            self.stand_in = None;
            return Ok(());
        };
        let stage = match &mut self.stand_in {
            Some(stage) => stage,
            None => self.stand_in.insert(Stage::new(&self.gpu.device)?),
        };
        stage.cut();
        for (shot, scenery) in
            [(&**previous, &self.source.scenery(&self.scenery, &previous.scene)?), (shot, &self.scenery)]
        {
            let (mut bare, own) = (Environment::default(), &shot.scene.environment);
            (bare.space, bare.sky, bare.waters) = (own.space.clone(), own.sky.clone(), own.waters.clone());
            (bare.wakes, bare.splashes) = (own.wakes.clone(), own.splashes.clone());
            let mut frame = shot.frame().with_output(Output::Motion);
            frame.environment = &bare;
            frame.settings.culling.occlusion = false;
            stage.set_scenery(&self.gpu.queue, scenery)?;
            draw(&self.gpu, stage, &frame)?;
        }
        Ok(())
    }
}

fn can_move(scene: &Scene) -> bool {
    !scene.models.is_empty() || (!scene.scatters.is_empty() && !scene.environment.waters.is_empty())
}

fn draw(gpu: &Gpu, stage: &mut Stage, frame: &Frame) -> Result<wgpu::Texture> {
    let mut encoder = gpu.encoder();
    let texture = stage.render(&mut encoder, frame)?;
    gpu.run(encoder).map(|()| texture)
}

impl Darkroom for Studio<'_> {
    fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    fn post(&mut self, post: Post) -> Result<()> {
        let mut post: Post = post;
        post.motion = self.stand_in.as_ref().and_then(Stage::motion).map(Into::into);
        let mut encoder = self.gpu.encoder();
        self.stage.post(&mut encoder, post)?;
        self.gpu.run(encoder)
    }
}
