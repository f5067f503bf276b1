//! Turns the tables of controls into sections and rows, and their changes into edits.

use super::{
    fields,
    pages::Pages,
    points,
    theme::{self, ROW_HEIGHT},
};
use crate::{
    controls::{self, Control, Form, Kind, Table},
    document::Document,
    key,
};
use egui::{Align, Button, Label, Layout, RichText, Sense, Ui, collapsing_header::CollapsingState, vec2};
use toml::Value;

const LABEL_WIDTH: f32 = 118.0;
const RESET_WIDTH: f32 = 16.0;

pub struct Sheet<'a> {
    pub document: &'a mut Document,
    /// What every key comes to now.
    pub resolved: &'a Value,
    pub pages: &'a mut Pages,
    pub time_s: f64,
    /// Only keys that hold each of these words are shown.
    pub search: &'a [String],
    /// Set when a keyframe is edited, which needs time to stand still.
    pub has_keyed: bool,
    pub wants_model: bool,
}

impl Sheet<'_> {
    pub fn table(&mut self, ui: &mut Ui, parent: &str, table: &Table) {
        let key = key::join(parent, table.name);
        if !self.finds_within(&key, table) {
            return;
        }
        let Form::List { most, starter } = table.form else { return self.section(ui, &key, table.title, table) };
        let count = self.document.count(&key);
        let shown = self.pages.range(&key, count);
        self.pages.show(ui, &key, table.title, count);
        for index in shown {
            let entry = key::join(&key, index);
            let Some(value) = self.document.get(&entry) else { break };
            let name = ["name", "path", "grid", "kind", "shape"].into_iter().find_map(|name| value.get(name)?.as_str());
            let name = name.and_then(|name| name.rsplit(['/', '\\']).next()).map(|name| format!("  ·  {name}"));
            self.section(ui, &entry, &format!("{} {}{}", table.title, index + 1, name.unwrap_or_default()), table);
        }
        let can_add = count < most && !self.document.has_keys(&key) && !self.document.is_locked(&key);
        let label = RichText::new(format!("+  Add {}", table.title.to_lowercase())).color(theme::MUTED);
        let bar = controls::barred_by(self.document, &key);
        let add = ui.add_enabled(can_add && bar.is_none(), Button::new(label).frame_when_inactive(false));
        if bar.into_iter().fold(add, |add, reason| add.on_disabled_hover_text(reason)).clicked() {
            self.add(&key, table, starter);
            self.pages.turn_to(&key, count);
        }
        if parent.is_empty() {
            ui.separator();
        }
    }

    fn add(&mut self, list: &str, table: &Table, starter: &str) {
        let entries = self.document.get(list).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let (next, starter) = (key::join(list, entries.len()), starter.parse().ok());
        let entry = match table.first_entries() {
            _ if list == "model" => return self.wants_model = true,
            Some(first) if entries.is_empty() => return self.document.set(list, &first.into()),
            Some(_) => points::next_entry(entries).or(starter),
            None => starter,
        };
        entry.into_iter().for_each(|entry| self.document.set(&next, &entry));
    }

    pub fn finds_within(&self, key: &str, table: &Table) -> bool {
        table.controls.iter().any(|control| self.finds(&key::join(key, control.name)))
            || table.tables.iter().any(|table| self.finds_within(&key::join(key, table.name), table))
    }

    fn finds(&self, key: &str) -> bool {
        self.search.iter().all(|word| key.contains(word))
    }

    fn section(&mut self, ui: &mut Ui, key: &str, title: &str, table: &Table) {
        let is_top = key::steps(key).filter(|step| step.parse::<usize>().is_err()).count() == 1;
        let is_on = matches!(table.form, Form::Always) || self.document.get(key).is_some();
        let is_late_entry = key::split(key).1.parse::<usize>().is_ok_and(|index| index > 7);
        // A search opens everything, and leaves it as it was afterwards.
        let id = ui.make_persistent_id((key, self.search.is_empty()));
        let starts_open = (is_top && !is_late_entry) || !self.search.is_empty();
        let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, starts_open);

        ui.horizontal(|ui| {
            let (arrow, mut response) = ui.allocate_exact_size(vec2(10.0, ROW_HEIGHT), Sense::CLICK);
            if is_on {
                super::icons::chevron(ui.painter(), arrow.center(), state.openness(ui.ctx()));
            }
            let text = RichText::new(title).size(if is_top { 14.5 } else { 13.0 });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let bar = controls::barred_by(self.document, key);
                let is_free = !self.document.is_locked(key) && bar.is_none();
                let presence = ui.add_enabled_ui(is_free, |ui| self.presence(ui, key, table, &mut state));
                bar.into_iter().fold(presence.response, |presence, reason| presence.on_hover_text(reason));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let text = text.color(if is_on { theme::TEXT } else { theme::MUTED });
                    response |= ui.add(Label::new(text).truncate().sense(Sense::CLICK));
                });
            });
            if response.clicked() && is_on {
                state.toggle(ui);
            }
        });
        // The header may just have removed it.
        if is_on && (matches!(table.form, Form::Always) || self.document.get(key).is_some()) {
            state.show_body_unindented(ui, |ui| {
                table.controls.iter().for_each(|control| self.row(ui, &key::join(key, control.name), control));
                table.tables.iter().for_each(|table| self.table(ui, key, table));
            });
        }
        state.store(ui.ctx());
        if is_top {
            ui.separator();
        }
    }

    /// The switch of an optional table, or the button that removes an entry of a list.
    fn presence(&mut self, ui: &mut Ui, key: &str, table: &Table, state: &mut CollapsingState) {
        match table.form {
            Form::Always => {}
            Form::List { .. } => {
                if ui
                    .add(Button::new(RichText::new("×").size(17.0)).frame_when_inactive(false))
                    .on_hover_text("Remove")
                    .clicked()
                {
                    let list = key::split(key).0;
                    let is_needed = table.first_entries().is_some_and(|first| self.document.count(list) <= first.len());
                    self.document.unset(if is_needed { list } else { key });
                }
            }
            Form::Optional { starter } => {
                let (given, stash) = (self.document.get(key).cloned(), state.id().with("stash"));
                if !fields::switch(ui, given.is_some()).clicked() {
                    return;
                }
                if let Some(given) = given {
                    ui.data_mut(|data| data.insert_temp(stash, given));
                    self.document.unset(key);
                } else if let Some(value) = ui.data(|data| data.get_temp(stash)).or(starter.parse().ok()) {
                    self.document.set(key, &value);
                    state.set_open(true);
                }
            }
        }
    }

    fn row(&mut self, ui: &mut Ui, key: &str, control: &Control) {
        if !self.finds(key) {
            return;
        }
        let document = &*self.document;
        let (is_given, is_keyed) = (document.get(key).is_some(), document.has_keys(key));
        let is_locked = document.is_locked(key) || controls::displaced_by(key).any(|rival| document.has_keys(rival));
        let value =
            document.get(key).filter(|_| !is_keyed && !document.is_locked(key)).or(key::find(self.resolved, key));
        let obstacle = match controls::governor(document, key) {
            Some(governor) => Some(format!("It follows from `{governor}`.")),
            None => (is_locked || (is_keyed && value.is_none())).then(|| "Edit its keyframes in the file.".into()),
        };
        let obstacle = obstacle.or_else(|| controls::barred_by(document, key).map(String::from));
        let (is_automatic, value) = (value.is_none(), value.cloned().or_else(|| control.start_value()));

        let row = |ui: &mut Ui| {
            let color = match () {
                () if is_keyed || is_locked => theme::KEYED,
                () if is_given => theme::TEXT,
                () => theme::MUTED,
            };
            let label = Label::new(RichText::new(label_of(control.name)).color(color)).truncate();
            let cell = Layout::left_to_right(Align::Center);
            ui.add_space(16.0);
            ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, ROW_HEIGHT), cell, |ui| {
                ui.set_min_size(vec2(LABEL_WIDTH, ROW_HEIGHT));
                ui.add(label).on_hover_ui(|ui| explain(ui, key, control, is_keyed, obstacle.as_deref()));
            });
            let width = ui.available_width() - RESET_WIDTH - ui.spacing().item_spacing.x;
            let edit = ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), cell, |ui| {
                ui.set_min_width(width);
                if obstacle.is_some() {
                    ui.disable();
                }
                fields::show(ui, control, value.as_ref(), is_automatic)
            });
            let is_reset = is_given && !is_locked && super::icons::reset(ui, vec2(RESET_WIDTH, ROW_HEIGHT)).clicked();
            (edit.inner, is_reset)
        };
        match ui.push_id(key, |ui| ui.horizontal_top(row).inner).inner {
            (_, true) => self.document.unset(key),
            (Some(Value::String(text)), _) if text.is_empty() => self.document.unset(key),
            (Some(value), _) => {
                self.document.set_at(key, &value, self.time_s);
                self.has_keyed |= is_keyed;
            }
            (None, _) => {}
        }
    }
}

fn label_of(name: &str) -> String {
    match name {
        "g" => "Asymmetry".into(),
        "back_g" => "Back asymmetry".into(),
        "heights" => "Height map".into(),
        "fov" => "Field of view".into(),
        "ev100" => "Exposure".into(),
        _ => name[..1].to_uppercase() + &name[1..].replace('_', " "),
    }
}

fn explain(ui: &mut Ui, key: &str, control: &Control, is_keyed: bool, obstacle: Option<&str>) {
    ui.label(control.help);
    if let Some(span) = control.kind.span() {
        let digits = if matches!(control.kind, Kind::Whole(_)) { 12 } else { 4 };
        let [least, most] = span.limits.map(|limit| fields::short(limit, digits));
        ui.weak(format!("From {least} to {most} {}", control.unit));
    }
    if let Some(note) = obstacle.or(is_keyed.then_some("Keyframed: a change sets a key at the present time.")) {
        ui.colored_label(theme::KEYED, note);
    }
    ui.label(RichText::new(key).monospace().small().color(theme::MUTED));
}
