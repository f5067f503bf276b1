//! One timed frame, and the sums over many.

use super::series::SeriesSet;
use crate::{gpu::Gpu, shot::Shot};
use airlight::{WaterSurface, wgpu30::Post};
use airlight_io::Scene;
use airlight_stage::{Stage, Statistics, Timings};
use anyhow::{Context, Result};
use std::time::Instant;

/// Parts of the library's total, and how the names of their passes start.
const PARTS: [(&str, &[&str]); 3] =
    [("clouds", &["cloud"]), ("water", &["water"]), ("local", &["local", "lamp", "near", "screen"])];

/// How far the camera drifts along each axis, away from water.
const DRIFT_M: f64 = 20.0;

/// How far the camera may drift and still see the same side of the water, from much the same height.
pub fn drift_m(scene: &Scene) -> Result<f64> {
    let mut surface = WaterSurface::default();
    surface.update(&scene.environment, 0.0)?;
    let point = surface.at(scene.camera.camera(&scene.environment.space, 1.0).position);
    Ok(point.map_or(DRIFT_M, |point| (0.25 * point.depth.abs()).min(DRIFT_M)))
}

/// Sways the camera and the lights about where the scene has them, so that nothing stays cached between frames.
pub fn in_motion(mut scene: Scene, time_s: f64, drift_m: f64, pan: f32, animate_fog: bool) -> Scene {
    let (environment, sway) = (&mut scene.environment, time_s.sin());
    let position = scene.camera.camera(&environment.space, 1.0).position;
    let drift = 0.5 * drift_m * (1.0 - time_s.cos()) / environment.space.metres_per_unit;
    scene.camera.position = Some(position.map(|coordinate| coordinate + drift));
    scene.camera.azimuth += f64::from(pan) * sway;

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

pub struct Measurement {
    timings: Timings,
    cpu_ms: f64,
    statistics: Statistics,
}

/// Records a frame, which has yet to be submitted.
pub fn record(
    gpu: &Gpu,
    stage: &mut Stage,
    shot: &Shot,
    target: &wgpu::Texture,
    blended: bool,
) -> Result<wgpu::CommandBuffer> {
    let mut encoder = gpu.encoder();
    let radiance = stage.render(&mut encoder, &shot.frame().with_in_place(blended))?;
    let settings = shot.scene.post.clone().unwrap_or_default();
    stage.post(&mut encoder, Post::new(&radiance, target).with_settings(settings))?;
    Ok(encoder.finish())
}

/// Runs what `record` gives. The stage has started timing.
pub fn time(
    gpu: &Gpu,
    stage: &mut Stage,
    record: impl FnOnce(&mut Stage) -> Result<wgpu::CommandBuffer>,
) -> Result<Measurement> {
    let start = Instant::now();
    let commands = record(stage)?;
    let cpu_ms = start.elapsed().as_secs_f64() * 1e3;
    let mut readback = gpu.encoder();
    let timings = stage.finish_timing(&mut readback);
    gpu.submit_and_wait([commands, readback.finish()])?;
    Ok(Measurement { timings, cpu_ms, statistics: stage.statistics() })
}

/// The totals of frames whose calls were timed. Particles cost what they cover, so they are kept apart.
pub fn tabulate_calls(measured: &[Measurement]) -> Result<SeriesSet> {
    let mut totals = SeriesSet::new(measured.len());
    for (frame, Measurement { timings, .. }) in measured.iter().enumerate() {
        for call in timings.library().context("the GPU gave no timestamps")? {
            let names: &[&str] = match call.call {
                "particles" => &[],
                "post" => &["library with post"],
                _ => &["library with post", "library"],
            };
            names.iter().chain([&call.call]).for_each(|name| totals.add(name, frame, call.duration_ms));
        }
    }
    Ok(totals)
}

/// The times of each pass. Their sums go to `totals`.
pub fn tabulate_passes(measured: &[Measurement], totals: &mut SeriesSet) -> Result<SeriesSet> {
    let mut passes = SeriesSet::new(measured.len());
    for (frame, Measurement { timings, cpu_ms, .. }) in measured.iter().enumerate() {
        let (library, stage) = timings.library().zip(timings.stage()).context("the GPU gave no timestamps")?;
        for pass in library {
            passes.add(&format!("{}: {}", pass.call, pass.name), frame, pass.duration_ms);
            let parts = PARTS.iter().filter(|(_, starts)| starts.iter().any(|start| pass.name.starts_with(start)));
            parts.for_each(|(part, _)| totals.add(part, frame, pass.duration_ms));
        }
        for pass in stage {
            passes.add(&format!("stage: {}", pass.name), frame, pass.duration_ms);
            totals.add("stage", frame, pass.duration_ms);
        }
        totals.add("cpu", frame, *cpu_ms);
    }
    Ok(passes)
}

pub fn mean_counts(measured: &[Measurement]) -> Vec<(&'static str, u64)> {
    let mean = |count: fn(&Statistics) -> u64| {
        let (sum, frames) = (measured.iter().map(|frame| count(&frame.statistics)).sum::<u64>(), measured.len() as u64);
        (sum + frames / 2) / frames
    };
    vec![
        ("instances", mean(|counts| counts.instances)),
        ("outside_frustum", mean(|counts| counts.outside_frustum)),
        ("in_fog", mean(|counts| counts.in_fog)),
        ("occluded", mean(|counts| counts.occluded)),
        ("too_small", mean(|counts| counts.too_small)),
        ("drawn", mean(|counts| counts.drawn)),
        ("triangles", mean(|counts| counts.triangles)),
        ("draws", mean(|counts| counts.draws)),
        ("shadow_triangles", mean(|counts| counts.shadow_triangles)),
        ("lights", mean(|counts| counts.lights)),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use airlight_io::SceneFile;

    #[test]
    fn the_camera_moves_but_stays_on_its_side_of_the_water() {
        for height_m in [-4.0, 2.0] {
            let text = format!("camera.position = [0, {height_m}, 0]\nwater = [{{ wind_speed = 0 }}]");
            let scene = SceneFile::parse("", text.as_bytes()).unwrap().at(0.0).unwrap();
            let furthest = in_motion(scene.clone(), std::f64::consts::PI, drift_m(&scene).unwrap(), 5.0, false);
            let [_, moved_m, _] = furthest.camera.position.unwrap();
            assert!((moved_m - height_m - 0.25 * f64::abs(height_m)).abs() < 1e-6, "{moved_m}");
        }
    }
}
