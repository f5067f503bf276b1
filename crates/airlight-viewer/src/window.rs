//! Opens the window and its device.

use crate::{Error, Host, session::Session, ui::App};
use airlight::QualityLevel;
use eframe::{
    egui,
    egui_wgpu::{WgpuError, WgpuSetup, WgpuSetupCreateNew},
};
use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

/// How the window starts.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The window's width and height, in the desktop's logical pixels.
    pub size: [u32; 2],
    /// The quality to draw at, in place of the scene's. It is not saved.
    pub quality: Option<QualityLevel>,
}

impl Default for Options {
    fn default() -> Self {
        Self { size: [1440, 860], quality: None }
    }
}

/// Shows a scene file, a preset, or a new scene with one model, terrain or volume, until the window is closed.
///
/// Call it on the main thread. What is saved, reloaded or refused meanwhile is also told on standard error.
pub fn run(scene: &Path, host: Host, options: &Options) -> Result<(), Error> {
    let context = Arc::new(OnceLock::<egui::Context>::new());
    let slot = context.clone();
    let session = Session::start(scene, host, move || slot.get().into_iter().for_each(egui::Context::request_repaint))?;
    #[cfg(target_os = "linux")]
    check_desktop()?;

    let viewport = egui::ViewportBuilder::default()
        .with_app_id("airlight")
        .with_inner_size(options.size.map(|side| side as f32))
        .with_min_inner_size([640.0, 360.0])
        .with_drag_and_drop(true);
    let mut native = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    native.wgpu_options.wgpu_setup = WgpuSetup::CreateNew(WgpuSetupCreateNew {
        device_descriptor: Arc::new(device_descriptor),
        ..WgpuSetupCreateNew::without_display_handle()
    });
    let create: eframe::AppCreator = Box::new(|creation| {
        context.get_or_init(|| creation.egui_ctx.clone());
        let gpu = creation.wgpu_render_state.clone().ok_or(Error::NoAdapter)?;
        Ok(Box::new(App::new(&creation.egui_ctx, gpu, session, options)?))
    });
    eframe::run_native("Airlight", native, create).map_err(|error| match error {
        eframe::Error::Wgpu(WgpuError::RequestAdapterError(_) | WgpuError::CreateSurfaceError(_)) => Error::NoAdapter,
        // winit starts its message with a place in its own source.
        eframe::Error::WinitEventLoop(error) => {
            let reason = error.to_string();
            let place_end = reason.starts_with("os error at").then(|| reason.find(": ")).flatten();
            Error::NoDisplay(reason[place_end.map_or(0, |end| end + 2)..].into())
        }
        error => Error::Window(error.to_string()),
    })
}

/// WebGPU's default limits, but for the size of textures and buffers.
pub(crate) fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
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

/// winit panics if the keyboard libraries are missing.
#[cfg(target_os = "linux")]
fn check_desktop() -> Result<(), Error> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
    if !is_wayland && !is_set("DISPLAY") {
        return Err(Error::NoDisplay("neither DISPLAY nor WAYLAND_DISPLAY is set".into()));
    }
    if xkbcommon_dl::xkbcommon_option().is_none() {
        return Err(Error::MissingLibrary { library: "libxkbcommon", package: "libxkbcommon0" });
    }
    if !is_wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        return Err(Error::MissingLibrary { library: "libxkbcommon-x11", package: "libxkbcommon-x11-0" });
    }
    Ok(())
}
