//! `airlight bench`

mod ballast;
mod frame;
mod instances;
mod library_cpu;
mod series;
mod stereo;
mod street;
mod traffic;

use crate::{
    args::{BenchArgs, Pass},
    gpu::Gpu,
    report::{Progress, Report},
    shot::Shot,
    source::SceneSource,
};
use airlight::Quality;
use airlight_io::Scene;
use airlight_stage::{Scenery, Stage};
use anyhow::{Context, Result, ensure};
use ballast::Ballast;
use frame::{drift_m, in_motion, mean_counts, tabulate_calls, tabulate_passes};
use library_cpu::LibraryClock;
use serde_json::{Value, json};
use series::SeriesSet;
use std::time::Instant;
use street::Street;

const WARM_UP_FRAMES: u32 = 60;
const FRAMES_PER_SECOND: f64 = 60.0;
const MIB: f64 = (1 << 20) as f64;

pub fn run(args: &BenchArgs) -> Result<Report> {
    let mut bench = Bench::open(args)?;
    if !args.instances.is_empty() {
        return instances::run(bench);
    }
    if args.stereo {
        return stereo::run(bench);
    }
    if args.traffic {
        return traffic::run(bench);
    }
    // First, while no shader has been compiled.
    let (first_frame_s, cpu) = bench.measure_library_cpu()?;
    let mut run = bench.measure(|_| ())?;
    run.totals.all.extend(cpu.all);
    let [library_mib, stage_mib] = [run.library_bytes, run.stage_bytes].map(|bytes| bytes as f64 / MIB);
    let mut text = format!(
        "{}; the library holds {library_mib:.1} MiB and the stage {stage_mib:.1} MiB\n\
         Its first frame took {first_frame_s:.2} s\n\n{}\n{}",
        bench.heading(),
        run.passes.to_table("pass"),
        run.totals.to_table("total")
    );
    if run.count("instances") > 0 {
        text += &format!("\n{:<36} {:>10}\n", "count", "mean");
        text.extend(run.counts.iter().map(|(name, count)| format!("{name:<36} {count:>10}\n")));
    }
    let mut found = run.to_json();
    found["first_frame_s"] = json!(first_frame_s);
    Ok(bench.report(text, found))
}

struct Bench<'a> {
    args: &'a BenchArgs,
    source: SceneSource,
    quality: Quality,
    gpu: Gpu,
    stage: Stage,
    scenery: Scenery,
    street: Street,
    drift_m: f64,
    /// Volumes and lights, with the scene's own.
    local_counts: [usize; 2],
    ballast: Option<Ballast>,
    warm_up: u32,
    progress: Progress,
}

type Record<'a> = &'a dyn Fn(&mut Stage) -> Result<wgpu::CommandBuffer>;

/// What one measurement found.
struct Run {
    passes: SeriesSet,
    totals: SeriesSet,
    /// The means of the stage's statistics.
    counts: Vec<(&'static str, u64)>,
    library_bytes: u64,
    stage_bytes: u64,
    scenery_bytes: u64,
}

impl<'a> Bench<'a> {
    fn open(args: &'a BenchArgs) -> Result<Self> {
        let source = SceneSource::open(&args.scene, &args.overrides)?;
        let mut scene = source.file.at(0.0)?;
        ensure!(args.pan.abs() <= 3600.0, "--pan must be from -3600 to 3600 degrees a second");
        ensure!(!args.animate_fog || scene.environment.fog.is_some(), "--animate-fog needs a scene with [fog]");
        if !args.instances.is_empty() {
            instances::check(&scene)?;
        }
        let (mut scenery, mut street) = (Scenery::default(), Street::default());
        if args.volumes + args.lights > 0 {
            scenery = source.scenery(&scenery, &scene)?;
            street = Street::new(&scene, &scenery, args.size.aspect(), [args.volumes, args.lights]);
            street.add_to(&mut scene.environment);
            scene.environment.validate().context("with --volumes and --lights added to the scene's own")?;
        }
        let local_counts = [scene.environment.volumes.len(), scene.environment.lights.len()];
        let drift_m = drift_m(&scene)?;
        let gpu = Gpu::open(wgpu::Features::TIMESTAMP_QUERY)?;
        let ballast = (!gpu.is_software()).then(|| Ballast::new(&gpu)).transpose()?;
        let warm_up = if gpu.is_software() { 2 } else { WARM_UP_FRAMES };
        let runs =
            if args.stereo || args.traffic { 1 } else { 2 * (instances::RUNS_PER_COUNT * args.instances.len()).max(1) };
        let mut progress = Progress::new("timing", runs * (warm_up + args.frames) as usize);
        progress.warn(gpu.is_software().then_some("this adapter is software, so its times say nothing about a GPU"));
        let (stage, quality) = (Stage::new(&gpu.device)?, scene.quality);
        Ok(Self {
            args,
            source,
            quality,
            gpu,
            stage,
            scenery,
            street,
            drift_m,
            local_counts,
            ballast,
            warm_up,
            progress,
        })
    }

    fn shot(&self, index: u32) -> Result<Shot> {
        let time_s = f64::from(index) / FRAMES_PER_SECOND;
        let mut scene =
            in_motion(self.source.file.at(time_s)?, time_s, self.drift_m, self.args.pan, self.args.animate_fog);
        self.street.add_to(&mut scene.environment);
        Ok(Shot::new(scene, self.args.size, self.args.size.aspect(), time_s, Pass::Color))
    }

