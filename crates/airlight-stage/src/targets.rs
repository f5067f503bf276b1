//! The textures that a frame passes through.

use wgpu::TextureUsages as Usages;

use crate::gpu::group::{EXACT, Group};
use crate::gpu::kernels::Kernels;
use crate::gpu::{self, Recorder};
use crate::{Frame, Output};

pub(crate) static TARGETS_WGSL: &str = include_str!("targets.wgsl");
pub(crate) const Z_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const USAGE: Usages =
    Usages::STORAGE_BINDING.union(Usages::RENDER_ATTACHMENT).union(Usages::COPY_SRC).union(Usages::COPY_DST);

#[derive(Debug)]
pub(crate) struct Targets {
    /// The lit surfaces.
    pub opaque: wgpu::Texture,
    /// Linear depth in the host's units, or 0 for the background.
    pub depth: wgpu::Texture,
    /// The output that `opaque` and `depth` were drawn for, if they still hold it.
    pub drawn_for: Option<Output>,
    /// Reversed, with a layer for each face unless the terrain is alone.
    pub z_buffer: Option<wgpu::Texture>,
    spares: [Option<wgpu::Texture>; 2],
    water_depth: Option<wgpu::Texture>,
}

impl Targets {
    pub fn new(device: &wgpu::Device, frame: &Frame) -> Self {
        let target = |label, format| gpu::texture(device, label, [frame.size[0], frame.size[1], 1], 1, format, USAGE);
        Self {
            opaque: target("opaque", frame.format.texture_format()),
            depth: target("linear depth", wgpu::TextureFormat::R32Float),
            drawn_for: None,
            z_buffer: None,
            spares: [None, None],
            water_depth: None,
        }
    }

    pub fn suit(&self, frame: &Frame) -> bool {
        [self.opaque.width(), self.opaque.height()] == frame.size
            && self.opaque.format() == frame.format.texture_format()
    }

    /// A texture like `opaque` for the pass that reads `source` to write.
    pub fn after(&mut self, device: &wgpu::Device, source: &wgpu::Texture) -> wgpu::Texture {
        let slot = &mut self.spares[usize::from(self.spares[0].as_ref() == Some(source))];
        gpu::keep(device, slot, [self.opaque.width(), self.opaque.height(), 1], self.opaque.format(), USAGE)
    }

    /// A copy of `depth` for the library to write the water's into.
    pub fn copy_depth(&mut self, recorder: &mut Recorder) -> wgpu::Texture {
        let size = [self.depth.width(), self.depth.height(), 1];
        let copy = gpu::keep(recorder.device, &mut self.water_depth, size, self.depth.format(), USAGE);
        recorder.encoder.copy_texture_to_texture(self.depth.as_image_copy(), copy.as_image_copy(), copy.size());
        copy
    }

    /// The picture of `depth`, as [`Output::Depth`] has it.
    pub fn show_depth(
        &mut self,
        recorder: &mut Recorder,
        kernels: &mut Kernels,
        frame: &Frame,
        depth: &wgpu::Texture,
    ) -> wgpu::Texture {
        let result = self.after(recorder.device, &self.opaque.clone());
        let scale = [frame.environment.space.metres_per_unit as f32, frame.background(), 0.0, 0.0];
        let scale = recorder.buffer(wgpu::BufferUsages::UNIFORM, &scale);
        let own = Group::new(wgpu::ShaderStages::COMPUTE).uniform(&scale).texture(EXACT, depth).target(&result, 0);
        let parts = [frame.format.wgsl(), include_str!("show_depth.wgsl")];
        kernels.run(recorder, "depth", &parts, &[Some(&own.bind(recorder.device))], &result);
        result
    }

    /// The start of a shading pass's group 1.
    pub fn group(&self) -> Group<'static> {
        Group::new(wgpu::ShaderStages::COMPUTE).target(&self.opaque, 0).target(&self.depth, 0)
    }

    pub fn clear(&self, recorder: &mut Recorder, background: f32) {
        let grey = f64::from(background);
        let background = wgpu::Color { r: grey, g: grey, b: grey, a: 1.0 };
        for (texture, color) in [(&self.opaque, background), (&self.depth, wgpu::Color::TRANSPARENT)] {
            recorder.render_pass("clear", &gpu::layer_view(texture, 0), color, None);
        }
    }

    pub fn gpu_bytes(&self) -> u64 {
        gpu::bytes(
            [&self.opaque, &self.depth]
                .into_iter()
                .chain(&self.z_buffer)
                .chain(&self.water_depth)
                .chain(self.spares.iter().flatten()),
        )
    }
}
