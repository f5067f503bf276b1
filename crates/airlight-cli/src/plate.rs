//! Reads the picture and the depth that `apply` works on.

use crate::{
    args::{ApplyArgs, DepthKind},
    files,
    frames::Frame,
    size::Size,
};
use airlight::{Camera, Projection};
use airlight_io::{DepthMap, ImageFile, Picture, ReadError, Selection};
use anyhow::{Result, anyhow, ensure};
use glam::{Mat4, Vec2, Vec4Swizzles};
use std::path::Path;

pub struct Plate {
    /// The file that the colour came from, with whatever else it holds.
    pub file: ImageFile,
    pub size: Size,
    pub picture: Picture,
    /// In metres.
    pub depth: DepthMap,
    pub depth_kind: DepthKind,
}

impl Plate {
    pub fn read(args: &ApplyArgs, frame: &Frame, metres_per_unit: f64) -> Result<Self> {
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
                ensure!(
                    depth.size == file.size(),
                    "the depth must have the picture's size, but {} and {}",
                    describe(&depth_path, depth.size),
                    describe(&path, file.size())
                );
                (file.color(&selection).map_err(explained(&path))?, depth)
            }
        };
        scale(&mut depth, args.depth_scale.unwrap_or(metres_per_unit))?;
        let mut plate = Self { file, size, picture, depth, depth_kind: args.depth_kind };
        if !args.keep_background {
            plate.clear_backdrop();
        }
        Ok(plate)
    }

    /// Width over height, as the camera saw it.
    pub fn aspect(&self) -> f64 {
        self.size.aspect() * f64::from(self.file.pixel_aspect())
    }

    /// Whether the background must show through any pixel.
    pub fn has_coverage(&self) -> bool {
        self.picture.has_alpha && self.picture.pixels.iter().any(|pixel| pixel[3] < 1.0)
    }

    /// Removes the renderer's own sky from a picture with coverage, such as a cropped one, where it would pass for
    /// geometry. On a transparent film what covers the background is mostly edges, hair and smoke, and that stays.
    fn clear_backdrop(&mut self) {
        const OPAQUE_ALPHA: f32 = 0.99;
        if !self.has_coverage() {
            return;
        }
        let pixels = self.picture.pixels.iter_mut().zip(&self.depth.values);
        let covering = pixels.filter_map(|(pixel, depth)| (depth.is_infinite() && pixel[3] > 0.0).then_some(pixel));
        let (opaque, partial): (Vec<_>, Vec<_>) = covering.partition(|pixel| pixel[3] >= OPAQUE_ALPHA);
        if opaque.len() > partial.len() {
            opaque.into_iter().for_each(|pixel| *pixel = [0.0; 4]);
        }
    }

    /// Depth along the view axis. A panorama has no such axis, so its depth stays radial.
    pub fn planar_depth_m(&self, camera: &Camera) -> Vec<f32> {
        let depths = self.depth.values.iter().copied();
        let clip_from_view = match (&camera.projection, self.depth_kind) {
            (Projection::Matrix(matrix), DepthKind::Radial) if matrix[2][3] != 0.0 => Mat4::from_cols_array_2d(matrix),
            _ => return depths.collect(),
        };
        let (focal, centre) = (Vec2::new(clip_from_view.x_axis.x, clip_from_view.y_axis.y), clip_from_view.z_axis.xy());
        let [width, height] = self.size.as_usize();
        let planar = |(at, radial): (usize, f32)| {
            let pixel = Vec2::new((at % width) as f32, (at / width) as f32) + 0.5;
            let ndc = pixel * Vec2::new(2.0 / width as f32, -2.0 / height as f32) + Vec2::new(-1.0, 1.0);
            radial / ((ndc + centre) / focal).extend(1.0).length()
        };
        depths.enumerate().map(planar).collect()
    }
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