    /// Plays the scene as `change` leaves it, from a cold start. `each` runs a frame, given whether it is past the warm-up
    /// and the means to record it.
    fn play<T>(
        &mut self,
        change: &impl Fn(&mut Scene),
        each: impl Fn(&Gpu, &mut Stage, bool, Record) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (target, mut found) = (self.gpu.texture(self.args.size, wgpu::TextureFormat::Rgba8Unorm)?, Vec::new());
        self.stage.reset();
        for index in 0..self.warm_up + self.args.frames {
            let mut shot = self.shot(index)?;
            change(&mut shot.scene);
            let Self { args, source, gpu, stage, .. } = self;
            self.scenery = source.scenery(&self.scenery, &shot.scene)?;
            stage.set_scenery(&gpu.queue, &self.scenery)?;
            // The ballast runs while this frame is recorded.
            gpu.queue.submit(self.ballast.iter().map(|ballast| ballast.record(gpu).finish()));
            let record = |stage: &mut Stage| frame::record(gpu, stage, &shot, &target, args.blended);
            found.push(each(gpu, stage, index >= self.warm_up, &record)?);
            self.progress.finish_step();
        }
        Ok(found.split_off(self.warm_up as usize))
    }

    /// Times the same frames twice: call by call, and then pass by pass.
    fn measure(&mut self, change: impl Fn(&mut Scene)) -> Result<Run> {
        let calls = self.play(&change, |gpu, stage, _, record| {
            stage.renderer().start_timing_calls(&gpu.queue)?;
            frame::time(gpu, stage, record)
        })?;
        let measured = self.play(&change, |gpu, stage, _, record| {
            stage.start_timing(&gpu.queue)?;
            frame::time(gpu, stage, record)
        })?;
        let mut totals = tabulate_calls(&calls)?;
        let (passes, counts) = (tabulate_passes(&measured, &mut totals)?, mean_counts(&measured));
        let (library_bytes, stage_bytes) = (self.stage.library_gpu_bytes(), self.stage.gpu_bytes());
        Ok(Run { passes, totals, counts, library_bytes, stage_bytes, scenery_bytes: self.scenery.instance_bytes() })
    }

    /// Also gives the seconds that the first frame took, until it had run.
    fn measure_library_cpu(&mut self) -> Result<(f64, SeriesSet)> {
        self.scenery = self.source.scenery(&self.scenery, &self.shot(0)?.scene)?;
        self.stage.set_scenery(&self.gpu.queue, &self.scenery)?;
        let (mut clock, mut first_s) = (LibraryClock::new(&self.gpu, self.args.size)?, None);
        let mut totals = SeriesSet::new(self.args.frames as usize);
        for index in 0..self.warm_up + self.args.frames {
            let mut shot = self.shot(index)?;
            shot.scene.environment = self.scenery.with_bed(&shot.scene.environment).into_owned();
            shot.scene.environment = self.stage.lit_environment(&shot.frame())?;
            let start = Instant::now();
            let [calls_ms, encoded_ms] = clock.time_ms(&self.gpu, &shot)?;
            first_s.get_or_insert(start.elapsed().as_secs_f64());
            if let Some(frame) = index.checked_sub(self.warm_up) {
                totals.add("library cpu", frame as usize, calls_ms);
                totals.add("library cpu with wgpu", frame as usize, encoded_ms);
            }
        }
        Ok((first_s.unwrap_or_default(), totals))
    }

    fn driver(&self) -> String {
        format!("{}, {} {}", self.gpu.adapter.backend, self.gpu.adapter.driver, self.gpu.adapter.driver_info)
    }

    fn heading(&self) -> String {
        let [width, height] = self.args.size.0;
        let local = match self.local_counts {
            [0, 0] => String::new(),
            [volumes, lights] => format!(", {volumes} volumes, {lights} lights"),
        };
        format!("{} ({})\n{width}x{height}, {} frames{local}", self.gpu.adapter.name, self.driver(), self.args.frames)
    }

    /// Puts the conditions before the object `found`.
    fn report(self, text: String, found: Value) -> Report {
        let mut json = json!({
            "adapter": self.gpu.adapter.name,
            "driver": self.driver(),
            "size": self.args.size.0,
            "frames": self.args.frames,
            "quality": self.quality,
            "volumes": self.local_counts[0],
            "lights": self.local_counts[1],
            "blended": self.args.blended,
            "animate_fog": self.args.animate_fog,
        });
        found.as_object().into_iter().flatten().for_each(|(key, value)| json[key] = value.clone());
        json["warnings"] = json!(self.progress.finish());
        Report { text, json }
    }
}

impl Run {
    fn count(&self, name: &str) -> u64 {
        self.counts.iter().find(|(known, _)| *known == name).map_or(0, |(_, count)| *count)
    }

    fn to_json(&self) -> Value {
        json!({
            "library_memory_mib": self.library_bytes as f64 / MIB,
            "stage_memory_mib": self.stage_bytes as f64 / MIB,
            "instance_memory_mib": self.scenery_bytes as f64 / MIB,
            "counts": Value::from_iter(self.counts.iter().copied()),
            "passes": self.passes.to_json(),
            "totals": self.totals.to_json(),
        })
    }
}
