//! Draws moments into a texture for the window to show, and stops once the picture has settled.

mod data_view;
mod profile;
#[cfg(test)]
pub mod tests;

pub use profile::Profile;

use crate::{Error, simulation::Moment};
use airlight::{Quality, QualityLevel, Signal, wgpu30::Post};
use airlight_io::{AntiAliasing, CameraSettings, Picture, Scene};
use airlight_stage::{Frame, HdrFormat, Output, Stage};
use data_view::DataView;
use std::sync::Arc;
use wgpu::TextureFormat::{Rgba8Unorm, Rgba16Float};
use wgpu::TextureUsages as Usages;

/// Frames drawn after a change. The library spreads a small change of the air over several.
const SETTLING_FRAMES: [u32; 2] = [8, 64];

/// What 1 stands for in scRGB.
pub const SC_RGB_NITS: f32 = 80.0;

/// How a moment is looked at.
#[derive(Clone, PartialEq)]
pub struct View {
    pub camera: CameraSettings,
    pub size: [u32; 2],
    pub output: Output,
    /// In place of the scene's.
    pub quality: Option<QualityLevel>,
    /// For an HDR display, the most that it can show over its white.
    pub headroom: Option<f32>,
}

pub struct Canvas {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub stage: Stage,
    pub profile: Profile,
    data_view: DataView,
    /// In sRGB codes, or for HDR in linear half floats with white at 1.
    pub texture: wgpu::Texture,
    last: Option<(Arc<Scene>, f64, View)>,
    cuts: u64,
    frames_unchanged: u32,
    /// Why the last frame was refused.
    pub problem: Option<String>,
}

impl Canvas {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, airlight_stage::Error> {
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            stage: Stage::new(device)?,
            profile: Profile::new(device),
            data_view: DataView::new(device),
            texture: display_texture(device, [1, 1], Rgba8Unorm),
            last: None,
            cuts: 0,
            frames_unchanged: 0,
            problem: None,
        })
    }

    pub fn is_settled(&self) -> bool {
        let [least, most] = SETTLING_FRAMES;
        self.problem.is_some() || self.frames_unchanged >= if self.stage.is_settled() { least } else { most }
    }

    pub fn is_blank(&self) -> bool {
        self.frames_unchanged == 0
    }

    /// Draws at least the frames that follow a change, even if there is none.
    pub fn refresh(&mut self) {
        self.last = None;
    }

    pub fn shows(&self, moment: &Moment, view: &View) -> bool {
        self.last.as_ref().is_some_and(|(scene, time_s, last_view)| {
            Arc::ptr_eq(scene, &moment.scene) && *time_s == moment.time_s && last_view == view
        })
    }

    /// Submits a frame, unless it would be no better than the last.
    pub fn draw(&mut self, moment: &Moment, view: &View) {
        let is_unchanged = self.shows(moment, view);
        if is_unchanged && self.is_settled() {
            return;
        }
        self.frames_unchanged = if is_unchanged { self.frames_unchanged + 1 } else { 1 };
        self.last = Some((moment.scene.clone(), moment.time_s, view.clone()));
        if std::mem::replace(&mut self.cuts, moment.cuts) != moment.cuts {
            self.stage.cut();
        }
        let format = if view.headroom.is_some() { Rgba16Float } else { Rgba8Unorm };
        if ([self.texture.width(), self.texture.height()], self.texture.format()) != (view.size, format) {
            self.texture = display_texture(&self.device, view.size, format);
        }
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let is_timed = self.profile.begin(&mut self.stage, &self.queue);
        self.problem = self.record(&mut encoder, moment, view).err().map(|error| error.to_string());
        if is_timed {
            self.profile.end(&mut self.stage, &mut encoder);
        }
        self.queue.submit([encoder.finish()]);
    }

    fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        Moment { scene, scenery, time_s, .. }: &Moment,
        view: &View,
    ) -> Result<(), airlight_stage::Error> {
        let environment = &scene.environment;
        let camera = view.camera.camera(&environment.space, f64::from(view.size[0]) / f64::from(view.size[1]));
        let pre_exposure = environment.pre_exposure(camera.position);
        let camera = camera.with_pre_exposure(pre_exposure);
        let mut settings = scene.stage.clone();
        settings.anti_aliasing = settings.anti_aliasing.or((!scenery.is_empty()).then_some(AntiAliasing::Temporal));
        let frame = Frame::new(environment, &camera, view.size)
            .with_time(*time_s)
            .with_quality(view.quality.map_or_else(|| scene.quality.clone(), Quality::new))
            .with_settings(settings)
            .with_format(if view.output == Output::Depth { HdrFormat::Full } else { HdrFormat::Half })
            .with_output(view.output);

        self.stage.set_scenery(&self.queue, scenery)?;
        let result = self.stage.render(encoder, &frame)?;
        if view.output.is_light() {
            let mut post = Post::new(&result, &self.texture).with_settings(scene.post.clone().unwrap_or_default());
            if let Some(headroom) = view.headroom {
                let settings = &mut post.settings;
                let headroom = headroom.min(settings.peak_brightness / settings.paper_white).clamp(1.0, 100.0);
                (settings.paper_white, settings.peak_brightness) = (SC_RGB_NITS, SC_RGB_NITS * headroom);
                post.signal = Signal::ScRgb;
            }
            return self.stage.post(encoder, post);
        }
        self.data_view.record(&self.device, encoder, view.output, &result, &self.texture);
        Ok(())
    }

    /// The picture as a PNG file. This waits for the GPU.
    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        let size = [self.texture.width(), self.texture.height()].map(|side| side as usize);
        Picture::new(size, Vec::new()).to_png_with_codes(&self.codes()?).map_err(failure)
    }

    /// Of a picture without HDR.
    pub fn codes(&self) -> Result<Vec<[u8; 4]>, Error> {
        Ok(read_back(&self.device, &self.queue, &self.texture)?.as_chunks().0.into())
    }
}

/// A texture's texels, row by row. This waits for the GPU.
pub fn read_back(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Result<Vec<u8>, Error> {
    let used_bytes = texture.width() * texture.format().block_copy_size(None).unwrap_or(0);
    let row_bytes = used_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("screenshot"),
        size: u64::from(row_bytes) * u64::from(texture.height()),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
    let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
    // A failure to map shows when the range is asked for.
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).map_err(failure)?;
    let bytes = buffer.get_mapped_range(..).map_err(failure)?;
    Ok(bytes.chunks_exact(row_bytes as usize).flat_map(|row| &row[..used_bytes as usize]).copied().collect())
}

pub fn failure(error: impl ToString) -> Error {
    Error::Window(error.to_string())
}

fn display_texture(device: &wgpu::Device, [width, height]: [u32; 2], format: wgpu::TextureFormat) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usages::TEXTURE_BINDING | Usages::STORAGE_BINDING | Usages::COPY_SRC,
        view_formats: &[],
    })
}
