//! Holds the table of controls to what scene files really accept.

use super::*;
use crate::ui::settings::written_out;
use airlight_io::{HeightMap, Picture, Problem, Scene, SceneFile};
use airlight_stage::Terrain;
use std::{collections::BTreeSet, path::Path};

pub const TRIANGLE: &str = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,0]}],
"bufferViews":[{"buffer":0,"byteLength":36}],
"buffers":[{"byteLength":36,"uri":"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}"#;

/// Other keys that must move for a key to reach its limits.
fn room_for(key: &str) -> &'static [(&'static str, &'static str)] {
    match key {
        "cloud_layer.0.top" => &[("cloud_layer.0.base", "-1e4")],
        "haze.start" | "haze.end" => &[("haze.measure", "'raw-depth'"), ("haze.start", "1"), ("haze.end", "2")],
        "camera.media_start" => &[("camera.projection", "'orthographic'")],
        "scatter.0.kind" => &[("scatter.0.along", "[[0, 0], [0, 9]]")],
        "light.0.spot.inner_angle" => &[("light.0.spot.outer_angle", "89")],
        "light.0.spot.outer_angle" => &[("light.0.spot.inner_angle", "0")],
        "volume.0.appearance.near.distance" => &[("volume.0.appearance.far.distance", "1e8")],
        "volume.0.appearance.far.distance" => &[("volume.0.appearance.near.distance", "1e-3")],
        "lightning.0.interval" => &[("lightning.0.duration", "0.01")],
        "lightning.0.duration" => &[("lightning.0.interval", "60")],
        _ => &[],
    }
}

/// Every table, with its key and a scene that has just turned it on.
fn tables() -> Vec<(String, &'static Table, String)> {
    fn within(parent: &str, text: &str, table: &'static Table, all: &mut Vec<(String, &'static Table, String)>) {
        let (mut key, mut document) = (key::join(parent, table.name), Document::parse("", text.as_bytes()).unwrap());
        if let Form::List { .. } = table.form {
            key += ".0";
        }
        if let Some(entries) = table.first_entries() {
            document.set(key::split(&key).0, &entries.into());
        } else if let Form::Optional { starter } | Form::List { starter, .. } = table.form {
            document.set(&key, &starter.parse().unwrap());
        }
        table.tables.iter().for_each(|table| within(&key, document.text(), table, all));
        all.push((key, table, document.text().into()));
    }
    let mut all = Vec::new();
    all_tables().for_each(|table| within("", "", table, &mut all));
    all
}

fn each_control(mut check: impl FnMut(&str, &Control, &str)) {
    for (key, table, text) in tables() {
        table.controls.iter().for_each(|control| check(&key::join(&key, control.name), control, &text));
    }
}

fn scene(text: &str) -> Result<Scene, Problem> {
    let read = |path: &Path| match path.to_str() {
        Some("model.glb") => Ok(TRIANGLE.into()),
        Some("weather.png") => Ok(Picture::new([2, 2], vec![[1.0; 4]; 4]).to_png().unwrap()),
        _ => Ok(Vec::new()),
    };
    let file = SceneFile::parse("", text.as_bytes()).unwrap().with_files(Path::new(""), read);
    file.at(0.0).map_err(|error| error.problem)
}

fn scene_with(text: &str, key: &str, value: Value) -> Result<Scene, Problem> {
    let mut document = Document::parse("", text.as_bytes()).unwrap();
    room_for(key).iter().for_each(|(key, value)| document.set(key, &value.parse().unwrap()));
    document.set(key, &value);
    scene(document.text())
}

/// The terrain's ranges are the stage's to check.
fn is_accepted(key: &str, scene: Result<Scene, Problem>) -> bool {
    // Few colours and distances are those of a fog. That is judged last, when each is within its range.
    let Ok(scene) = scene else { return scene.is_err_and(|problem| problem.to_string().contains("that fog can give")) };
    let Some(mut settings) = scene.terrain else { return true };
    let map = HeightMap::new(2, 2, vec![0.0; 4], Some([1.0; 2])).unwrap();
    if ["terrain.size", "terrain.height"].contains(&key) {
        // This is checked last, and spares building the mountains.
        settings.snow_line = Some(f64::NAN);
        let refusal = Terrain::procedural(&settings).err().unwrap();
        return refusal.to_string().contains("snow_line");
    }
    Terrain::from_height_map(&map, &settings).is_ok()
}

#[test]
fn every_key_of_a_scene_has_a_control_and_no_other_does() {
    let known = |text: &str, key: &str| match scene_with(text, &key::join(key, "no_such_key"), 0.into()) {
        Err(Problem::UnknownKey { known, .. }) => known.into_iter().collect::<BTreeSet<_>>(),
        other => panic!("`{key}` gave {other:?}"),
    };
    assert_eq!(known("", ""), all_tables().map(|table| table.name).chain(["version"]).map(String::from).collect());
    for (key, table, text) in tables() {
        let names =
            table.controls.iter().map(|control| control.name).chain(table.tables.iter().map(|table| table.name));
        assert_eq!(known(&text, &key), names.map(String::from).collect(), "in `{key}`");
    }
}

