//! `airlight bench`

mod ballast;
mod series;

use crate::{
    args::{BenchArgs, Pass},
    gpu::Gpu,
    report::{Progress, Report},
    shot::Shot,
    source::SceneSource,
};
use airlight_io::Scene;
use airlight_stage::{Scenery, Stage, Timings};
use anyhow::{Context, Result, ensure};
use ballast::Ballast;
use serde_json::json;
use series::SeriesSet;
use std::time::Instant;

const WARM_UP_FRAMES: u32 = 60;
const FRAMES_PER_SECOND: f64 = 60.0;

pub fn run(args: &BenchArgs) -> Result<Report> {
    let source = SceneSource::open(&args.scene, &args.overrides)?;
    let scene = source.file.at(0.0)?;
    ensure!(!args.animate_fog || scene.environment.fog.is_some(), "--animate-fog needs a scene with [fog]");
    let gpu = Gpu::open(wgpu::Features::TIMESTAMP_QUERY)?;
    let target = gpu.texture(args.size, wgpu::TextureFormat::Rgba8Unorm)?;
    let mut stage = Stage::new(&gpu.device)?;
    stage.set_scenery(&gpu.queue, &source.scenery(&Scenery::default(), &scene)?)?;

    let ballast = (!gpu.is_software()).then(|| Ballast::new(&gpu)).transpose()?;
    let warm_up = if gpu.is_software() { 2 } else { WARM_UP_FRAMES };
    let mut progress = Progress::new("timing", (warm_up + args.frames) as usize);
    progress.warn(gpu.is_software().then_some("this adapter is software, so its times say nothing about a GPU"));

    let mut measured = Vec::new();
    for index in 0..warm_up + args.frames {
        let time_s = f64::from(index) / FRAMES_PER_SECOND;
        let scene = in_motion(source.file.at(time_s)?, time_s, args.animate_fog);
        let shot = Shot::new(scene, args.size, args.size.aspect(), time_s, Pass::Color);
        // The ballast runs while this frame is recorded.
        gpu.queue.submit(ballast.iter().map(|ballast| ballast.record(&gpu).finish()));
        measured.push(time_frame(&gpu, &mut stage, &shot, &target, args.blended)?);
        progress.finish_step();
    }
    let (passes, totals) = tabulate(&measured[warm_up as usize..])?;

    let ([width, height], adapter) = (args.size.0, &gpu.adapter);
    let driver = format!("{}, {} {}", adapter.backend, adapter.driver, adapter.driver_info);
    let memory_mib = stage.library_gpu_bytes() as f64 / f64::from(1 << 20);
    let text = format!(
        "{} ({driver})\n{width}x{height}, {} frames; the library holds {memory_mib:.1} MiB\n\n{}\n{}",
        adapter.name,
        args.frames,
        passes.to_table("pass"),
        totals.to_table("total")
    );
    let json = json!({
        "adapter": adapter.name,
        "driver": driver,
        "size": args.size.0,
        "frames": args.frames,
        "quality": scene.quality,
        "blended": args.blended,
        "animate_fog": args.animate_fog,
        "library_memory_mib": memory_mib,
        "passes": passes.to_json(),
        "totals": totals.to_json(),
        "warnings": progress.finish(),
    });
    Ok(Report { text, json })
}

/// Sways the camera and the lights about where the scene has them, so that nothing stays cached between frames.
fn in_motion(mut scene: Scene, time_s: f64, animate_fog: bool) -> Scene {
    let (environment, sway) = (&mut scene.environment, time_s.sin());
    let position = scene.camera.camera(&environment.space, 1.0).position;
    let drift = 10.0 * (1.0 - time_s.cos()) / environment.space.metres_per_unit;
    scene.camera.position = Some(position.map(|coordinate| coordinate + drift));
    scene.camera.azimuth += 5.0 * sway;

    let swing = |azimuth: &mut f32, elevation: &mut f32| {
        *azimuth += time_s as f32;
        *elevation = (*elevation + sway as f32).clamp(-90.0, 90.0);
    };
    swing(&mut environment.sun.azimuth, &mut environment.sun.elevation);
    environment.moon.iter_mut().for_each(|moon| swing(&mut moon.azimuth, &mut moon.elevation));
    if let Some(fog) = environment.fog.as_mut().filter(|_| animate_fog) {
        fog.extinction *= 0.8 + 0.2 * sway as f32;
    }
    scene
}

struct Measurement {
    timings: Timings,
    cpu_ms: f64,
}

fn time_frame(gpu: &Gpu, stage: &mut Stage, shot: &Shot, target: &wgpu::Texture, blended: bool) -> Result<Measurement> {
    let frame = shot.frame();
    stage.start_timing(&gpu.queue)?;
    let start = Instant::now();
    let mut encoder = gpu.encoder();
    let radiance = stage.render(&mut encoder, &frame.with_in_place(blended))?;
    stage.post(&mut encoder, &radiance, target, &shot.scene.post.clone().unwrap_or_default())?;
    let commands = encoder.finish();
    let cpu_ms = start.elapsed().as_secs_f64() * 1e3;

    let mut readback = gpu.encoder();
    let timings = stage.finish_timing(&mut readback);
    gpu.submit_and_wait([commands, readback.finish()])?;
    Ok(Measurement { timings, cpu_ms })
}

/// The times of each pass, and their totals.
fn tabulate(measured: &[Measurement]) -> Result<(SeriesSet, SeriesSet)> {
    let (mut passes, mut totals) = (SeriesSet::new(measured.len()), SeriesSet::new(measured.len()));
    for (frame, Measurement { timings, cpu_ms }) in measured.iter().enumerate() {
        let (library, stage) = timings.library().zip(timings.stage()).context("the GPU gave no timestamps")?;
        for pass in library {
            passes.add(&format!("{}: {}", pass.call, pass.name), frame, pass.duration_ms);
            totals.add(if pass.call == "post" { "post" } else { "library" }, frame, pass.duration_ms);
            if pass.name.starts_with("cloud") {
                totals.add("clouds", frame, pass.duration_ms);
            }
        }
        for pass in stage {
            passes.add(&format!("stage: {}", pass.name), frame, pass.duration_ms);
            totals.add("stage", frame, pass.duration_ms);
        }
        totals.add("cpu", frame, *cpu_ms);
    }
    Ok((passes, totals))
}
