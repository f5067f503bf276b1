//! Fogs a plate layer by layer, for `--edges`.

use super::{Compositor, Take, rgb};
use crate::{
    args::Pass,
    edges::{Edges, Transport},
    plate::Plate,
};
use airlight::{Background, Output};
use airlight_io::Picture;
use anyhow::Result;
use glam::{Vec3, Vec4};

/// Stands for an infinite colour, as it does in the library.
const BRIGHTEST: f32 = 65504.0;

impl Compositor {
    /// In every pixel, the picture is the plate times the transmittance plus the inscatter.
    pub fn composite_layers(&mut self, take: &Take, plate: &Plate, edges: &Edges) -> Result<Picture> {
        let pixels = &plate.picture.pixels;
        let mut sums = vec![Transport::default(); pixels.len()];
        let has_water = !take.shot.scene.environment.waters.is_empty();
        let mirrored =
            has_water.then(|| take.colors(plate).into_iter().map(|pixel| pixel.map(finite)).collect::<Vec<_>>());
        for layer in 0..edges.layer_count() {
            let colors = mirrored.as_ref().map(|colors| edges.colors(layer, colors));
            edges.gather(layer, &self.transport(take, &edges.depth_m(layer), colors.as_deref())?, &mut sums);
        }
        let mut alphas: Vec<f32> = pixels.iter().map(|pixel| finite(pixel[3])).collect();
        if plate.has_coverage() {
            let nothing = self.upload(take, &vec![f32::INFINITY; pixels.len()], None)?;
            self.settle(take, &nothing.composite(take, Output::Inscatter).with_coverage(true))?;
            let behind: Vec<Vec4> = self.gpu.download(&nothing.target)?;
            for ((sum, alpha), behind) in sums.iter_mut().zip(&mut alphas).zip(behind) {
                let covered = alpha.clamp(0.0, 1.0);
                sum.light = behind.truncate().lerp(sum.light, covered);
                *alpha = covered + (1.0 - covered) * behind.w;
            }
        }
        let exposure = take.shot.camera.pre_exposure;
        let result = |((sum, pixel), alpha): ((Transport, &[f32; 4]), f32)| {
            let color = match take.shot.pass {
                Pass::Transmittance => sum.through,
                Pass::Inscatter => sum.light / exposure,
                Pass::Color | Pass::Depth => rgb(pixel.map(finite)) * sum.through + sum.light / exposure,
            };
            color.extend(alpha).to_array()
        };
        Ok(Picture::new(plate.size.as_usize(), sums.into_iter().zip(pixels).zip(alphas).map(result).collect()))
    }

    /// What becomes of surfaces at `depth_m`. Its light is pre-exposed. Water moves `colors` from pixel to pixel, by
    /// reflection and refraction, and that counts as light which is added.
    fn transport(&mut self, take: &Take, depth_m: &[f32], colors: Option<&[[f32; 4]]>) -> Result<Vec<Transport>> {
        let surfaces = self.upload(take, depth_m, colors)?;
        let output = if colors.is_some() { Output::Color } else { Output::Inscatter };
        let shade = self.settle_shaded(take, depth_m, &surfaces.composite(take, output))?;
        let light = self.gpu.download(&surfaces.target)?;
        self.draw(take, &surfaces.composite(take, Output::Transmittance))?;
        let through = self.gpu.download(&surfaces.target)?;
        let transport = |at: usize| {
            let is_replaced = take.background == Background::Sky && depth_m[at].is_infinite();
            let through = if is_replaced { Vec3::ZERO } else { rgb(through[at]) };
            let light = rgb(light[at]) - colors.map_or(Vec3::ZERO, |colors| rgb(colors[at]) * through);
            Transport { through: through * shade.as_ref().map_or(1.0, |shade| shade[at]), light }
        };
        Ok((0..depth_m.len()).map(transport).collect())
    }
}

fn finite(value: f32) -> f32 {
    match value {
        _ if value.is_nan() => 0.0,
        _ if value.is_infinite() => BRIGHTEST.copysign(value),
        _ => value,
    }
}
