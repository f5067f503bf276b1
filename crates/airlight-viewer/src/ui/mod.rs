//! The window's contents, and the order of one of its frames.

mod actions;
mod dialogs;
mod fields;
mod form;
mod icons;
mod overlays;
pub mod pages;
mod points;
pub mod settings;
mod theme;
mod timeline;
pub mod toolbar;
mod viewport;

use crate::{
    Options,
    canvas::Canvas,
    session::Session,
    simulation::Moment,
    window::{Health, Screen},
};
use actions::Action;
use dialogs::Dialog;
use egui::{CentralPanel, Context, Event, Panel, ViewportCommand};
use overlays::Notice;
use settings::Settings;
use std::time::Instant;
use timeline::Timeline;
use viewport::Viewport;

/// An edit of one of these ends the free view, so that it can be seen.
const POSE_KEYS: [&str; 4] = ["camera.position", "camera.azimuth", "camera.pitch", "camera.transform"];

pub struct App {
    session: Session,
    canvas: Canvas,
    viewport: Viewport,
    settings: Settings,
    timeline: Timeline,
    dialog: Option<Dialog>,
    notice: Option<Notice>,
    actions: Vec<Action>,
    after_saving: Option<Action>,
    /// Input that is kept for the next frame.
    held_events: Vec<Event>,
    health: Health,
    adapter_name: String,
    problem: Option<String>,
    title: String,
    written_pose: [Option<toml::Value>; 4],
    shows_panels: bool,
    /// These two wait until the simulation has caught up.
    wants_screenshot: bool,
    leaves_free_view: bool,
    may_close: bool,
}

impl App {
    pub fn new(
        context: &Context,
        screen: &Screen,
        session: Session,
        options: &Options,
        health: Health,
    ) -> Result<Self, airlight_stage::Error> {
        theme::apply(context);
        // A slow frame between press and release must not undo a click.
        context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);

