//! A clear sheet to paint cut-outs on.

use airlight_io::model::Image;
use glam::{Vec2, Vec3, Vec4};

pub(in crate::props) struct Canvas {
    width: usize,
    height: usize,
    /// Linear and premultiplied.
    pub texels: Vec<Vec4>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, texels: vec![Vec4::ZERO; width * height] }
    }

    /// Paints a line between two points, in texels. `radius` is given the share of the way along it.
    pub fn stroke(&mut self, from: Vec2, to: Vec2, color: Vec3, radius: impl Fn(f32) -> f32) {
        let reach = [0.0, 0.3, 0.5, 1.0].map(&radius).into_iter().fold(0.0, f32::max) + 1.5;
        let (least, most, span) = (from.min(to) - reach, from.max(to) + reach, to - from);
        for y in least.y as usize..(most.y as usize).min(self.height) {
            for x in least.x as usize..(most.x as usize).min(self.width) {
                let offset = Vec2::new(x as f32, y as f32) + 0.5 - from;
                let share = (offset.dot(span) / span.length_squared().max(1e-6)).clamp(0.0, 1.0);
                let cover = (radius(share) + 0.5 - offset.distance(span * share)).clamp(0.0, 1.0);
                let texel = &mut self.texels[y * self.width + x];
                *texel = texel.lerp(color.extend(1.0), cover);
            }
        }
    }

    /// Clear texels take the mean colour, so that filtering leaves no dark fringe.
    pub fn image(&self) -> Image {
        let sum: Vec4 = self.texels.iter().sum();
        let mean = sum.truncate() / sum.w.max(1e-6);
        let straight = |texel: &Vec4| if texel.w > 0.01 { texel.truncate() / texel.w } else { mean }.extend(texel.w);
        Image::new(self.width, self.height, self.texels.iter().map(straight).map(super::encode).collect())
    }
}
