//! What floats over the picture: problems, notices, the free camera and GPU times.

use super::{Action, App, fields::short, theme, toolbar::OUTPUTS};
use crate::rig::Mode;
use egui::{Align, Align2, Area, Id, Label, Layout, Rect, RichText, ScrollArea, Ui, vec2};
use std::time::{Duration, Instant};

const MARGIN: f32 = 10.0;
/// The order of a frame.
const PARTS: [&str; 6] = ["update", "prepare", "stage", "composite", "particles", "post"];

/// The outcome of the last thing that was done.
pub struct Notice {
    text: String,
    is_failure: bool,
    until: Instant,
}

impl Notice {
    /// It is also told on standard error, where it stays.
    pub fn new(text: String, is_failure: bool) -> Self {
        tell(&text, is_failure);
        Self { text, is_failure, until: Instant::now() + Duration::from_secs(if is_failure { 12 } else { 5 }) }
    }
}

pub fn tell(text: &str, is_failure: bool) {
    use std::io::Write;
    // The terminal may have been closed, which must not end the window.
    let _ = writeln!(std::io::stderr(), "{}{text}", if is_failure { "error: " } else { "" });
}

impl App {
    pub(super) fn overlays(&mut self, context: &egui::Context, picture: Rect) {
        let inner = picture.shrink(MARGIN);
        let stack = |name: &str, corner: Align2, add: &mut dyn FnMut(&mut Ui)| {
            let area = Area::new(Id::unique(name)).pivot(corner).fixed_pos(corner.pos_in_rect(&inner));
            area.constrain_to(inner).fade_in(false).show(context, |ui| {
                ui.set_max_width(inner.width().min(560.0));
                add(ui);
            });
        };
        stack("top", Align2::LEFT_TOP, &mut |ui| {
            if let Some(problem) = &self.problem {
                theme::card().stroke((1.0, theme::TROUBLE.gamma_multiply(0.6))).show(ui, |ui| {
                    ui.add(Label::new(RichText::new(problem).color(theme::TROUBLE)).wrap().selectable(true));
                    ui.weak("The picture shows the last state that worked.");
                });
            }
            if self.canvas.profile.is_on {
                theme::card().show(ui, |ui| self.timings(ui, inner.height() - 170.0));
            }
        });
        stack("bottom", Align2::LEFT_BOTTOM, &mut |ui| self.status(ui));

        if context.input(|input| !input.raw.hovered_files.is_empty()) {
            let painter = context.layer_painter(egui::LayerId::new(egui::Order::Foreground, Id::unique("drop")));
            let (text, font) = ("Drop a scene, a model, a terrain or a volume", egui::FontId::proportional(20.0));
            painter.rect_filled(picture, 0.0, theme::BAR.gamma_multiply(0.7));
            painter.text(picture.center(), Align2::CENTER_CENTER, text, font, theme::TEXT);
        }
    }

    fn status(&mut self, ui: &mut Ui) {
        let card = |ui: &mut Ui, text: RichText| _ = theme::card().show(ui, |ui| ui.add(Label::new(text).wrap()));
        self.notice.take_if(|notice| notice.until <= Instant::now());
        if let Some(Notice { text, is_failure, until }) = &self.notice {
            card(ui, RichText::new(text).color(if *is_failure { theme::TROUBLE } else { theme::TEXT }));
            ui.ctx().request_repaint_after(until.saturating_duration_since(Instant::now()));
        }
        let snapshot = self.session.simulation.snapshot();
        let weather = &snapshot.to.scene.environment;
        let is_unlit = weather.sun.elevation < -12.0 && weather.moon.is_none() && weather.stars.is_none();
        let debug_view = OUTPUTS[1..].iter().find(|(output, ..)| *output == self.viewport.output);
        let states = [
            self.canvas.is_blank().then(|| "Compiling shaders…".into()),
            snapshot.is_building.then(|| "Building the scenery…".into()),
            self.wants_screenshot.then(|| "Letting the picture settle…".into()),
            is_unlit.then(|| "It is night. Turn on the moon or the stars, under Light.".into()),
            debug_view.map(|(_, name, _)| format!("{name}  ·  press 1 for the picture")),
        ];
        states.into_iter().flatten().for_each(|state: String| card(ui, RichText::new(state)));

        let Some(pose) = self.viewport.free.filter(|_| self.shows_panels) else { return };
        theme::card().show(ui, |ui| {
            ui.horizontal(|ui| {
                if ui.button("Keep this view").on_hover_text("Make it the scene's camera  (K)").clicked() {
                    self.actions.push(Action::KeepView);
                }
                if ui.button("Back").on_hover_text("To the scene's camera  (C)").clicked() {
                    self.actions.push(Action::SceneView);
                }
                let pace = match self.viewport.mode {
                    Mode::Fly => format!("{} m/s", short(pose.speed_m_per_s, 2)),
                    Mode::Orbit => format!("{} m away", short(pose.reach_m, 2)),
                };
                ui.weak(format!("{} m up  ·  {pace}", short(pose.position_m.y, 2)));
            })
        });
    }

    fn timings(&self, ui: &mut Ui, max_height: f32) {
        let line = |ui: &mut Ui, name: RichText, value: RichText| {
            ui.horizontal(|ui| {
                ui.label(name);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(value));
            })
        };
        let ms = |ms: f64| RichText::new(format!("{ms:.2} ms"));
        ui.set_width(230.0);
        (ui.spacing_mut().interact_size, ui.spacing_mut().item_spacing.y) = (vec2(0.0, 14.0), 1.0);
        let (rows, texture) = (self.canvas.profile.rows(), &self.canvas.texture);
        let size = RichText::new(format!("GPU, {} × {}", texture.width(), texture.height()));
        match self.canvas.profile.is_supported() {
            true => line(ui, size, ms(rows.iter().map(|row| row.2).sum::<f64>() + 0.0)),
            false => line(ui, size, RichText::new("has no timers")),
        };
        ui.add(Label::new(RichText::new(&self.adapter_name).small().weak()).truncate());
        ScrollArea::vertical().max_height(max_height).min_scrolled_height(max_height).show(ui, |ui| {
            for part in PARTS {
                let passes: Vec<_> = rows.iter().filter(|row| row.0 == part).collect();
                if !passes.is_empty() {
                    ui.add_space(5.0);
                    line(ui, part.into(), ms(passes.iter().map(|row| row.2).sum()));
                }
                for (_, name, pass_ms) in passes {
                    line(ui, RichText::new(format!("   {name}")).small().weak(), ms(*pass_ms).small().weak());
                }
            }
        });
        ui.separator();
        let (stage, counts) = (&self.canvas.stage, self.canvas.stage.statistics());
        let facts = [
            ("Instances drawn", format!("{} of {}", counts.drawn, counts.instances)),
            ("Triangles", counts.triangles.to_string()),
            ("Memory", format!("{} MiB", (stage.gpu_bytes() + stage.library_gpu_bytes()) >> 20)),
        ];
        for (name, value) in facts {
            line(ui, RichText::new(name).small().weak(), RichText::new(value).small().weak());
        }
    }
}
