//! The panel of presets and settings.

use super::{Action, form::Sheet, theme};
use crate::{Preset, controls, session::Session};
use airlight::Fog;
use airlight_io::Scene;
use eframe::egui::{Button, Id, Key, RichText, ScrollArea, TextEdit, Ui, vec2};
use std::sync::Arc;
use toml::Value;

#[derive(Default)]
pub struct Settings {
    group: usize,
    search: String,
    /// The scene that was last shown, and its keys with every default written out.
    resolved: Option<(Arc<Scene>, Value)>,
}

impl Settings {
    pub fn search_id() -> Id {
        Id::unique("search")
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, actions: &mut Vec<Action>) {
        let host = session.host().clone();
        let search = TextEdit::singleline(&mut self.search).id(Self::search_id()).hint_text("Find a setting");
        if ui.add(search.desired_width(f32::INFINITY).margin(vec2(8.0, 4.0))).lost_focus()
            && ui.input(|input| input.key_pressed(Key::Escape))
        {
            self.search.clear();
        }
        ui.add_space(4.0);
        if self.search.trim().is_empty() {
            weather(ui, &host.presets, actions);
            ui.add_space(6.0);
            self.tabs(ui);
            ui.separator();
        }

        let snapshot = session.simulation.snapshot();
        self.resolved.take_if(|(scene, _)| !Arc::ptr_eq(scene, &snapshot.own));
        let (_, resolved) = self.resolved.get_or_insert_with(|| (snapshot.own.clone(), written_out(&snapshot.own)));
        let search: Vec<_> = self.search.split_whitespace().map(str::to_lowercase).collect();
        let mut sheet = Sheet {
            time_s: snapshot.to.time_s,
            document: &mut session.document,
            resolved,
            search: &search,
            presets: &host.presets,
            has_keyed: false,
            wants_model: false,
        };
        let group = search.is_empty().then_some(self.group);
        ScrollArea::vertical().id_salt(group).auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width() - 4.0);
            match group {
                Some(group) => controls::GROUPS[group].1.iter().for_each(|table| sheet.table(ui, "", table)),
                None if controls::all_tables().any(|table| sheet.finds_within(table.name, table)) => {
                    controls::all_tables().for_each(|table| sheet.table(ui, "", table));
                }
                None => drop(ui.weak("No setting has that name.")),
            }
        });
        actions.extend(sheet.has_keyed.then_some(Action::Play(false)));
        actions.extend(sheet.wants_model.then_some(Action::AskOpen));
    }

    fn tabs(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let width = ((ui.available_width() + 2.0) / controls::GROUPS.len() as f32 - 2.0).floor();
            for (index, (title, _)) in controls::GROUPS.iter().enumerate() {
                if ui.add_sized([width, 24.0], Button::selectable(self.group == index, *title)).clicked() {
                    self.group = index;
                }
            }
        });
    }
}

fn weather(ui: &mut Ui, presets: &[Preset], actions: &mut Vec<Action>) {
    ui.label(RichText::new("FADE THE WEATHER TO").small().color(theme::MUTED));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        for preset in presets {
            let name = preset.name[..1].to_uppercase() + &preset.name[1..].replace('-', " ");
            if ui.add(Button::new(name).corner_radius(10)).on_hover_text(preset.summary).clicked() {
                actions.push(Action::TakeWeather(*preset));
            }
        }
    });
}

/// What each key comes to, for controls to show where the document leaves it out.
pub fn written_out(scene: &Scene) -> Value {
    let mut scene = scene.clone();
    scene.environment.cloud_layers.iter_mut().for_each(|layer| *layer = layer.explicit());
    scene.post.get_or_insert_default();
    if scene.camera.focal_length.is_none() {
        scene.camera.fov.get_or_insert(60.0);
    }
    let mut tree: toml::Table = scene.to_toml().and_then(|text| text.parse().ok()).unwrap_or_default();
    if let (Some(fog), Some(Value::Table(table))) = (&scene.environment.fog, tree.get_mut("fog")) {
        // Each is the same constant over the other.
        table.insert("visibility".into(), Fog::extinction_for_visibility(fog.extinction).min(1e9).into());
    }
    tree.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{document::Document, session::tests::host};
    use eframe::egui::{Context, RawInput, Rect};

    /// Beyond sliders, keyframed in every way, and of the wrong kinds.
    const ODD: [&str; 2] = [
        "sun = { azimuth = 725.123456, irradiance = [9e8, 1, { keys = [[0, 1]] }], elevation = { keys = [[0, 1]] } }\n\
         fog = { keys = [[0, { visibility = 5 }]] }\nhaze.ramp = [{}]\nmoon = {}\nstars = {}\nterrain = {}\n\
         cloud_layer = [{ weather_map = {} }]\ncloud = [{ part = [{}] }]\n\
         volume = [{ center = [1e12, -123456.5, 0] }]\n\
         model = [{ scale = 2 }]\nscatter = [{}]\nblend = {}\nplace = {}",
        "sun = { azimuth = nan, elevation = inf, irradiance = [nan, -inf], disc = 3 }\nfog = 1\ncloud_layer = [1, []]\n\
         sky.rayleigh.scattering = 'blue'\nvolume = { a = 1 }\ncamera.projection = 5",
    ];

    #[test]
    fn showing_every_control_changes_nothing_and_fits_the_panel() {
        for text in ODD {
            let mut session = Session::start("mist".as_ref(), host(), || ()).unwrap();
            session.document = Document::parse("", text.as_bytes()).unwrap();
            let (context, mut settings) = (Context::default(), Settings { search: ".".into(), ..Default::default() });
            theme::apply(&context);
            for _ in 0..3 {
                let screen_rect = Some(Rect::from_min_size(Default::default(), vec2(350.0, 20_000.0)));
                let mut output = context.run_ui(RawInput { screen_rect, ..Default::default() }, |ui| {
                    settings.show(ui, &mut session, &mut Vec::new());
                    assert!(ui.min_rect().width() <= 350.0, "{}", ui.min_rect());
                });
                output.textures_delta.clear();
                assert!(output.shapes.len() > 300);
            }
            assert_eq!(session.document.text(), text);
        }
    }
}
