//! Everything that decides one picture.

use crate::{
    args::{OutputArgs, Pass},
    size::Size,
};
use airlight::{Camera, Stereo};
use airlight_io::{Picture, Scene};
use airlight_stage::Frame;
use anyhow::Result;

/// What the stage writes where it draws nothing.
const BACKGROUND_DEPTH_M: f32 = 1e10;

#[derive(Clone)]
pub struct Shot {
    pub scene: Scene,
    pub camera: Camera,
    pub size: Size,
    pub time_s: f64,
    pub pass: Pass,
    /// The frame that motion is measured from, if any is wanted.
    pub previous: Option<Box<Shot>>,
}

impl Shot {
    /// `aspect` is the view's width over its height, which differs from the size's only if pixels are not square.
    pub fn new(scene: Scene, size: Size, aspect: f64, time_s: f64, pass: Pass) -> Self {
        let camera = scene.camera.camera(&scene.environment.space, aspect);
        let pre_exposure = scene.environment.pre_exposure(camera.position);
        Self { camera: camera.with_pre_exposure(pre_exposure), scene, size, time_s, pass, previous: None }
    }

    /// The shot of each eye, or the shot itself.
    pub fn eyes(&self, args: &OutputArgs) -> Result<Vec<Self>> {
        if args.stereo.is_none() {
            return Ok(vec![self.clone()]);
        }
        let [baseline, convergence] = [args.baseline, args.convergence]
            .map(|metres| metres / self.scene.environment.space.metres_per_unit as f32);
        let mut previous = self.previous.as_ref().map_or(Ok(Vec::new()), |previous| previous.eyes(args))?.into_iter();
        let cameras = Stereo::new(baseline, convergence).cameras(&self.camera)?;
        Ok(cameras.map(|camera| Self { camera, previous: previous.next().map(Box::new), ..self.clone() }).into())
    }

    /// Whether a water leaves the heights of its bed to the terrain.
    pub fn wants_bed(&self) -> bool {
        self.scene.environment.waters.iter().flat_map(|water| &water.bed).any(|bed| bed.heights.is_none())
    }

    pub fn frame(&self) -> Frame<'_> {
        Frame::new(&self.scene.environment, &self.camera, self.size.0)
            .with_time(self.time_s)
            .with_quality(self.scene.quality.clone())
            .with_settings(self.scene.stage.clone())
    }

    /// The picture in what the library wrote, with pre-exposure divided out.
    pub fn picture(&self, mut pixels: Vec<[f32; 4]>) -> Picture {
        if self.pass.is_light() {
            pixels.iter_mut().for_each(|pixel| *pixel = scaled(*pixel, self.camera.pre_exposure.recip()));
        }
        Picture::new(self.size.as_usize(), pixels)
    }

    /// A picture that repeats depth in R, G and B.
    pub fn depth_picture(&self, depth_m: impl IntoIterator<Item = f32>) -> Picture {
        let depth_m = depth_m.into_iter().map(|depth| depth.min(BACKGROUND_DEPTH_M));
        Picture::new(self.size.as_usize(), depth_m.map(|depth| [depth, depth, depth, 1.0]).collect())
    }

    /// The pixels of `picture` as the library takes them.
    pub fn pre_exposed(&self, picture: &Picture) -> Vec<[f32; 4]> {
        picture.pixels.iter().map(|&pixel| scaled(pixel, self.camera.pre_exposure)).collect()
    }
}

fn scaled([r, g, b, alpha]: [f32; 4], gain: f32) -> [f32; 4] {
    [r * gain, g * gain, b * gain, alpha]
}
