//! The widget for each kind of value. Each gives the new value if the user has changed it.

use super::{
    points,
    theme::{self, ROW_HEIGHT},
};
use crate::{
    controls::{Control, Kind, RGB, Span, XYZ},
    key,
};
use egui::{ComboBox, DragValue, Sense, Slider, SliderClamping, TextEdit, Ui, vec2};
use toml::Value;

const NUMBER_WIDTH: f32 = 76.0;

/// Fills the width of `ui`. With `is_automatic`, the scene has no such value and `value` is only where to start.
pub fn show(ui: &mut Ui, control: &Control, value: Option<&Value>, is_automatic: bool) -> Option<Value> {
    let text = value.and_then(Value::as_str).unwrap_or_default();
    let field = |span| Number { span, unit: control.unit, is_whole: false, is_automatic };
    match control.kind {
        Kind::Number(span) => field(span).with_slider(ui, finite(value)).map(Value::from),
        Kind::Whole(span) => {
            let whole = Number { is_whole: true, ..field(span) }.with_slider(ui, finite(value));
            whole.map(|whole| (whole as i64).into())
        }
        Kind::Vector(names, span) if span.is_logarithmic => {
            in_proportion(ui, &field(span), names, components(value, names.len())).map(Value::from)
        }
        Kind::Vector(names, span) => field(span).each(ui, names, components(value, names.len())).map(Value::from),
        Kind::Points { names, span, most } => {
            let list = |value: Option<&Value>| -> Vec<_> {
                let points = value.and_then(Value::as_array).into_iter().flatten().take(most);
                points.map(|point| components(Some(point), names.len())).collect()
            };
            let (given, start) = (list(value.filter(|_| !is_automatic)), list(control.start_value().as_ref()));
            let field = Number { is_automatic: false, ..field(span) };
            points::show(ui, given, start, most, |ui, point| field.each(ui, names, point)).map(Value::from)
        }
        Kind::Direction => {
            let parts = field(Span::new(-1.0, 1.0)).each(ui, XYZ, within_one(components(value, 3)));
            parts.map(Value::from)
        }
        Kind::Color(span) => color(ui, &field(span), components(value, 3)).map(Value::from),
        Kind::Flag => {
            let is_on = value.and_then(Value::as_bool).unwrap_or_default();
            switch(ui, is_on).clicked().then(|| (!is_on).into())
        }
        Kind::Words(words) => choose(ui, if value.is_some() { text } else { "auto" }, words.iter().copied(), 0.0),
        Kind::Text | Kind::Path => typed(ui, text, "").map(Value::from),
        Kind::Scene => {
            let width = ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
            let name = ui.allocate_ui(vec2(width, ROW_HEIGHT), |ui| typed(ui, text, "")).inner.map(Value::from);
            choose(ui, "Presets", airlight_io::Preset::ALL.iter().map(|preset| preset.name), NUMBER_WIDTH).or(name)
        }
        Kind::Literal => {
            let written = value.map(Value::to_string).unwrap_or_default();
            let typed = if is_automatic { typed(ui, "", &written) } else { typed(ui, &written, "") };
            typed.map(|text| text.parse().unwrap_or(text.into()))
        }
    }
}

/// A scene may give one number for all.
fn components(value: Option<&Value>, count: usize) -> Vec<f64> {
    (0..count).map(|index| finite(value.map(|value| value.get(index).unwrap_or(value)))).collect()
}

/// The same direction, with no component beyond 1.
fn within_one(parts: Vec<f64>) -> Vec<f64> {
    let longest = parts.iter().fold(1.0, |longest, part| part.abs().max(longest));
    parts.iter().map(|part| part / longest).collect()
}

fn finite(value: Option<&Value>) -> f64 {
    value.and_then(key::number).filter(|number| number.is_finite()).unwrap_or(0.0)
}

#[derive(Clone, Copy)]
struct Number {
    span: Span,
    unit: &'static str,
    is_whole: bool,
    is_automatic: bool,
}

