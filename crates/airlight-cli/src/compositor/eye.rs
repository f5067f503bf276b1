//! Moves a plate to one eye, for `--stereo`.

use super::{Compositor, Take};
use crate::{args::DepthKind, plate::Plate};
use airlight::{
    Camera,
    wgpu30::{Prepare, Reproject},
};
use airlight_stage::without_drift;
use anyhow::Result;
use wgpu::TextureFormat::R32Float;

impl Compositor {
    /// The plate that `camera` saw, as the take's own camera would have seen it.
    pub fn reproject(&mut self, take: &Take, camera: &Camera, plate: &Plate) -> Result<Plate> {
        let shot = take.shot;
        let surfaces = self.upload(take, &plate.depth.values, Some(&plate.picture.pixels))?;
        let depth = self.gpu.texture(plate.size, R32Float)?;
        let mut encoder = self.start(take, &without_drift(&shot.scene.environment))?;
        let prepare = Prepare::new(&shot.camera, plate.size.0).with_probe(false);
        self.renderer.prepare(&mut encoder, &self.world, &mut self.view, &prepare)?;
        let reproject =
            Reproject::new(camera, [&surfaces.color, &surfaces.depth], take.depth(), [&surfaces.target, &depth]);
        self.renderer.reproject(&mut encoder, &mut self.view, &reproject)?;
        self.gpu.run(encoder)?;

        let mut moved = Plate { depth_kind: DepthKind::Planar, ..plate.clone() };
        moved.picture.pixels = self.gpu.download(&surfaces.target)?;
        let metres_per_unit = shot.scene.environment.space.metres_per_unit as f32;
        let in_metres = |depth: f32| if depth > 0.0 { depth * metres_per_unit } else { f32::INFINITY };
        moved.depth.values = self.gpu.download(&depth)?.into_iter().map(in_metres).collect();
        Ok(moved)
    }
}
