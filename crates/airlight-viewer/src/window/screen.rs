//! The window's device and surface, and what is drawn onto them.

use super::{
    Health,
    hdr::{Hdr, Layering},
};
use crate::{Error, canvas::failure};
use egui::{ClippedPrimitive, Color32, Rect, TextureId, TexturesDelta, Ui, pos2};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use std::sync::Arc;
use wgpu::{CurrentSurfaceTexture as Current, SurfaceColorSpace, TextureFormat};
use winit::{event_loop::ActiveEventLoop, window::Window};

pub struct Screen {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub adapter: wgpu::Adapter,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    panels: Renderer,
    hdr: Option<(Hdr, Layering)>,
    /// The texture that egui knows by this name.
    shown: Option<(TextureId, wgpu::Texture)>,
}

impl Screen {
    pub fn new(
        events: &ActiveEventLoop,
        window: &Arc<Window>,
        wants_hdr: bool,
        health: &Health,
    ) -> Result<Self, Error> {
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone()).map_err(|_| Error::NoAdapter)?;
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| Error::NoAdapter)?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&device_descriptor(&adapter))).map_err(failure)?;
        health.watch(&device);

        let offered = surface.get_capabilities(&adapter);
        let hdr = Hdr::of(&offered, &surface.display_hdr_info(&adapter)).filter(|_| wants_hdr);
        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or(Error::NoAdapter)?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        (config.format, config.color_space) = match hdr {
            Some(_) => (Layering::TARGET, SurfaceColorSpace::ExtendedSrgbLinear),
            None => {
                (egui_wgpu::preferred_framebuffer_format(&offered.formats).map_err(failure)?, SurfaceColorSpace::Auto)
            }
        };
        let format = if hdr.is_some() { Layering::PANELS } else { config.format };
        let panels = Renderer::new(&device, format, RendererOptions { dithering: false, ..Default::default() });
        let hdr = hdr.map(|hdr| (hdr, Layering::new(&device)));
        Ok(Self { device, queue, adapter, instance, surface, config, is_configured: false, panels, hdr, shown: None })
    }

    /// On an HDR surface, the most that the display can show over its white.
    pub fn headroom(&self) -> Option<f32> {
        self.hdr.as_ref().map(|(hdr, _)| hdr.headroom)
    }

    /// Puts the picture in this frame, under whatever is painted later.
    pub fn show(&mut self, ui: &Ui, rect: Rect, picture: &wgpu::Texture) {
        if let Some((_, layering)) = self.hdr.as_mut().filter(|_| picture.format() == TextureFormat::Rgba16Float) {
            layering.picture = Some((picture.clone(), rect * ui.pixels_per_point()));
            return;
        }
        if let Some((id, _)) = self.shown.take_if(|(_, known)| known != picture) {
            self.panels.free_texture(&id);
        }
        let (id, _) = self.shown.get_or_insert_with(|| {
            let view = picture.create_view(&Default::default());
            (self.panels.register_native_texture(&self.device, &view, wgpu::FilterMode::Linear), picture.clone())
        });
        ui.painter().image(*id, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }

    pub fn present(
        &mut self,
        window: &Arc<Window>,
        shapes: &[ClippedPrimitive],
        textures: &mut TexturesDelta,
        pixels_per_point: f32,
    ) -> Result<(), Error> {
        for (id, changes) in textures.set.drain() {
            changes.iter().for_each(|change| self.panels.update_texture(&self.device, &self.queue, id, change));
        }
        let frame = self.next_frame(window);
        if let Ok(Some(frame)) = &frame {
            self.paint(&frame.texture, shapes, pixels_per_point);
        }
        textures.free.drain().for_each(|id| self.panels.free_texture(&id));
        match frame? {
            Some(frame) => {
                window.pre_present_notify();
                self.queue.present(frame);
            }
            // This frees the uploads.
            None => _ = self.queue.submit([]),
        }
        Ok(())
    }

    /// `None` while the window is hidden or its surface is being made anew.
    fn next_frame(&mut self, window: &Arc<Window>) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        let longest = self.device.limits().max_texture_dimension_2d;
        let size = <[u32; 2]>::from(window.inner_size()).map(|side| side.min(longest));
        if size.contains(&0) {
            return Ok(None);
        }
        if !self.is_configured || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.device, &self.config);
            self.is_configured = true;
        }
        match self.surface.get_current_texture() {
            Current::Success(frame) => return Ok(Some(frame)),
            Current::Suboptimal(frame) => {
                self.is_configured = false;
                return Ok(Some(frame));
            }
            Current::Occluded | Current::Validation => return Ok(None),
            Current::Lost => self.surface = self.instance.create_surface(window.clone()).map_err(failure)?,
            Current::Outdated | Current::Timeout => {}
        }
        self.is_configured = false;
        window.request_redraw();
        Ok(None)
    }

    fn paint(&mut self, target: &wgpu::Texture, shapes: &[ClippedPrimitive], pixels_per_point: f32) {
        let size = ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let uploads = self.panels.update_buffers(&self.device, &self.queue, &mut encoder, shapes, &size);
        let (layer, clear) = match &mut self.hdr {
            Some((_, layering)) => (layering.panels(&self.device, target), wgpu::Color::TRANSPARENT),
            None => (target.clone(), wgpu::Color::BLACK),
        };
        self.panels.render(&mut cleared(&mut encoder, &layer, clear), shapes, &size);
        if let Some((hdr, layering)) = &mut self.hdr {
            layering.draw(&self.device, &mut cleared(&mut encoder, target, wgpu::Color::BLACK), &layer, hdr.white);
        }
        self.queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}

pub fn cleared(
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::Texture,
    color: wgpu::Color,
) -> wgpu::RenderPass<'static> {
    let attachment = wgpu::RenderPassColorAttachment {
        view: &target.create_view(&Default::default()),
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load: wgpu::LoadOp::Clear(color), store: wgpu::StoreOp::Store },
    };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() })
        .forget_lifetime()
}

/// WebGPU's default limits, but for the size of textures and buffers.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    wgpu::DeviceDescriptor {
        required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
        required_limits: wgpu::Limits {
            max_texture_dimension_2d: adapter.limits().max_texture_dimension_2d,
            max_buffer_size: adapter.limits().max_buffer_size,
            ..Default::default()
        },
        ..Default::default()
    }
}
