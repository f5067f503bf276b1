//! The bar under the picture: the scene's clock and the time of day.

use super::{Action, icons, theme};
use crate::{daylight::Daylight, session::Session, simulation::Order};
use egui::{Color32, DragValue, Mesh, Sense, Stroke, Ui, pos2, vec2};

const NIGHT: Color32 = Color32::from_rgb(30, 38, 72);
const GLOW: Color32 = Color32::from_rgb(226, 140, 84);
const DAY: Color32 = Color32::from_rgb(128, 182, 232);
const COLORS_BY_HOUR: [(f32, Color32); 8] =
    [(0.0, NIGHT), (4.5, NIGHT), (6.0, GLOW), (8.0, DAY), (16.0, DAY), (18.0, GLOW), (19.5, NIGHT), (24.0, NIGHT)];

pub struct Timeline {
    daylight: Daylight,
    speed: f64,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { daylight: Daylight::default(), speed: 1.0 }
    }
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, actions: &mut Vec<Action>) {
        let snapshot = session.simulation.snapshot();
        let (is_playing, own) = (snapshot.is_playing, snapshot.own.clone());
        ui.horizontal(|ui| {
            if icons::play_or_pause(ui, is_playing).on_hover_text("Play or pause  (Space)").clicked() {
                actions.push(Action::Play(!is_playing));
            }
            if ui.available_width() > 380.0 {
                self.clock(ui, session, actions);
            }
            ui.add_space(10.0);
            if ui.available_width() > 300.0 {
                ui.weak("Time of day");
            }
            let Some(hour) = self.daylight.hour(&session.document, &own.environment.sun) else {
                ui.colored_label(theme::KEYED, "follows keyframes");
                return;
            };
            if let Some(hour) = day_slider(ui, hour, ui.available_width() - 44.0) {
                self.daylight.set_hour(&mut session.document, hour);
            }
            let minutes = (hour * 60.0).round() as u32;
            ui.label(format!("{:02}:{:02}", minutes / 60, minutes % 60));
        });
    }

    fn clock(&mut self, ui: &mut Ui, session: &mut Session, actions: &mut Vec<Action>) {
        let snapshot = session.simulation.snapshot();
        let (is_playing, mut time_s) = (snapshot.is_playing, snapshot.to.time_s);
        let clock = DragValue::new(&mut time_s).speed(0.1).fixed_decimals(1).suffix(" s").update_while_editing(false);
        let clock = ui.add_sized([62.0, theme::ROW_HEIGHT], clock).on_hover_text("The scene's clock");
        if is_playing && (clock.dragged() || clock.has_focus()) {
            actions.push(Action::Play(false));
        }
        if clock.changed() && time_s.is_finite() {
            session.simulation.send(Order::Seek { time_s: time_s.clamp(-1e7, 1e7) });
        }
        let pace = 0.02 * self.speed;
        let speed = DragValue::new(&mut self.speed).range(0.01..=1000.0).speed(pace).suffix(" ×");
        let speed = speed.custom_formatter(|speed, _| super::fields::short(speed, 2));
        if ui.add_sized([48.0, theme::ROW_HEIGHT], speed).on_hover_text("Its speed").changed() {
            self.speed = if self.speed.is_finite() { self.speed } else { 1.0 };
            session.simulation.send(Order::Speed(self.speed));
        }
    }
}

fn day_slider(ui: &mut Ui, hour: f64, width: f32) -> Option<f64> {
    let (rect, response) = ui.allocate_exact_size(vec2(width.max(40.0), theme::ROW_HEIGHT), Sense::click_and_drag());
    let rail = rect.shrink2(vec2(8.0, 7.0));
    let x_of = |hour: f32| rail.left() + rail.width() * hour / 24.0;
    let mut mesh = Mesh::default();
    for (index, (hour, color)) in (0..).zip(COLORS_BY_HOUR) {
        [rail.top(), rail.bottom()].into_iter().for_each(|y| mesh.colored_vertex(pos2(x_of(hour), y), color));
        if index > 0 {
            mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            mesh.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    ui.painter().add(mesh);
    [rail.left_center(), rail.right_center()]
        .into_iter()
        .for_each(|end| _ = ui.painter().circle_filled(end, 3.0, NIGHT));
    let radius = if response.hovered() || response.has_focus() { 8.0 } else { 7.0 };
    ui.painter().circle(pos2(x_of(hour as f32), rail.center().y), radius, theme::TEXT, Stroke::new(2.0, theme::BAR));

    let pointed =
        response.interact_pointer_pos().map(|pointer| f64::from((pointer.x - rail.left()) / rail.width()) * 24.0);
    let presses = |key| ui.input(|input| input.num_presses(key)) as f64;
    let steps = presses(egui::Key::Period) - presses(egui::Key::Comma);
    let stepped =
        (steps != 0.0 && !ui.ctx().egui_wants_keyboard_input()).then(|| (hour + steps / 6.0).rem_euclid(24.0));
    pointed.or(stepped).map(|hour| (hour.clamp(0.0, 24.0) * 60.0).round() / 60.0)
}
