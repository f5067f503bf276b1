//! `airlight bake noise`

use crate::{files, gpu::Gpu, report::Report};
use airlight::{
    Noise,
    wgpu30::{Renderer, World},
};
use airlight_io::{Picture, WriteError, write_npy};
use anyhow::{Context, Result, bail};
use serde_json::json;
use std::path::Path;

/// Slices in one row of a sheet.
const SHEET_COLUMNS: usize = 16;

pub fn run(output: &Path) -> Result<Report> {
    let encode = match output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("npy") => array,
        Some("png") => png_sheet,
        Some("exr") => exr_sheet,
        _ => bail!("the output {} must end in .npy, .png or .exr", output.display()),
    };
    files::check_writable(output)?;

    let gpu = Gpu::open(wgpu::Features::empty())?;
    let renderer = Renderer::new(&gpu.device)?;
    let (mut world, mut encoder) = (World::new(&renderer), gpu.encoder());
    let pending = renderer.bake_noise(&mut encoder, &mut world);
    gpu.run(encoder)?;
    let noise = pending.get().context("cannot read the noise back from the GPU")?;

    files::replace(output, &encode(noise)?)?;
    let name = output.display().to_string();
    Ok(Report { text: format!("wrote {name}\n"), json: json!({ "outputs": [name], "size": noise.size }) })
}

fn array(noise: &Noise) -> Result<Vec<u8>, WriteError> {
    let [width, height, depth] = noise.size.map(|side| side as u64);
    write_npy(&[depth, height, width, 4], noise.texels.as_flattened())
}

fn png_sheet(noise: &Noise) -> Result<Vec<u8>, WriteError> {
    let (picture, codes) = sheet(noise);
    picture.to_data_png(&codes)
}

fn exr_sheet(noise: &Noise) -> Result<Vec<u8>, WriteError> {
    sheet(noise).0.to_exr()
}

/// The slices along z side by side, row by row, as values from 0 to 1 and as codes.
fn sheet(noise: &Noise) -> (Picture, Vec<[u8; 4]>) {
    let [width, height, depth] = noise.size;
    let size = [width * SHEET_COLUMNS, height * depth.div_ceil(SHEET_COLUMNS)];
    let code_at = |at: usize| {
        let (x, y) = (at % size[0], at / size[0]);
        let slice = y / height * SHEET_COLUMNS + x / width;
        noise.texels.get((slice * height + y % height) * width + x % width).copied().unwrap_or_default()
    };
    let codes: Vec<_> = (0..size[0] * size[1]).map(code_at).collect();
    let values = codes.iter().map(|texel| texel.map(|code| f32::from(code) / 255.0));
    let mut picture = Picture::new(size, values.collect());
    picture.has_alpha = true;
    (picture, codes)
}
