//! `airlight render`

use crate::{
    args::{Pass, RenderArgs, Show},
    files::OutputFormat,
    gpu::Gpu,
    job::Job,
    report::{Progress, Report},
    shot::Shot,
    size::Size,
    source::SceneSource,
    still::{self, LastAir},
    traps,
};
use airlight_io::{AntiAliasing, CameraProjection, Picture};
use airlight_stage::{Frame, HdrFormat, Output, Scenery, Stage, Surfaces, jittered_cameras};
use anyhow::Result;
use glam::Vec4;
use wgpu::TextureFormat::{Rgba8Unorm, Rgba32Float};

/// Frames that are kept back for the edges of scenery, however long clouds take to settle.
const RESERVED_SAMPLES: u32 = 8;

pub fn run(args: &RenderArgs) -> Result<Report> {
    let source = SceneSource::open(&args.scene, &args.overrides)?;
    let job = Job::new(&args.output, &source)?;
    let size = args.size.unwrap_or(match source.file.at(job.frames[0].time_s)?.camera.projection {
        CameraProjection::Equirect => Size([2048, 1024]),
        _ => Size([1920, 1080]),
    });
    let gpu = Gpu::open(wgpu::Features::empty())?;
    gpu.check_size(size)?;
    let mut stage = Stage::new(&gpu.device)?;
    let mut scenery = Scenery::default();
    let mut last_air = LastAir::default();

    job.run("rendering", |frame, progress| {
        let shot = Shot::new(source.file.still_at(frame.time_s)?, size, size.aspect(), frame.time_s, args.output.pass);
        scenery = source.scenery(&scenery, &shot.scene)?;
        stage.set_scenery(&gpu.queue, &scenery)?;
        progress.warn(traps::in_scene(&source.file, &shot));
        progress.warn(scenery.terrain().and_then(|terrain| traps::in_terrain(terrain, &shot)));

        let output = output(shot.pass, args.show);
        let has_edges = !scenery.is_empty() && shot.scene.stage.anti_aliasing != Some(AntiAliasing::None);
        let samples = if has_edges && output == Output::Color { args.samples } else { 1 };
        if last_air.changes_to(&shot.scene.environment) {
            stage.reset();
        }
        let picture = still(&gpu, &mut stage, &shot, output, samples, progress)?;
        Ok(match job.format {
            OutputFormat::Exr => picture.to_exr()?,
            OutputFormat::Png if output.is_light() => {
                picture.to_png_with_codes(&tone_map(&gpu, &mut stage, &shot, &picture)?)?
            }
            OutputFormat::Png => picture.to_png()?,
        })
    })
}

fn output(pass: Pass, show: Option<Show>) -> Output {
    match (show, pass) {
        (Some(Show::Normals), _) => Output::Normals,
        (Some(Show::Albedo), _) => Output::Albedo,
        (Some(Show::Cascades), _) => Output::Cascades,
        (Some(Show::Occlusion), _) => Output::Occlusion,
        (None, Pass::Color) => Output::Color,
        (None, Pass::Transmittance) => Output::Transmittance,
        (None, Pass::Inscatter) => Output::Inscatter,
        (None, Pass::Depth) => Output::Depth,
    }
}

/// Lets the clouds settle, and gives the mean of up to `samples` frames after that.
fn still(
    gpu: &Gpu,
    stage: &mut Stage,
    shot: &Shot,
    output: Output,
    samples: u32,
    progress: &Progress,
) -> Result<Picture> {
    let mut frame = shot.frame().with_format(HdrFormat::Full).with_output(output);
    // A still is smoothed by the mean below.
    frame.settings.anti_aliasing = None;
    let draw = |stage: &mut Stage, frame: &Frame| {
        let mut encoder = gpu.encoder();
        let texture = stage.render(&mut encoder, frame)?;
        gpu.run(encoder).map(|()| texture)
    };
    stage.cut();

    let settles = still::has_clouds(frame.environment) && (output.is_light() || output == Output::Transmittance);
    let mut spent = 0;
    while settles && spent + samples.min(RESERVED_SAMPLES) < still::MAX_FRAMES && (spent == 0 || !stage.is_settled()) {
        draw(stage, &frame.clone().with_surfaces(Surfaces::Kept))?;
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
        let texture = draw(stage, &frame)?;
        for (sum, pixel) in mean.iter_mut().zip(gpu.download::<Vec4>(&texture)?) {
            *sum = (Vec4::from(*sum) + pixel / samples as f32).into();
        }
        progress.show(done as f32 / (spent + samples + 1) as f32);
    }
    Ok(if output.is_light() { shot.picture(mean) } else { Picture::new([width, height], mean) })
}

fn tone_map(gpu: &Gpu, stage: &mut Stage, shot: &Shot, picture: &Picture) -> Result<Vec<[u8; 4]>> {
    let source = gpu.upload(shot.size, Rgba32Float, &shot.pre_exposed(picture))?;
    let target = gpu.texture(shot.size, Rgba8Unorm)?;
    let mut encoder = gpu.encoder();
    stage.post(&mut encoder, &source, &target, &shot.scene.post.clone().unwrap_or_default())?;
    gpu.run(encoder)?;
    gpu.download(&target)
}
