//! `airlight render`

mod jitter;

use crate::{
    args::{Pass, RenderArgs},
    files::OutputFormat,
    gpu::Gpu,
    job::Job,
    report::{Progress, Report},
    shot::Shot,
    size::Size,
    source::SceneSource,
    traps,
};
use airlight_io::{CameraProjection, Picture};
use airlight_stage::{Frame, HdrFormat, Output, Stage};
use anyhow::Result;
use glam::Vec4;
use wgpu::TextureFormat::{Rgba8Unorm, Rgba32Float};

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
    let (mut terrain_settings, mut terrain) = (None, None);

    job.run("rendering", |frame, progress| {
        let shot = Shot::new(source.file.still_at(frame.time_s)?, size, size.aspect(), frame.time_s, args.output.pass);
        if terrain_settings != shot.scene.terrain {
            terrain_settings.clone_from(&shot.scene.terrain);
            terrain = terrain_settings.as_ref().map(|settings| source.terrain(settings)).transpose()?;
            stage.set_terrain(&gpu.queue, terrain.as_ref())?;
        }
        progress.warn(traps::in_scene(&source.file, &shot));
        progress.warn(terrain.as_ref().and_then(|terrain| traps::in_terrain(terrain, &shot)));

        let samples = if terrain.is_some() && shot.pass == Pass::Color { args.samples } else { 1 };
        let picture = still(&gpu, &mut stage, &shot, samples, progress)?;
        Ok(match job.format {
            OutputFormat::Exr => picture.to_exr()?,
            OutputFormat::Png if shot.pass.is_light() => {
                picture.to_png_with_codes(&tone_map(&gpu, &mut stage, &shot, &picture)?)?
            }
            OutputFormat::Png => picture.to_png()?,
        })
    })
}

/// The mean of `samples` frames from a cold start.
fn still(gpu: &Gpu, stage: &mut Stage, shot: &Shot, samples: u32, progress: &Progress) -> Result<Picture> {
    let output = match shot.pass {
        Pass::Color => Output::Color,
        Pass::Transmittance => Output::Transmittance,
        Pass::Inscatter => Output::Inscatter,
        Pass::Depth => Output::Depth,
    };
    let [width, height] = shot.size.as_usize();
    let mut mean = vec![[0.0; 4]; width * height];
    stage.reset();
    for (done, camera) in (1..).zip(jitter::cameras(&shot.camera, shot.size, samples)) {
        let frame = Frame::new(&shot.scene.environment, &camera, shot.size.0).with_time(shot.time_s);
        let mut encoder = gpu.encoder();
        let texture = stage.render(&mut encoder, &frame.with_format(HdrFormat::Full).with_output(output))?;
        gpu.run(encoder)?;
        for (sum, pixel) in mean.iter_mut().zip(gpu.download::<Vec4>(&texture)?) {
            *sum = (Vec4::from(*sum) + pixel / samples as f32).into();
        }
        progress.show(done as f32 / (samples + 1) as f32);
    }
    Ok(shot.picture(mean))
}

fn tone_map(gpu: &Gpu, stage: &mut Stage, shot: &Shot, picture: &Picture) -> Result<Vec<[u8; 4]>> {
    let source = gpu.upload(shot.size, Rgba32Float, &shot.pre_exposed(picture))?;
    let target = gpu.texture(shot.size, Rgba8Unorm)?;
    let mut encoder = gpu.encoder();
    stage.post(&mut encoder, &source, &target, &shot.scene.post.clone().unwrap_or_default())?;
    gpu.run(encoder)?;
    gpu.download(&target)
}
