//! Opens the window, and runs its events through the panels.

mod hdr;
mod health;
mod screen;

pub use health::Health;
pub use screen::Screen;
#[cfg(test)]
pub use screen::device_descriptor;

use crate::{Error, Host, canvas::failure, session::Session, ui::App};
use airlight::QualityLevel;
use egui::{ViewportCommand, ViewportEvent, ViewportId, ViewportInfo};
use std::{path::Path, sync::Arc, time::Instant};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::{Window, WindowId},
};

/// How the window starts.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The window's width and height, in the desktop's logical pixels.
    pub size: [u32; 2],
    /// The quality to draw at, in place of the scene's. It is not saved.
    pub quality: Option<QualityLevel>,
    /// Whether to use an HDR surface where there is one.
    pub hdr: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { size: [1440, 860], quality: None, hdr: true }
    }
}

/// Shows a scene file, a preset, or a new scene with one model, terrain or volume, until the window is closed.
///
/// Call it once, on the main thread. What is saved, reloaded or refused meanwhile is also told on standard error.
/// It wraps the panic hook, so that a GPU that fails ends it with an error alone.
pub fn run(scene: &Path, host: Host, options: &Options) -> Result<(), Error> {
    let context = egui::Context::default();
    let waker = context.clone();
    let session = Session::start(scene, host, move || waker.request_repaint())?;
    #[cfg(target_os = "linux")]
    check_desktop()?;

    let events = EventLoop::<Instant>::with_user_event().build().map_err(|error| {
        // winit starts its message with a place in its own source.
        let reason = error.to_string();
        let place_end = reason.starts_with("os error at").then(|| reason.find(": ")).flatten();
        Error::NoDisplay(reason[place_end.map_or(0, |end| end + 2)..].into())
    })?;
    let proxy = events.create_proxy();
    context.set_request_repaint_callback(move |request| {
        // The loop may have ended.
        Instant::now().checked_add(request.delay).into_iter().for_each(|due| _ = proxy.send_event(due));
    });
    let health = Health::default();
    health.hush_panics();
    let mut shell = Shell { context, options, health, session: Some(session), open: None, due: None, outcome: Ok(()) };
    events.run_app(&mut shell).map_err(failure)?;
    shell.outcome
}

/// What winit calls. Its own events are the times at which a frame is wanted.
struct Shell<'a> {
    context: egui::Context,
    options: &'a Options,
    health: Health,
    /// Until the window opens.
    session: Option<Session>,
    open: Option<Open>,
    due: Option<Instant>,
    outcome: Result<(), Error>,
}

struct Open {
    app: App,
    screen: Screen,
    input: egui_winit::State,
    info: ViewportInfo,
    window: Arc<Window>,
}

impl Shell<'_> {
    fn open(&self, events: &ActiveEventLoop, session: Session) -> Result<Open, Error> {
        let builder = egui::ViewportBuilder::default()
            .with_title("Airlight")
            .with_app_id("airlight")
            .with_inner_size(self.options.size.map(|side| side as f32))
            .with_min_inner_size([640.0, 360.0])
            .with_drag_and_drop(true);
        let window = Arc::new(egui_winit::create_window(&self.context, events, &builder).map_err(failure)?);
        let screen = Screen::new(events, &window, self.options.hdr, &self.health)?;
        let (scale, longest) = (window.scale_factor() as f32, screen.device.limits().max_texture_dimension_2d as usize);
        let input = egui_winit::State::new(
            self.context.clone(),
            ViewportId::ROOT,
            events,
            Some(scale),
            window.theme(),
            Some(longest),
        );
        let mut info = ViewportInfo::default();
        egui_winit::update_viewport_info(&mut info, &self.context, &window, true);
        let app = App::new(&self.context, &screen, session, self.options, self.health.clone()).map_err(failure)?;
        window.request_redraw();
        Ok(Open { app, screen, input, info, window })
    }

    fn end(&mut self, events: &ActiveEventLoop, outcome: Result<(), Error>) {
        if let Some(open) = self.open.take_if(|_| outcome.is_err()) {
            open.app.rescue();
            // Taking down a surface that failed within a frame could panic again.
            std::mem::forget(open);
        }
        (self.open, self.outcome) = (None, outcome);
        events.exit();
    }
}

impl Open {
    /// Gives whether the window stays open.
    fn draw(&mut self, context: &egui::Context) -> Result<bool, Error> {
        egui_winit::update_viewport_info(&mut self.info, context, &self.window, false);
        let mut input = self.input.take_egui_input(&self.window);
        let is_asked_to_close = self.info.close_requested();
        input.viewports.insert(ViewportId::ROOT, self.info.clone());
        self.info.events.clear();
        self.app.pace(&mut input);

        let mut output = context.run_ui(input, |ui| self.app.ui(ui, &mut self.screen));
        self.input.handle_platform_output(&self.window, output.platform_output);
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        self.screen.present(&self.window, &shapes, &mut output.textures_delta, output.pixels_per_point)?;

        let commands = output.viewport_output.remove(&ViewportId::ROOT).map_or_else(Vec::new, |own| own.commands);
        let is_closed = commands.contains(&ViewportCommand::Close)
            || (is_asked_to_close && !commands.contains(&ViewportCommand::CancelClose));
        egui_winit::process_viewport_commands(context, &mut self.info, commands, &self.window, &mut Vec::new());
        Ok(!is_closed)
    }
}

impl ApplicationHandler<Instant> for Shell<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.session.take().map(|session| self.health.guard(|| self.open(events, session))) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => self.end(events, Err(error)),
            None => {}
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, due: Instant) {
        self.due = Some(self.due.map_or(due, |earlier| earlier.min(due)));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        if event == WindowEvent::RedrawRequested {
            match self.health.guard(|| open.draw(&self.context)) {
                Ok(true) => {}
                ended => self.end(events, ended.map(drop)),
            }
            return;
        }
        open.info.events.extend((event == WindowEvent::CloseRequested).then_some(ViewportEvent::Close));
        if open.input.on_window_event(&open.window, &event).repaint {
            open.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if let Some((_, open)) = self.due.take_if(|due| *due <= Instant::now()).zip(self.open.as_ref()) {
            open.window.request_redraw();
        }
        events.set_control_flow(self.due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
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
