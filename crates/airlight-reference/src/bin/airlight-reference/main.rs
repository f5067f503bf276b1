//! Traces a scene file to an EXR image.

mod scene_file;

use std::path::PathBuf;

use airlight_reference::{Sampling, Tracer};
use anyhow::{Context, Result};
use clap::Parser;

/// Path-traces the sky, fog, volumes and flat water of an Airlight scene, as a standard to judge the real-time picture by.
///
/// Keys that it cannot trace are refused. The sun's disc is never drawn.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  airlight-reference dusk.toml -o dusk.exr --size 128x64 --samples 4096")]
struct Arguments {
    /// The scene file
    scene: PathBuf,
    /// The EXR file to write, in scene-linear radiance
    #[arg(short, long)]
    output: PathBuf,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "128x64", value_parser = parse_size)]
    size: (u32, u32),
    /// Paths for each pixel
    #[arg(long, default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    samples: u32,
    /// The same seed gives the same image
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Leave out light that has scattered more often than this
    #[arg(long)]
    max_order: Option<u32>,
}

fn parse_size(text: &str) -> Result<(u32, u32), &'static str> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (1..=16_384).contains(pixels));
    text.split_once('x')
        .and_then(|(width, height)| side(width).zip(side(height)))
        .ok_or("expected WxH, each from 1 to 16384")
}

fn main() -> Result<()> {
    let Arguments { scene: path, output, size: (width, height), samples, seed, max_order } = Arguments::parse();
    let (scene, camera) = scene_file::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let tracer = Tracer::new(scene).with_context(|| format!("cannot trace {}", path.display()))?;
    let pixels = tracer.image(&camera, width, height, Sampling { samples, seed, max_order });

    let (width, height) = (width as usize, height as usize);
    exr::prelude::write_rgb_file(&output, width, height, |x, y| {
        <(f32, f32, f32)>::from(pixels[y * width + x].mean.as_vec3())
    })
    .with_context(|| format!("cannot write {}", output.display()))?;

    let light: f64 = pixels.iter().map(|pixel| pixel.mean.element_sum()).sum();
    let noise: f64 = pixels.iter().map(|pixel| pixel.standard_error).sum();
    eprintln!("{}: noise {:.2}%", output.display(), 100.0 * noise / light.max(f64::MIN_POSITIVE));
    Ok(())
}
