//! `airlight bake displacement` and `airlight bake mosaic`

use crate::args::{DisplacementArgs, GreenArg, MosaicArgs};
use crate::files::{self, OutputFormat};
use crate::report::Report;
use airlight_io::{Picture, TextureFile, model::Image};
use airlight_surface::{Displacement, DisplacementSettings, Green, Map, Mosaic, MosaicSettings, normal_map};
use anyhow::{Context, Result, bail};
use serde_json::json;
use std::path::Path;

/// Without `--size`, the longer side of a mosaic.
const MOSAIC_SIDE: usize = 1024;

pub fn displacement(args: &DisplacementArgs) -> Result<Report> {
    let is_exr = is_exr(&args.output)?;
    files::check_writable(&args.output)?;
    let mut settings = DisplacementSettings::default();
    settings.tiling = args.tiling;
    settings.green = args.green.map(|green| if green == GreenArg::Up { Green::Up } else { Green::Down });
    let codes = read(&args.normals)?.codes();
    let baked = Displacement::from_normals(&codes, &settings).with_context(|| args.normals.display().to_string())?;
    files::replace(&args.output, &encode_heights(&baked.heights, is_exr)?)?;

    let (name, [min, max]) = (args.output.display().to_string(), range(&baked.heights));
    let green = if baked.green == Green::Up { "up" } else { "down" };
    Ok(Report {
        text: format!("wrote {name}: heights from {min:.2} to {max:.2} texel widths, with green {green}\n"),
        json: json!({ "outputs": [name], "size": codes.size(), "min": min, "max": max, "green": green }),
    })
}

pub fn mosaic(args: &MosaicArgs) -> Result<Report> {
    let is_exr = is_exr(&args.output)?;
    let outputs = ["color", "normal", "height"].map(|kind| {
        let mut name = args.output.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{kind}."));
        name.push(args.output.extension().unwrap_or_default());
        args.output.with_file_name(name)
    });
    outputs.iter().try_for_each(|path| files::check_writable(path))?;
    let pattern = args.pattern.as_deref().map(read).transpose()?.map(|file| file.colors());
    let shape = pattern.as_ref().map_or([1; 2], Map::size);
    let usual_size = shape.map(|side| (side * MOSAIC_SIDE).div_ceil(shape[0].max(shape[1])));

    let mut settings = MosaicSettings::default();
    settings.size = args.size.map_or(usual_size, |size| size.as_usize());
    let longer = settings.size[0].max(settings.size[1]) as f32;
    settings.stone = args.stone.unwrap_or((longer / if pattern.is_some() { 56.0 } else { 20.0 }).max(6.0));
    settings.grout = args.grout.unwrap_or(0.1 * settings.stone);
    settings.wear = args.wear.unwrap_or(if pattern.is_some() { 0.25 } else { 0.7 });
    (settings.tiling, settings.seed) = (args.tiling, args.seed);
    let Mosaic { colors, heights, stones, .. } = Mosaic::lay(pattern.as_ref(), &settings)?;

    let normals = normal_map(&heights, args.tiling);
    let encoded = match is_exr {
        true => [picture(&colors).to_exr()?, picture(&normals).to_exr()?],
        false => [
            picture(&colors).to_png_with_codes(&Image::from_colors(&colors).texels)?,
            picture(&normals).to_data_png(&Image::from_normals(&normals, None).texels)?,
        ],
    };
    let heights_file = encode_heights(&heights, is_exr)?;
    outputs
        .iter()
        .zip(encoded.iter().chain([&heights_file]))
        .try_for_each(|(path, bytes)| files::replace(path, bytes))?;

    let (names, [min, max]) = (outputs.map(|path| path.display().to_string()), range(&heights));
    let mut shown: Vec<_> = stones.texels().chunk_by(|a, b| a == b).filter_map(|run| run[0]).collect();
    shown.sort_unstable();
    shown.dedup();
    Ok(Report {
        text: format!("wrote {}: {} stones\n", names.join(", "), shown.len()),
        json: json!({ "outputs": names, "size": settings.size, "stones": shown.len(), "min": min, "max": max }),
    })
}

fn is_exr(output: &Path) -> Result<bool> {
    match OutputFormat::of(output) {
        Ok(format @ (OutputFormat::Exr | OutputFormat::Png)) => Ok(format == OutputFormat::Exr),
        _ => bail!("the output {} must end in .exr or .png", output.display()),
    }
}

fn read(path: &Path) -> Result<TextureFile> {
    TextureFile::read(&files::read(path)?).with_context(|| path.display().to_string())
}

fn picture(map: &Map<[f32; 3]>) -> Picture {
    Picture::new(map.size(), map.texels().iter().map(|&[r, g, b]| [r, g, b, 1.0]).collect())
}

fn encode_heights(heights: &Map<f32>, is_exr: bool) -> Result<Vec<u8>> {
    Ok(if is_exr {
        picture(&heights.map(|&height| [height; 3])).to_exr()
    } else {
        TextureFile::heights_to_png(heights)
    }?)
}

fn range(heights: &Map<f32>) -> [f32; 2] {
    heights.texels().iter().fold([f32::MAX, f32::MIN], |[min, max], &height| [min.min(height), max.max(height)])
}
