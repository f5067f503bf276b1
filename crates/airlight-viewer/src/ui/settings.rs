//! The panel of presets and settings.

use super::{Action, form::Sheet, pages::Pages, theme};
use crate::{controls, session::Session};
use airlight::Fog;
use airlight_io::Preset;
use airlight_io::Scene;
use egui::{Button, Id, Key, RichText, ScrollArea, TextEdit, Ui, vec2};
use std::sync::Arc;
use toml::Value;

#[derive(Default)]
pub struct Settings {
    group: usize,
    search: String,
    pages: Pages,
    /// The scene and the pages that were last shown, and their keys with every default written out.
    resolved: Option<(Arc<Scene>, Pages, Value)>,
}

impl Settings {
    pub fn search_id() -> Id {
        Id::unique("search")
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, actions: &mut Vec<Action>) {
        let search = TextEdit::singleline(&mut self.search).id(Self::search_id()).hint_text("Find a setting");
        if ui.add(search.desired_width(f32::INFINITY).margin(vec2(8.0, 4.0))).lost_focus()
            && ui.input(|input| input.key_pressed(Key::Escape))
        {
            self.search.clear();
        }
        ui.add_space(4.0);
        if self.search.trim().is_empty() {
            weather(ui, actions);
            ui.add_space(6.0);
            self.tabs(ui);
            ui.separator();
        }

        let snapshot = session.simulation.snapshot();
        self.resolved.take_if(|(scene, pages, _)| !Arc::ptr_eq(scene, &snapshot.own) || *pages != self.pages);
        let resolve = || (snapshot.own.clone(), self.pages.clone(), written_out(&snapshot.own, &self.pages));
        let (.., resolved) = self.resolved.get_or_insert_with(resolve);
        let search: Vec<_> = self.search.split_whitespace().map(str::to_lowercase).collect();
        let mut sheet = Sheet {
            time_s: snapshot.to.time_s,
            document: &mut session.document,
            resolved,
            pages: &mut self.pages,
            search: &search,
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
            ui.spacing_mut().button_padding.x = 0.0;
            let width = ((ui.available_width() + 2.0) / controls::GROUPS.len() as f32 - 2.0).floor();
            for (index, (title, _)) in controls::GROUPS.iter().enumerate() {
                if ui.add_sized([width, 24.0], Button::selectable(self.group == index, *title)).clicked() {
                    self.group = index;
                }
            }
        });
    }
}

fn weather(ui: &mut Ui, actions: &mut Vec<Action>) {
    ui.label(RichText::new("FADE THE WEATHER TO").small().color(theme::MUTED));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        for preset in Preset::ALL {
            let name = preset.name[..1].to_uppercase() + &preset.name[1..].replace('-', " ");
            if ui.add(Button::new(name).corner_radius(10)).on_hover_text(preset.summary()).clicked() {
                actions.push(Action::TakeWeather(preset));
            }
        }
    });
}

/// What each key comes to, for controls to show where the document leaves it out. Of long lists, only the entries on
/// `pages` are there.
pub fn written_out(scene: &Scene, pages: &Pages) -> Value {
    let mut scene = scene.clone();
    let environment = &mut scene.environment;
    let skipped = [
        keep_page(&mut environment.volumes, "volume", pages),
        keep_page(&mut environment.lights, "light", pages),
        keep_page(&mut environment.emitters, "emitter", pages),
        keep_page(&mut scene.models, "model", pages),
    ];
    environment.precipitation = environment.precipitation.as_ref().map(|fall| fall.explicit(&environment.cloud_layers));
    environment.emitters.iter_mut().for_each(|emitter| *emitter = emitter.explicit());
    environment.cloud_layers.iter_mut().for_each(|layer| *layer = layer.explicit());
    environment.waters.iter_mut().for_each(|water| *water = water.explicit());
    scene.scatters.iter_mut().for_each(|scatter| scatter.float = Some(scatter.floats()));
    scene.post.get_or_insert_default();
    if scene.camera.focal_length.is_none() {
        scene.camera.fov.get_or_insert(60.0);
    }
    let mut tree: toml::Table = scene.to_toml().and_then(|text| text.parse().ok()).unwrap_or_default();
    if let (Some(fog), Some(Value::Table(table))) = (&scene.environment.fog, tree.get_mut("fog")) {
        // Each is the same constant over the other.
        table.insert("visibility".into(), Fog::extinction_for_visibility(fog.extinction).min(1e9).into());
    }
    for (name, skipped) in skipped {
        if let Some(Value::Array(list)) = tree.get_mut(name) {
            list.splice(..0, vec![Value::Boolean(false); skipped]);
        }
    }
    tree.into()
}

