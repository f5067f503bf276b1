//! Reads the picture and the depth that `apply` works on.

use crate::{
    args::{ApplyArgs, DepthKind},
    files,
    frames::Frame,
    size::Size,
};
use airlight_io::{DepthMap, ImageFile, Picture, ReadError, Selection};
use anyhow::{Result, anyhow, ensure};
use std::path::Path;

/// The most depth samples along a pixel's side.
const MAX_FINENESS: usize = 8;
const OPAQUE_ALPHA: f32 = 0.99;

#[derive(Clone)]
pub struct Plate {
    pub size: Size,
    pub picture: Picture,
    /// In metres, at the picture's size.
    pub depth: DepthMap,
    /// In metres, if the file has several samples in each pixel.
    pub fine_depth: Option<DepthMap>,
    pub depth_kind: DepthKind,
}

impl Plate {
    /// Also gives the file that the colour came from, with whatever else it holds.
    pub fn read(args: &ApplyArgs, frame: &Frame, metres_per_unit: f64) -> Result<(ImageFile, Self)> {
        let mut selection = Selection::default();
        selection.layer.clone_from(&args.layer);
        selection.depth_channel.clone_from(&args.depth_channel);

        let path = frame.path(&args.color);
        let file = open(&path)?;
        let size = Size::new(file.size()).map_err(|reason| anyhow!("{}: {reason}", path.display()))?;
        let (picture, mut depth) = match args.depth.as_deref().map(|pattern| frame.path(pattern)) {
            None => file.color_and_depth(&selection).map_err(explained(&path))?,
            Some(depth_path) => {
                let depth = open(&depth_path)?.depth(&selection).map_err(explained(&depth_path))?;
                let describe =
                    |path: &Path, [width, height]: [usize; 2]| format!("{} is {width}x{height}", path.display());
                let fineness = depth.size[0] / file.size()[0];
                let is_finer =
                    (2..=MAX_FINENESS).contains(&fineness) && depth.size == file.size().map(|side| side * fineness);
                ensure!(
                    depth.size == file.size() || (is_finer && args.edges),
                    "the depth must have the picture's size or, with --edges, 2 to {MAX_FINENESS} times its width and \
                     height; but {} and {}",
                    describe(&depth_path, depth.size),
                    describe(&path, file.size())
                );
                (file.color(&selection).map_err(explained(&path))?, depth)
            }
        };
        scale(&mut depth, args.depth_scale.unwrap_or(metres_per_unit))?;
        let coarse = (depth.size != file.size()).then(|| central_samples(&depth, file.size()));
        let fine_depth = coarse.map(|coarse| std::mem::replace(&mut depth, coarse));
        Ok((file, Self { size, picture, depth, fine_depth, depth_kind: args.depth_kind }))
    }

    /// Whether the background must show through any pixel.
    pub fn has_coverage(&self) -> bool {
        self.picture.has_alpha && self.picture.pixels.iter().any(|pixel| pixel[3] < 1.0)
    }

    /// Whether the renderer left its own sky out. What covers the background is then mostly edges, hair and smoke. A
    /// cropped picture has coverage too, but its background is mostly opaque.
    pub fn has_transparent_film(&self) -> bool {
        let pixels = self.picture.pixels.iter().zip(&self.depth.values);
        let covering = pixels.filter_map(|(pixel, depth)| (depth.is_infinite() && pixel[3] > 0.0).then_some(pixel[3]));
        self.has_coverage() && covering.map(|alpha| if alpha >= OPAQUE_ALPHA { 1_i64 } else { -1 }).sum::<i64>() <= 0
    }

    /// Removes the renderer's own sky from the `pixels` of a picture with coverage, where it would pass for geometry.
    pub fn clear_backdrop(&self, pixels: &mut [[f32; 4]]) {
        if self.has_coverage() && !self.has_transparent_film() {
            let pixels = pixels.iter_mut().zip(&self.depth.values);
            pixels
                .filter(|(pixel, depth)| depth.is_infinite() && pixel[3] >= OPAQUE_ALPHA)
                .for_each(|(pixel, _)| *pixel = [0.0; 4]);
        }
    }
}

/// The samples nearest to the centres of a coarser picture's pixels.
fn central_samples(fine: &DepthMap, [width, height]: [usize; 2]) -> DepthMap {
    let fineness = fine.size[0] / width;
    let rows = fine.values.chunks_exact(fine.size[0]).skip(fineness / 2).step_by(fineness);
    let values = rows.flat_map(|row| row.iter().skip(fineness / 2).step_by(fineness)).copied().collect();
    let mut coarse = fine.clone();
    (coarse.size, coarse.values) = ([width, height], values);
    coarse
}

fn open(path: &Path) -> Result<ImageFile> {
    ImageFile::read(&files::read(path)?).map_err(explained(path))
}

/// Names the file, and the flag that would settle the matter.
fn explained(path: &Path) -> impl Fn(ReadError) -> anyhow::Error {
    move |error| {
        let remedy = match error {
            ReadError::NoDepth { .. } => {
                "; give a depth file with --depth FILE, or a channel with --depth-channel NAME"
            }
            ReadError::AmbiguousDepth { .. } => "; choose one with --depth-channel NAME",
            ReadError::AmbiguousColor { .. } => "; choose one with --layer NAME",
            ReadError::NotFound { kind: "colour layer", .. } => "; name the picture's with --layer NAME",
            _ => "",
        };
        anyhow!("{}: {error}{remedy}", path.display())
    }
}

/// Brings depth to metres. Filtering leaves a few values just below zero, and those count as background.
fn scale(depth: &mut DepthMap, metres_per_unit: f64) -> Result<()> {
    let (mut surfaces, mut behind) = (0_usize, 0_usize);
    for value in depth.values.iter_mut().filter(|value| value.is_finite()) {
        *value = (f64::from(*value) * metres_per_unit) as f32;
        surfaces += 1;
        if *value < 0.0 {
            *value = f32::INFINITY;
            behind += 1;
        }
    }
    ensure!(
        2 * behind <= surfaces,
        "most of the depth in {} is negative; if it runs along -Z, use --depth-scale={}",
        depth.channel,
        -metres_per_unit
    );
    Ok(())
}