impl Number {
    fn with_slider(&self, ui: &mut Ui, value: f64) -> Option<f64> {
        let ([low, high], mut slid) = (self.span.slider, value);
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
        // The handle has no fill of its own, so its outline is made wide enough to be one.
        let (widgets, color) =
            (&mut ui.visuals_mut().widgets, if self.is_automatic { theme::MUTED } else { theme::TEXT });
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            state.fg_stroke = egui::Stroke::new(4.0, color);
        }
        let slider = Slider::new(&mut slid, low..=high)
            .show_value(false)
            .clamping(SliderClamping::Never)
            .logarithmic(self.span.is_logarithmic)
            .trailing_fill(!self.is_automatic);
        let slid = ui.add(slider).changed().then(|| self.fit(significant(slid, 4)));
        self.typed(ui, value, NUMBER_WIDTH, "").or(slid)
    }

    fn each(&self, ui: &mut Ui, names: &[&str], mut values: Vec<f64>) -> Option<Vec<f64>> {
        ui.spacing_mut().item_spacing.x = 3.0;
        let width = ((ui.available_width() + 3.0) / names.len() as f32 - 3.0).floor();
        let mut has_changed = false;
        for (value, name) in values.iter_mut().zip(names) {
            if let Some(new) = self.typed(ui, *value, width, name) {
                (*value, has_changed) = (new, true);
            }
        }
        has_changed.then_some(values)
    }

    fn typed(&self, ui: &mut Ui, value: f64, width: f32, name: &str) -> Option<f64> {
        let [low, high] = self.span.slider;
        let speed = if self.span.is_logarithmic { 0.01 * value.abs().max(low) } else { (high - low) / 400.0 };
        let digits = if self.is_whole {
            12
        } else if width < NUMBER_WIDTH {
            3
        } else {
            4
        };
        let mut new = value;
        ui.spacing_mut().button_padding.x = 1.0;
        let mut field = DragValue::new(&mut new)
            .speed(speed)
            .update_while_editing(false)
            .clip_text(true)
            .custom_formatter(|value, _| if self.is_automatic { "auto".into() } else { short(value, digits) });
        if !self.is_automatic && !self.unit.is_empty() {
            field = field.suffix(format!("{}{}", if self.unit == "°" { "" } else { " " }, self.unit));
        }
        // A long number must not widen the panel.
        let (_, rect) = ui.allocate_space(vec2(width, ROW_HEIGHT));
        let response = ui.place(rect, field);
        if !name.is_empty() {
            response.on_hover_text(name);
        }
        // Merely leaving the field hands back its text, which is rounded.
        let is_meant = short(value, digits).parse() != Ok(new) || ui.input(|input| input.key_pressed(egui::Key::Enter));
        let is_new = new != value && new.is_finite() && is_meant;
        is_new.then(|| self.fit(new))
    }

    fn fit(&self, value: f64) -> f64 {
        if self.is_whole { value.round() } else { value }.clamp(self.span.limits[0], self.span.limits[1])
    }
}

/// A slider that scales all of the components together, over a field for each.
fn in_proportion(ui: &mut Ui, field: &Number, names: &[&str], parts: Vec<f64>) -> Option<Vec<f64>> {
    let level = parts.iter().fold(0.0, |level, part| part.abs().max(level));
    let scaled = |new: f64| {
        let share = |part: &f64| if level > 0.0 { part / level } else { 1.0 };
        parts.iter().map(|part| field.fit(significant(share(part) * new, 4))).collect()
    };
    let rows = ui.vertical(|ui| {
        let scaled = ui.horizontal(|ui| field.with_slider(ui, level)).inner.map(scaled);
        ui.horizontal(|ui| Number { unit: "", ..*field }.each(ui, names, parts.clone())).inner.or(scaled)
    });
    rows.inner
}

fn color(ui: &mut Ui, field: &Number, rgb: Vec<f64>) -> Option<Vec<f64>> {
    let white = field.span.slider[1].min(1.0);
    let mut shown = [0, 1, 2].map(|channel| (rgb[channel] / white) as f32);
    let is_picked = ui.color_edit_button_rgb(&mut shown).changed();
    let picked = is_picked.then(|| shown.map(|part| field.fit(significant(f64::from(part) * white, 3))).to_vec());
    field.each(ui, RGB, rgb).or(picked)
}

fn choose<'a>(ui: &mut Ui, shown: &str, words: impl Iterator<Item = &'a str>, width: f32) -> Option<Value> {
    let width = if width > 0.0 { width } else { ui.available_width() };
    let list = ComboBox::from_id_salt("words").width(width).selected_text(shown).show_ui(ui, |ui| {
        words.filter(|word| ui.selectable_label(*word == shown, *word).clicked()).last().map(Value::from)
    });
    list.inner.flatten()
}

/// The text counts once the field is left, so that no half-typed path is looked for.
fn typed(ui: &mut Ui, text: &str, hint: &str) -> Option<String> {
    let id = ui.make_persistent_id("typed");
    let mut draft = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| text.into());
    let field = TextEdit::singleline(&mut draft).hint_text(hint).background_color(theme::FIELD);
    let response = ui.add_sized([ui.available_width(), ROW_HEIGHT], field);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return None;
    }
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response.lost_focus() && !is_cancelled && draft != text).then(|| draft.trim().into())
}

pub fn switch(ui: &mut Ui, is_on: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(28.0, ROW_HEIGHT), Sense::click());
    let (track, visuals) = (rect.shrink2(vec2(0.0, 2.5)), ui.style().interact(&response));
    let share = ui.ctx().animate_bool(response.id, is_on);
    let knob = track.left_center().lerp(track.right_center(), egui::lerp(0.27..=0.73, share));
    ui.painter().rect_filled(track, 8.0, if is_on { theme::ACCENT } else { visuals.bg_fill });
    ui.painter().circle_filled(knob, 5.0, if is_on { theme::TEXT } else { theme::MUTED });
    response
}

fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// To so many significant digits, though never rounded by more than a half.
pub fn short(value: f64, digits: usize) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size if size < 1e-3 || (size >= 1e6 && digits < 10) => format!("{:e}", significant(value, digits)),
        size if size >= 10f64.powi(digits as i32) => format!("{value:.0}"),
        _ => significant(value, digits).to_string(),
    }
}
