//! The device and the canvas.

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

pub struct Screen {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
}

impl Screen {
    /// The device has WebGPU's default limits.
    pub async fn open(canvas: HtmlCanvasElement) -> Result<Self, JsError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let adapter =
            instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() }).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let configuration =
            surface.get_default_config(&adapter, 1, 1).ok_or(JsError::new("the canvas has no format"))?;
        surface.configure(&device, &configuration);
        Ok(Self { device, queue, surface, configuration })
    }

    pub fn frame(&mut self, [width, height]: [u32; 2]) -> Option<wgpu::SurfaceTexture> {
        if [self.configuration.width, self.configuration.height] != [width, height] {
            (self.configuration.width, self.configuration.height) = (width, height);
            self.surface.configure(&self.device, &self.configuration);
        }
        match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame) => Some(frame),
            _ => None,
        }
    }
}
