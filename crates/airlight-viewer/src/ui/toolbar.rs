//! The bar over the picture, and the keyboard's shortcuts.

use super::{Action, App};
use crate::rig::Mode;
use airlight::QualityLevel;
use airlight_stage::Output;
use egui::{Align, Button, Key, KeyboardShortcut, Layout, MenuBar, Modifiers, Ui};

/// Each has the key of its number.
pub const OUTPUTS: [(Output, &str, Key); 9] = [
    (Output::Color, "Picture", Key::Num1),
    (Output::Transmittance, "Transmittance", Key::Num2),
    (Output::Inscatter, "Inscatter", Key::Num3),
    (Output::Depth, "Depth", Key::Num4),
    (Output::Normals, "Normals", Key::Num5),
    (Output::Albedo, "Albedo", Key::Num6),
    (Output::Motion, "Motion", Key::Num7),
    (Output::Cascades, "Shadow cascades", Key::Num8),
    (Output::Occlusion, "Occlusion", Key::Num9),
];

const QUALITIES: [(Option<QualityLevel>, &str); 5] = [
    (None, "The scene's"),
    (Some(QualityLevel::Low), "Low"),
    (Some(QualityLevel::Medium), "Medium"),
    (Some(QualityLevel::High), "High"),
    (Some(QualityLevel::Ultra), "Ultra"),
];

const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// A shortcut also matches with Shift held, so those with Shift come first.
const COMMANDS: [(Action, Modifiers, Key); 14] = [
    (Action::AskSaveAs, SHIFTED, Key::S),
    (Action::Redo, SHIFTED, Key::Z),
    (Action::Save, Modifiers::COMMAND, Key::S),
    (Action::AskOpen, Modifiers::COMMAND, Key::O),
    (Action::Quit, Modifiers::COMMAND, Key::Q),
    (Action::Find, Modifiers::COMMAND, Key::F),
    (Action::Undo, Modifiers::COMMAND, Key::Z),
    (Action::Redo, Modifiers::COMMAND, Key::Y),
    (Action::Screenshot, Modifiers::NONE, Key::F12),
    (Action::Frame, Modifiers::NONE, Key::F),
    (Action::KeepView, Modifiers::NONE, Key::K),
    (Action::SceneView, Modifiers::NONE, Key::C),
    (Action::ToggleTimings, Modifiers::NONE, Key::T),
    (Action::TogglePanels, Modifiers::NONE, Key::H),
];

impl App {
    pub(super) fn shortcuts(&mut self, context: &egui::Context) {
        let is_typing = context.egui_wants_keyboard_input();
        for (action, modifiers, key) in COMMANDS {
            // A text field has letters and an undo of its own.
            let is_fields = matches!(action, Action::Undo | Action::Redo) || (modifiers.is_none() && key != Key::F12);
            if !(is_typing && is_fields) && context.input_mut(|input| input.consume_key(modifiers, key)) {
                // So that what has been typed counts.
                if action != Action::Screenshot {
                    context.memory_mut(|memory| memory.stop_text_input());
                }
                self.actions.push(action);
            }
        }
        let is_pressed = |key| !is_typing && context.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if is_pressed(Key::Space) {
            self.actions.push(Action::Play(!self.session.simulation.snapshot().is_playing));
        }
        if let Some((output, ..)) = OUTPUTS.into_iter().find(|(.., key)| is_pressed(*key)) {
            self.viewport.output = output;
        }
    }

    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.menu_button("File", |ui| self.file_menu(ui));
            ui.menu_button("Edit", |ui| {
                ui.add_enabled_ui(self.session.document.can_undo(), |ui| self.item(ui, "Undo", Action::Undo));
                ui.add_enabled_ui(self.session.document.can_redo(), |ui| self.item(ui, "Redo", Action::Redo));
                self.item(ui, "Find a setting", Action::Find);
            });
            ui.menu_button("View", |ui| self.view_menu(ui));
            ui.add_space(16.0);
            ui.selectable_value(&mut self.viewport.mode, Mode::Fly, "Fly")
                .on_hover_text("Drag to look. W, A, S, D, Q and E move, Shift hurries, and the wheel sets the speed.");
            ui.selectable_value(&mut self.viewport.mode, Mode::Orbit, "Orbit")
                .on_hover_text("Drag to circle, and Shift-drag to pan. The wheel comes closer.");

            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let can_save = self.session.is_modified() || !self.session.has_file();
                let save = Button::selectable(self.session.is_modified(), "Save");
                let clicks = [
                    (ui.add_enabled(can_save, save), Action::Save),
                    (ui.button("Screenshot"), Action::Screenshot),
                    (ui.selectable_label(self.canvas.profile.is_on, "GPU time"), Action::ToggleTimings),
                ];
                self.actions
                    .extend(clicks.into_iter().filter(|(button, _)| button.clicked()).map(|(_, action)| action));
            });
        });
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        self.item(ui, "Open or add…", Action::AskOpen);
        ui.menu_button("Open a preset", |ui| {
            for preset in airlight_io::Preset::ALL {
                if ui.button(preset.name).on_hover_text(preset.summary()).clicked() {
                    self.actions.push(Action::Take(preset.name.into()));
                }
            }
        });
        ui.separator();
        self.item(ui, "Save", Action::Save);
        self.item(ui, "Save as…", Action::AskSaveAs);
        self.item(ui, "Screenshot", Action::Screenshot);
        ui.separator();
        self.item(ui, "Quit", Action::Quit);
    }

    fn view_menu(&mut self, ui: &mut Ui) {
        for (output, name, key) in OUTPUTS {
            if ui.add(Button::selectable(self.viewport.output == output, name).shortcut_text(key.name())).clicked() {
                self.viewport.output = output;
            }
        }
        ui.separator();
        ui.menu_button("Quality", |ui| {
            QUALITIES
                .into_iter()
                .for_each(|(level, name)| _ = ui.selectable_value(&mut self.viewport.quality, level, name));
        });
        ui.menu_button("Resolution", |ui| {
            for (divisor, name) in [(1, "Full"), (2, "Half"), (4, "Quarter")] {
                if ui.selectable_value(&mut self.viewport.divisor, divisor, name).changed() {
                    self.canvas.refresh();
                }
            }
        });
        ui.separator();
        self.item(ui, "Frame the scenery", Action::Frame);
        self.item(ui, "Back to the scene's camera", Action::SceneView);
        self.item(ui, "Keep this view", Action::KeepView);
        self.item(ui, "Hide the panels", Action::TogglePanels);
    }

    fn item(&mut self, ui: &mut Ui, label: &str, action: Action) {
        let command = COMMANDS.into_iter().find(|(known, ..)| *known == action);
        let keys = command.map(|(_, modifiers, key)| ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key)));
        if ui.add(Button::new(label).shortcut_text(keys.unwrap_or_default())).clicked() {
            self.actions.push(action);
        }
    }
}
