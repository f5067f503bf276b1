//! Frames that go on through `post`.

use airlight::wgpu30::{Composite, Post, View, World};
use airlight::{Camera, Error, PostSettings, Signal};
use glam::{Vec3, Vec4};
use wgpu30::TextureFormat::{self, R32Float, Rgba32Float};

use super::{Blocks, GPU, Picture, Shot, blank, fill, read, with_world};

/// What `post` is given.
#[derive(Clone)]
pub struct Film {
    pub settings: PostSettings,
    pub signal: Signal,
    pub previous: Option<(Camera, f64)>,
    /// In shares of the picture.
    pub motion: Option<Picture>,
    /// Of the source, and of the target.
    pub formats: [TextureFormat; 2],
}

impl Film {
    /// To radiance in single precision, with the settings that `change` leaves.
    pub fn new(change: impl FnOnce(&mut PostSettings)) -> Self {
        let mut settings = PostSettings::default();
        change(&mut settings);
        Self { settings, signal: Signal::Radiance, previous: None, motion: None, formats: [Rgba32Float; 2] }
    }

    /// The first frame of a new view.
    pub fn of(&self, shot: &Shot) -> Picture {
        self.try_on(shot).unwrap()
    }

    pub fn try_on(&self, shot: &Shot) -> Result<Picture, Error> {
        with_world(&shot.environment, |world| self.play(shot, world, &mut View::new(&GPU.renderer)))
    }

    pub fn play(&self, shot: &Shot, world: &mut World, view: &mut View) -> Result<Picture, Error> {
        let [color, depth] = shot.textures(Rgba32Float, R32Float);
        let [width, height] = shot.size;
        let source = blank(shot.size, self.formats[0]);
        let target = blank([if self.signal == Signal::Anaglyph { width / 2 } else { width }, height], self.formats[1]);
        shot.draw_in(world, view, Composite::new(&color, &depth, shot.depth_kind).with_target(&source))?;
        let motion = self.motion.as_ref().map(|motion| {
            let texture = blank(motion.size, Rgba32Float);
            fill(&texture, 0, |x, y, _| motion.at(x, y));
            texture
        });
        let mut post = Post::new(&source, &target).with_depth(&depth, shot.depth_kind).with_signal(self.signal);
        (post.motion, post.previous) = (motion.as_ref().map(Into::into), self.previous.clone());
        GPU.submit(|encoder| GPU.renderer.post(encoder, view, &post.with_settings(self.settings.clone())))?;
        Ok(read(&target, 0))
    }
}

/// `shot` with the depth of `blocks`, and their colours from `paint`, which takes a point.
pub fn painted(shot: &Shot, blocks: &Blocks, paint: impl Fn(Vec3) -> Vec3) -> Shot {
    blocks.drawn(shot).with_color(|x, y| blocks.seen(shot, x, y).map_or(Vec4::W, |hit| paint(hit.point).extend(1.0)))
}