/// Gives the list's name, and how many entries came before the page.
fn keep_page<T>(list: &mut Vec<T>, name: &'static str, pages: &Pages) -> (&'static str, usize) {
    let page = pages.range(name, list.len());
    list.truncate(page.end);
    list.drain(..page.start);
    (name, page.start)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{document::Document, session::tests::host};
    use egui::{Context, RawInput, Rect};

    /// Beyond sliders, keyframed in every way, and of the wrong kinds.
    const ODD: [&str; 2] = [
        "sun = { azimuth = 725.123456, irradiance = [9e8, 1, { keys = [[0, 1]] }], elevation = { keys = [[0, 1]] } }\n\
         fog = { keys = [[0, { visibility = 5 }]] }\nhaze.ramp = [{}]\nmoon = {}\nstars = {}\nterrain = {}\n\
         cloud_layer = [{ weather_map = {} }]\ncloud = [{ part = [{}] }]\n\
         volume = [{ center = [1e12, -123456.5, 0], appearance = {}, falloff_direction = [0, 90, nan] }]\n\
         light = [{ ramp = [{}], spot.ramp = [{}] }]\nexclusion = [{}]\nemitter = [{}]\nprecipitation = {}\nlightning = [{}]\n\
         water = [{ swell = {}, bed = {}, outline = [[1e7, -123456.5], [], 4] }, { course = [{}], outline = 1 }]\n\
         wake = [{ trail = [[1, 2, 3]] }, { trail = { keys = [[0, []]] } }]\nsplash = [{}]\n\
         model = [{ scale = 2 }]\nscatter = [{}]\nblend = {}\nplace = {}",
        "sun = { azimuth = nan, elevation = inf, irradiance = [nan, -inf], disc = 3 }\nfog = 1\ncloud_layer = [1, []]\n\
         sky.rayleigh.scattering = 'blue'\nvolume = { a = 1 }\ncamera.projection = 5",
    ];

    #[test]
    fn showing_every_control_changes_nothing_and_fits_the_panel() {
        for (text, search) in [(ODD[0], "."), (ODD[1], "."), ("", "")] {
            let mut session = Session::start("clear-day".as_ref(), host(), || ()).unwrap();
            session.document = Document::parse("", text.as_bytes()).unwrap();
            let (context, mut settings) =
                (Context::default(), Settings { search: search.into(), ..Default::default() });
            theme::apply(&context);
            for _ in 0..3 {
                let screen_rect = Some(Rect::from_min_size(Default::default(), vec2(350.0, 20_000.0)));
                let mut output = context.run_ui(RawInput { screen_rect, ..Default::default() }, |ui| {
                    settings.show(ui, &mut session, &mut Vec::new());
                    assert!(ui.min_rect().width() <= 350.0, "{}", ui.min_rect());
                });
                output.textures_delta.clear();
                assert!(output.shapes.len() > 300 || search.is_empty());
            }
            assert_eq!(session.document.text(), text);
        }
    }

    #[test]
    fn a_list_of_thousands_is_shown_a_page_at_a_time() {
        let mut session = Session::start("clear-day".as_ref(), host(), || ()).unwrap();
        let mut shapes = |count: usize| {
            session.document = Document::parse("", "[[light]]\n".repeat(count).as_bytes()).unwrap();
            let mut settings = Settings { search: "light radius".into(), ..Default::default() };
            let screen_rect = Some(Rect::from_min_size(Default::default(), vec2(350.0, 1e6)));
            let mut output = Context::default().run_ui(RawInput { screen_rect, ..Default::default() }, |ui| {
                settings.show(ui, &mut session, &mut Vec::new());
            });
            output.textures_delta.clear();
            output.shapes.len()
        };
        assert!(shapes(1) < shapes(40) && shapes(40) == shapes(2048));

        let text: String = (0..40).map(|index| format!("[[light]]\nradius = {index}\n")).collect();
        let scene = airlight_io::SceneFile::parse("", text.as_bytes()).unwrap().at(0.0).unwrap();
        let mut pages = Pages::default();
        for (wanted, shown) in [(20, 16..32), (999, 32..40)] {
            pages.turn_to("light", wanted);
            let resolved = written_out(&scene, &pages);
            let radius = |index: usize| crate::key::find(&resolved, &format!("light.{index}.radius"))?.as_float();
            assert_eq!(pages.range("light", 40), shown);
            assert!((0..40).all(|index| radius(index) == shown.contains(&index).then_some(index as f64)));
        }
    }
}
