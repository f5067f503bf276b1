//! Questions that hold up everything else: which file, and what to do with unsaved changes.

use super::{Action, theme};
use crate::session::FileKind;
use egui::{Align, Button, Id, Key, Layout, Modal, RichText, ScrollArea, TextEdit, Ui};
use std::path::{MAIN_SEPARATOR, Path, is_separator};

const MAX_LISTED: usize = 500;

pub enum Dialog {
    File(Chooser),
    /// What would lose the changes.
    Unsaved(Action),
}

pub struct Chooser {
    is_saving: bool,
    typed: String,
    /// The folder that was last listed, and what it holds.
    listing: Option<(String, Vec<String>)>,
    needs_focus: bool,
}

impl Dialog {
    pub fn file(start: &Path, is_saving: bool) -> Self {
        Self::File(Chooser { is_saving, typed: start.display().to_string(), listing: None, needs_focus: true })
    }

    /// Once it is answered or dismissed, what is to be done.
    pub fn show(&mut self, context: &egui::Context) -> Option<Vec<Action>> {
        let frame = egui::Frame::popup(&context.global_style()).inner_margin(16);
        let modal = Modal::new(Id::unique("dialog")).frame(frame).show(context, |ui| {
            ui.set_width(460.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            match self {
                Self::File(chooser) => chooser.show(ui),
                Self::Unsaved(action) => {
                    ui.label(RichText::new("Save your changes first?").size(16.0));
                    ui.weak("The scene has changes that are not in any file.");
                    buttons(ui, &["Save", "Cancel", "Discard them"]).map(|choice| match choice {
                        0 => vec![Action::SaveThen(Box::new(action.clone()))],
                        1 => Vec::new(),
                        _ => vec![Action::Discard(Box::new(action.clone()))],
                    })
                }
            }
        });
        let is_dismissed = modal.should_close();
        modal.inner.or(is_dismissed.then(Vec::new))
    }
}

impl Chooser {
    fn show(&mut self, ui: &mut Ui) -> Option<Vec<Action>> {
        let title =
            if self.is_saving { "Save the scene as" } else { "Open a scene, or add a model, terrain or volume" };
        ui.label(RichText::new(title).size(16.0));
        let id = Id::unique("path");
        if std::mem::take(&mut self.needs_focus) {
            // With no state, the cursor starts at the end.
            TextEdit::store_state(ui.ctx(), id, Default::default());
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = ui.add(TextEdit::singleline(&mut self.typed).id(id).desired_width(f32::INFINITY).margin(5));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        self.list(ui);

        let typed = Path::new(self.typed.trim());
        let is_folder = typed.as_os_str().is_empty() || typed.is_dir();
        let needs_extension = self.is_saving && FileKind::of(typed) != Some(FileKind::Scene);
        let path = if needs_extension { typed.with_added_extension("toml") } else { typed.into() };
        // Replacing a file takes a click on a button that says so.
        let replaces = self.is_saving && !is_folder && path.exists();
        let verb = if replaces {
            "Replace that file"
        } else if self.is_saving {
            "Save"
        } else {
            "Open"
        };
        self.needs_focus |= is_entered;
        match buttons(ui, &[verb, "Cancel"]).or((is_entered && !replaces).then_some(0))? {
            0 if is_folder => None,
            0 if self.is_saving => Some(vec![Action::SaveAs(path)]),
            0 => Some(vec![Action::Take(path)]),
            _ => Some(Vec::new()),
        }
    }

    fn list(&mut self, ui: &mut Ui) {
        let (folder, start) = self.typed.split_at(self.typed.rfind(is_separator).map_or(0, |at| at + 1));
        self.listing.take_if(|(listed, _)| listed != folder);
        let (_, names) = self.listing.get_or_insert_with(|| (folder.into(), entries(folder)));
        let start =
            if self.is_saving || names.iter().any(|name| name == start) { "".into() } else { start.to_lowercase() };
        let mut chosen = None;
        ScrollArea::vertical().max_height(170.0).min_scrolled_height(170.0).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                for name in names.iter().filter(|name| name.to_lowercase().starts_with(&start)).take(MAX_LISTED) {
                    let color = if name.ends_with(MAIN_SEPARATOR) { theme::MUTED } else { theme::TEXT };
                    if ui.selectable_label(false, RichText::new(name).color(color)).clicked() {
                        chosen = Some(name.clone());
                    }
                }
            });
        });
        let Some(name) = chosen else { return };
        let kept = if self.is_saving && name.ends_with(MAIN_SEPARATOR) { &self.typed[folder.len()..] } else { "" };
        let path = match Path::new(folder).parent().filter(|_| name.starts_with("..")) {
            Some(parent) => parent.join(""),
            None => Path::new(folder).join(name),
        };
        (self.typed, self.needs_focus) = (format!("{}{kept}", path.display()), true);
    }
}

/// The way up, folders, and then the files that the viewer takes.
fn entries(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let name_of = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        let path = entry.path();
        if path.is_dir() { Some(format!("{name}{MAIN_SEPARATOR}")) } else { FileKind::of(&path).map(|_| name) }
    };
    let mut names: Vec<_> = entries.filter_map(name_of).collect();
    names.sort_by_cached_key(|name| (!name.ends_with(MAIN_SEPARATOR), name.to_lowercase()));
    names.insert(0, format!("..{MAIN_SEPARATOR}"));
    names
}

/// Right to left, with the first stressed. Gives the one that was clicked.
fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    let row = |ui: &mut Ui| {
        let button = |index: usize| Button::new(labels[index]).selected(index == 0).min_size(egui::vec2(76.0, 24.0));
        (0..labels.len()).filter(|&index| ui.add(button(index)).clicked()).last()
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}
