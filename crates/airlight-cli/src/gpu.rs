//! Opens a device, and moves pixels to and from it.

use crate::size::Size;
use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;
use std::sync::{Arc, OnceLock};

pub const NO_ADAPTER: &str = if cfg!(target_os = "linux") {
    "no graphics adapter was found. Install your GPU's Vulkan driver or, to render on the CPU, Mesa's: \
     `apt install mesa-vulkan-drivers` (Debian, Ubuntu), `dnf install mesa-vulkan-drivers` (Fedora) or \
     `pacman -S vulkan-swrast` (Arch)"
} else {
    "no graphics adapter was found. Install your GPU's current driver; Vulkan, Metal or Direct3D 12 is needed"
};

/// Pixels cross in bands of at most this many bytes, so that no picture needs a buffer past the default limit.
const BAND_BYTES: u32 = 64 << 20;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub adapter: wgpu::AdapterInfo,
    /// The device's first complaint, which wgpu would otherwise panic with.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// A device with WebGPU's default limits, but for the size of textures and buffers.
    pub fn open(features: wgpu::Features) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).ok().context(NO_ADAPTER)?;
        let name = adapter.get_info().name;
        ensure!(adapter.features().contains(features), "{name} lacks {}", features - adapter.features());

        let required_limits = wgpu::Limits {
            max_texture_dimension_2d: adapter.limits().max_texture_dimension_2d,
            max_buffer_size: adapter.limits().max_buffer_size,
            ..wgpu::Limits::default()
        };
        let descriptor = wgpu::DeviceDescriptor { required_features: features, required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .with_context(|| format!("{name} does not meet WebGPU's default limits"))?;

        let failure = Arc::new(OnceLock::new());
        let slot = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            slot.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => "it is out of memory; try a smaller size".into(),
                error => error.to_string(),
            });
        }));
        let slot = failure.clone();
        device.set_device_lost_callback(move |_, why| _ = slot.set(format!("the device was lost. {why}")));
        Ok(Self { device, queue, adapter: adapter.get_info(), failure })
    }

    pub fn is_software(&self) -> bool {
        self.adapter.device_type == wgpu::DeviceType::Cpu
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Submits `encoder`, and waits until it has run.
    pub fn run(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.submit_and_wait([encoder.finish()])
    }

    pub fn submit_and_wait(&self, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) -> Result<()> {
        self.check()?;
        self.queue.submit(commands);
        self.device.poll(wgpu::PollType::wait_indefinitely()).context("the GPU stopped answering")?;
        self.check()
    }

    fn check(&self) -> Result<()> {
        match self.failure.get() {
            Some(failure) => bail!("{} failed: {failure}", self.adapter.name),
            None => Ok(()),
        }
    }

    pub fn check_size(&self, Size([width, height]): Size) -> Result<()> {
        let (limit, name) = (self.device.limits().max_texture_dimension_2d, &self.adapter.name);
        ensure!(width.max(height) <= limit, "the size {width}x{height} is past {name}'s limit of {limit} a side");
        Ok(())
    }

    /// A texture of zeros that shaders can read and write, that can be drawn to, and that can be copied either way.
    pub fn texture(&self, size: Size, format: wgpu::TextureFormat) -> Result<wgpu::Texture> {
        self.check_size(size)?;
        let [width, height] = size.0;
        use wgpu::TextureUsages as Usages;
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: Usages::TEXTURE_BINDING
                | Usages::RENDER_ATTACHMENT
                | Usages::STORAGE_BINDING
                | Usages::COPY_SRC
                | Usages::COPY_DST,
            view_formats: &[],
        });
        self.check().map(|()| texture)
    }

    /// A texture that holds `pixels`, each of which is one texel of `format`.
    pub fn upload<T: Pod>(&self, size: Size, format: wgpu::TextureFormat, pixels: &[T]) -> Result<wgpu::Texture> {
        let texture = self.texture(size, format)?;
        let row_bytes = texture.width() * size_of::<T>() as u32;
        for (place, extent) in bands(&texture, row_bytes) {
            let offset = u64::from(place.origin.y) * u64::from(row_bytes);
            let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(row_bytes), rows_per_image: None };
            self.queue.write_texture(place, bytemuck::cast_slice(pixels), layout, extent);
            self.run(self.encoder())?;
        }
        Ok(texture)
    }

    /// The texels of `texture`, each of which is one `T`.
    pub fn download<T: Pod>(&self, texture: &wgpu::Texture) -> Result<Vec<T>> {
        let width = texture.width() as usize;
        let row_bytes = ((width * size_of::<T>()) as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let mut pixels = Vec::with_capacity(width * texture.height() as usize);
        for (place, extent) in bands(texture, row_bytes) {
            let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: u64::from(row_bytes * extent.height),
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            });
            let layout =
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
            let mut encoder = self.encoder();
            encoder.copy_texture_to_buffer(place, wgpu::TexelCopyBufferInfo { buffer: &buffer, layout }, extent);
            // A failure to map shows when the range is asked for.
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
            self.run(encoder)?;
            let bytes = buffer.get_mapped_range(..).context("cannot read the picture back from the GPU")?;
            for row in bytes.chunks_exact(row_bytes as usize) {
                pixels.extend(row.chunks_exact(size_of::<T>()).take(width).map(bytemuck::pod_read_unaligned::<T>));
            }
        }
        Ok(pixels)
    }
}

fn bands(
    texture: &wgpu::Texture,
    row_bytes: u32,
) -> impl Iterator<Item = (wgpu::TexelCopyTextureInfo<'_>, wgpu::Extent3d)> {
    let rows = BAND_BYTES / row_bytes;
    (0..texture.height()).step_by(rows as usize).map(move |y| {
        let place = wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..texture.as_image_copy() };
        (place, wgpu::Extent3d { height: rows.min(texture.height() - y), ..texture.size() })
    })
}