        let adapter = screen.adapter.get_info();
        let is_software = adapter.device_type == wgpu::DeviceType::Cpu;
        let slow = || Notice::new("There is no GPU, so the picture starts paused and at half resolution".into(), false);
        Ok(Self {
            canvas: Canvas::new(&screen.device, &screen.queue)?,
            viewport: Viewport::new(options.quality, if is_software { 2 } else { 1 }),
            settings: Settings::default(),
            timeline: Timeline::default(),
            dialog: None,
            notice: is_software.then(slow),
            actions: vec![Action::Play(!is_software && session.has_motion())],
            after_saving: None,
            held_events: Vec::new(),
            health,
            adapter_name: adapter.name,
            problem: None,
            title: String::new(),
            written_pose: POSE_KEYS.map(|key| session.document.get(key).cloned()),
            shows_panels: true,
            wants_screenshot: false,
            leaves_free_view: false,
            may_close: false,
            session,
        })
    }

    fn take_input(&mut self, context: &Context) {
        if let Some(news) = self.session.receive() {
            self.notice = Some(Notice::new(news, false));
        }
        if self.dialog.is_none() {
            self.shortcuts(context);
        }
        if context.input(|input| input.viewport().close_requested()) && !self.may_close {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.actions.push(Action::Quit);
        }
        context.input(|input| {
            self.actions.extend(input.raw.dropped_files.iter().map(|file| Action::Take(file.path().into())))
        });

        if self.session.simulation.is_caught_up() {
            if std::mem::take(&mut self.leaves_free_view) {
                self.viewport.free = None;
            }
            if std::mem::take(&mut self.session.wants_framing) && self.session.problem().is_none() {
                let models = &self.session.simulation.snapshot().to.scene.models;
                let newest = models.last().and_then(|settings| settings.model.get());
                if let Some(model) = newest.filter(|model| !model.warnings.is_empty()) {
                    self.notice = Some(Notice::new(model.warnings.join("\n"), false));
                }
                self.actions.push(Action::Frame);
                self.actions.extend(self.session.document.get("camera").is_none().then_some(Action::KeepView));
            }
        }
    }

    fn panels(&mut self, ui: &mut egui::Ui) {
        Panel::top("toolbar").frame(theme::bar()).show(ui, |ui| self.toolbar(ui));
        let frame =
            egui::Frame::new().fill(theme::PANEL).inner_margin(egui::Margin { bottom: 0, ..egui::Margin::same(10) });
        Panel::right("settings").frame(frame).default_size(390.0).size_range(370.0..=600.0).show(ui, |ui| {
            self.settings.show(ui, &mut self.session, &mut self.actions);
        });
        Panel::bottom("timeline").frame(theme::bar()).show(ui, |ui| {
            self.timeline.show(ui, &mut self.session, &mut self.actions);
        });
    }

    fn carry_out(&mut self, context: &Context, moment: &Moment) {
        if let Some(actions) = self.dialog.as_mut().and_then(|dialog| dialog.show(context)) {
            self.after_saving.take_if(|_| actions.is_empty());
            self.actions.extend(actions);
            self.dialog = None;
        }
        for action in std::mem::take(&mut self.actions) {
            if let Err(error) = self.act(action, false, context, moment) {
                (self.notice, self.after_saving) = (Some(Notice::new(error.to_string(), true)), None);
            }
            context.request_repaint();
        }
        // One drag is one step to undo.
        if !context.input(|input| input.pointer.any_down()) {
            self.session.document.end_step();
        }
        self.session.publish();
        let pose = POSE_KEYS.map(|key| self.session.document.get(key).cloned());
        self.leaves_free_view |= std::mem::replace(&mut self.written_pose, pose) != self.written_pose;
    }

    fn take_screenshot(&mut self) {
        let snapshot = self.session.simulation.snapshot();
        let is_ready = snapshot.is_playing || (self.canvas.is_settled() && !snapshot.is_fading);
        if is_ready && self.session.simulation.is_caught_up() {
            self.wants_screenshot = false;
            self.notice = Some(match self.canvas.to_png().and_then(|png| self.session.save_picture(&png)) {
                Ok(path) => Notice::new(format!("Wrote {}", path.display()), false),
                Err(error) => Notice::new(error.to_string(), true),
            });
        }
    }

    fn report(&mut self, context: &Context) {
        let problem = self.health.complaint().or(self.session.problem());
        let problem = problem.or(self.canvas.problem.as_deref()).map(String::from);
        if problem != self.problem {
            problem.iter().filter(|_| self.problem.is_none()).for_each(|problem| overlays::tell(problem, true));
            self.problem = problem;
        }
        let name = self.session.path().file_name().unwrap_or_default().to_string_lossy();
        let title = format!("{name}{} - Airlight", if self.session.is_modified() { "*" } else { "" });
        if title != self.title {
            self.title = title.clone();
            context.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }

    /// For a window that has to close without asking.
    pub fn rescue(&self) {
        match self.session.rescue() {
            Ok(Some(path)) => overlays::tell(&format!("Your unsaved changes are in {}", path.display()), false),
            Ok(None) => {}
            Err(error) => overlays::tell(&error.to_string(), true),
        }
    }

    /// Gives a press, a drag and a release a frame each. Within one slow frame, widgets would miss all three.
    pub fn pace(&mut self, input: &mut egui::RawInput) {
        input.events.splice(..0, self.held_events.drain(..));
        let end = input.events.iter().enumerate().find_map(|(index, event)| match event {
            Event::PointerButton { pressed: true, .. } => Some(index + 1),
            Event::PointerButton { pressed: false, .. } => Some(index.max(1)),
            _ => None,
        });
        self.held_events = input.events.split_off(end.unwrap_or(input.events.len()));
    }

    pub fn ui(&mut self, ui: &mut egui::Ui, screen: &mut Screen) {
        let context = &ui.ctx().clone();
        self.take_input(context);
        let snapshot = self.session.simulation.snapshot();
        let (moment, is_moving) = (snapshot.at(Instant::now()), snapshot.is_playing || snapshot.is_fading);
        if self.shows_panels {
            self.panels(ui);
        }
        let picture = CentralPanel::no_frame().show(ui, |ui| {
            self.viewport.show(ui, screen, &mut self.canvas, &moment, self.wants_screenshot);
        });
        if self.wants_screenshot {
            self.take_screenshot();
            context.request_repaint();
        }
        self.report(context);
        self.overlays(context, picture.response.rect);
        self.carry_out(context, &moment);
        if self.canvas.profile.collect() || is_moving || !self.canvas.is_settled() || !self.held_events.is_empty() {
            context.request_repaint();
        }
    }
}