#[test]
fn every_range_is_the_one_that_validation_enforces() {
    each_control(|key, control, text| {
        let Some(Span { limits: [least, most], slider, is_logarithmic }) = control.kind.span() else { return };
        assert!(least <= slider[0] && slider[0] < slider[1] && slider[1] <= most, "`{key}`'s slider");
        assert!(!is_logarithmic || slider[0] > 0.0, "`{key}`'s slider");
        let step = |limit: f64| if let Kind::Whole(_) = control.kind { 1.0 } else { (limit.abs() * 1e-4).max(1e-9) };
        for (number, fits) in [(least, true), (most, true), (least - step(least), false), (most + step(most), false)] {
            let value = match control.kind {
                Kind::Whole(_) => (number as i64).into(),
                Kind::Vector(names, _) => vec![number; names.len()].into(),
                Kind::Points { names, .. } => vec![vec![number; names.len()]; 3].into(),
                Kind::Color(_) => vec![number; 3].into(),
                _ => number.into(),
            };
            assert_eq!(is_accepted(key, scene_with(text, key, value)), fits, "`{key}` at {number}");
        }
    });
}

#[test]
fn every_list_of_words_is_complete() {
    each_control(|key, control, text| {
        let Kind::Words(words) = control.kind else { return };
        let meaning = |word: &str| written_out(&scene_with(text, key, word.into()).unwrap(), &Default::default());
        let offered: Vec<_> = words.iter().map(|word| meaning(word)).collect();
        let refusal = scene_with(text, key, "no such word".into()).unwrap_err().to_string();
        // Some of those that it lists are other spellings.
        let accepted: Vec<_> = refusal.split_once("expected").unwrap().1.split('`').skip(1).step_by(2).collect();
        assert!(accepted.len() >= words.len(), "{refusal}");
        accepted.iter().for_each(|word| assert!(offered.contains(&meaning(word)), "`{key}` lacks {word}"));
    });
}

#[test]
fn every_control_starts_at_a_valid_value_of_its_kind() {
    each_control(|key, control, text| {
        let resolved = written_out(&scene(text).unwrap(), &Default::default());
        let Some(value) = key::find(&resolved, key).cloned().or_else(|| control.start_value()) else {
            return assert!(matches!(control.kind, Kind::Words(_) | Kind::Text | Kind::Path | Kind::Scene), "`{key}`");
        };
        assert_eq!(matches!(control.kind, Kind::Flag), value.is_bool() && !matches!(control.kind, Kind::Literal));
        assert!(is_accepted(key, scene_with(text, key, value)), "`{key}`");
    });
}

#[test]
fn every_list_stops_at_its_limit() {
    for (key, table, text) in tables() {
        let Form::List { most, starter } = table.form else { continue };
        let mut entry: toml::Table = starter.parse::<Value>().unwrap().try_into().unwrap();
        // Particles have a limit of their own.
        entry.extend((table.name == "emitter").then(|| ("count".into(), 1.into())));
        let with = |count| scene_with(&text, key::split(&key).0, vec![entry.clone(); count].into());
        assert!(with(most).is_ok() && with(most + 1).is_err(), "`{key}`");
    }
}

#[test]
fn every_list_of_points_starts_valid_and_stops_at_its_limit() {
    each_control(|key, control, text| {
        let Kind::Points { most, .. } = control.kind else { return };
        let start = control.start_value().unwrap();
        let with = |count| scene_with(text, key, vec![start[0].clone(); count].into());
        assert!(scene_with(text, key, start.clone()).is_ok(), "`{key}`");
        assert!(with(0).is_ok() && with(most).is_ok() && with(most + 1).is_err(), "`{key}`");
    });
}

#[test]
fn what_a_water_cannot_have_is_barred() {
    let parts = [("course", "[{}, {}]"), ("outline", "[[0, 0], [1, 0], [0, 1]]"), ("swell", "{}"), ("bed", "{}")];
    for ((given, value), (wanted, addition)) in parts.into_iter().flat_map(|given| parts.map(|wanted| (given, wanted)))
    {
        let text = format!("water = [{{ {given} = {value} }}, {{}}]");
        let document = Document::parse("", text.as_bytes()).unwrap();
        for key in [0, 1].map(|index| format!("water.{index}.{wanted}")) {
            let is_refused = scene_with(&text, &key, addition.parse().unwrap()).is_err();
            assert_eq!(barred_by(&document, &key).is_some(), is_refused, "`{key}` in {text}");
        }
    }
}

#[test]
fn giving_one_form_of_a_setting_removes_the_others() {
    let text = "moon = { azimuth = 1, elevation = 1, phase_angle = 1 }\nstars = { latitude = 1, sidereal_angle = 1 }\n\
        sun = { azimuth = 1, elevation = 1 }\nfog.extinction = 1\n\
        camera = { position = [1, 1, 1], azimuth = 1, pitch = 1, roll = 1, fov = 1 }";
    let place = "{ time = 2026-01-01T00:00:00Z, latitude = 0, longitude = 0 }";
    let transform = "[[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]";
    for (key, value) in
        [("place", place), ("camera.transform", transform), ("fog.visibility", "9"), ("camera.focal_length", "9")]
    {
        assert!(scene_with(text, key, value.parse().unwrap()).unwrap().environment.fog.is_some());
    }
}
