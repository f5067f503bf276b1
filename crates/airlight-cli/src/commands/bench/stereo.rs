//! `bench --stereo`: the library's cost for two eyes against one.
//!
//! The stage draws each frame once, and every way of viewing takes that colour and depth. A host's own second drawing,
//! which reprojection saves, is therefore in none of the times.

use super::{Bench, MIB, series::SeriesSet};
use crate::{gpu::Gpu, report::Report, shot::Shot};
use airlight::{
    Depth, Stereo,
    wgpu30::{Composite, Post, Prepare, Renderer, Reproject, View, World},
};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use wgpu::TextureFormat::{R32Float, Rgba8Unorm, Rgba16Float};

const BASELINE_M: f64 = 0.064;

#[derive(Clone, Copy, PartialEq)]
enum Way {
    One,
    Apart,
    Sharing,
    Reprojected,
}

const WAYS: [(Way, &str); 4] = [
    (Way::One, "one view"),
    (Way::Apart, "two views, lit apart"),
    (Way::Sharing, "two views, sharing light"),
    (Way::Reprojected, "two views, reprojected"),
];

/// One way's views of a world of its own.
struct Rig {
    way: Way,
    world: World,
    views: Vec<View>,
}

/// What the views write in turn.
struct Targets {
    eye_color: wgpu::Texture,
    eye_depth: wgpu::Texture,
    fogged: wgpu::Texture,
    display: wgpu::Texture,
}

impl Rig {
    fn new(renderer: &Renderer, way: Way) -> Self {
        let first = View::new(renderer);
        let second = match way {
            Way::One => None,
            Way::Apart => Some(View::new(renderer)),
            Way::Sharing | Way::Reprojected => Some(View::beside(renderer, &first)),
        };
        Self { way, world: World::new(renderer), views: [first].into_iter().chain(second).collect() }
    }

    /// Milliseconds on the GPU for all of the library's passes.
    fn time_ms(
        &mut self,
        gpu: &Gpu,
        renderer: &Renderer,
        shot: &Shot,
        drawn: [&wgpu::Texture; 2],
        targets: &Targets,
    ) -> Result<f64> {
        let (environment, mut commands) = (&shot.scene.environment, gpu.encoder());
        let encoder = &mut commands;
        let baseline = if self.way == Way::One { 0.0 } else { BASELINE_M / environment.space.metres_per_unit };
        let cameras = Stereo::new(baseline as f32, f32::INFINITY).cameras(&shot.camera)?;
        renderer.start_timing_calls(&gpu.queue)?;
        renderer.update(encoder, &mut self.world, environment, shot.time_s)?;
        for (view, camera) in self.views.iter_mut().zip(&cameras) {
            let prepare = Prepare::new(camera, shot.size.0).with_probe(false).with_quality(shot.scene.quality.clone());
            renderer.prepare(encoder, &self.world, view, &prepare)?;
            let mut seen = drawn;
            if self.way == Way::Reprojected {
                seen = [&targets.eye_color, &targets.eye_depth];
                renderer.reproject(encoder, view, &Reproject::new(&shot.camera, drawn, Depth::Linear, seen))?;
            }
            let composite = Composite::new(seen[0], seen[1], Depth::Linear).with_target(&targets.fogged);
            renderer.composite(encoder, &self.world, view, &composite)?;
            let post = Post::new(&targets.fogged, &targets.display).with_depth(seen[1], Depth::Linear);
            renderer.post(encoder, view, &post.with_settings(shot.scene.post.clone().unwrap_or_default()))?;
        }
        let mut readback = gpu.encoder();
        let timings = renderer.finish_timing(&mut readback);
        gpu.submit_and_wait([commands.finish(), readback.finish()])?;
        Ok(timings.passes().context("the GPU gave no timestamps")?.iter().map(|pass| pass.duration_ms).sum())
    }

    fn memory_mib(&self) -> f64 {
        (self.world.gpu_bytes() + self.views.iter().map(View::gpu_bytes).sum::<u64>()) as f64 / MIB
    }
}

pub fn run(mut bench: Bench) -> Result<Report> {
    let (renderer, size) = (Renderer::new(&bench.gpu.device)?, bench.args.size);
    let texture = |format| bench.gpu.texture(size, format);
    let targets = Targets {
        eye_color: texture(Rgba16Float)?,
        eye_depth: texture(R32Float)?,
        fogged: texture(Rgba16Float)?,
        display: texture(Rgba8Unorm)?,
    };
    let (mut rigs, mut times) =
        (WAYS.map(|(way, _)| Rig::new(&renderer, way)), SeriesSet::new(bench.args.frames as usize));
    for index in 0..bench.warm_up + bench.args.frames {
        let mut shot = bench.shot(index)?;
        let (source, gpu, stage) = (&bench.source, &bench.gpu, &mut bench.stage);
        bench.scenery = source.scenery(&bench.scenery, &shot.scene)?;
        stage.set_scenery(&gpu.queue, &bench.scenery)?;
        let mut encoder = gpu.encoder();
        let color = stage.render(&mut encoder, &shot.frame())?;
        gpu.run(encoder)?;
        let drawn = [&color, stage.depth().context("the stage drew nothing")?];
        shot.scene.environment = bench.scenery.with_bed(&shot.scene.environment).into_owned();
        for (rig, (_, name)) in rigs.iter_mut().zip(WAYS) {
            gpu.queue.submit(bench.ballast.iter().map(|ballast| ballast.record(gpu).finish()));
            let elapsed_ms = rig.time_ms(gpu, &renderer, &shot, drawn, &targets)?;
            index.checked_sub(bench.warm_up).into_iter().for_each(|frame| times.add(name, frame as usize, elapsed_ms));
        }
        bench.progress.finish_step();
    }
    let memory = || rigs.iter().zip(WAYS).map(|(rig, (_, name))| (name, rig.memory_mib()));
    let mut text = format!("{}\n\n{}\n", bench.heading(), times.to_table("library, with post"));
    text.extend(memory().map(|(name, mib)| format!("{name:<36} {mib:>10.1} MiB\n")));
    let found = json!({ "totals": times.to_json(), "library_memory_mib": Value::from_iter(memory()) });
    Ok(bench.report(text, found))
}
