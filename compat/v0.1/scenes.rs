//! Scene files of format 1.

use airlight_io::{Preset, SceneFile};
use std::{fs, path::Path};
use toml::Value;

fn open(name: &str) -> (SceneFile, String) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("v0.1/scenes");
    let text = fs::read_to_string(folder.join(name)).unwrap();
    (SceneFile::parse(name, text.as_bytes()).unwrap().with_files(&folder, |path| fs::read(path)), text)
}

fn assert_holds(now: &Value, then: &Value, key: &str) {
    match then {
        Value::Table(table) => {
            table.iter().for_each(|(name, then)| assert_holds(&now[name], then, &format!("{key}.{name}")))
        }
        Value::Array(list) => list.iter().enumerate().for_each(|(at, then)| assert_holds(&now[at], then, key)),
        _ => assert_eq!(now, then, "{key}"),
    }
}

/// The first file gives as little as it can, and the second is all that it came to.
#[test]
fn every_key_is_kept_and_every_default_stays() {
    let (whole, text) = open("written-out.toml");
    for file in [open("every-table.toml").0, whole] {
        let now = file.at(0.0).unwrap().to_toml().unwrap();
        assert_holds(&toml::from_str(&now).unwrap(), &toml::from_str(&text).unwrap(), "");
    }
}

#[test]
fn keyframes_other_forms_and_overrides_keep_their_meaning() {
    let (mut file, _) = open("forms.toml");
    file.set("cloud_layer.low.coverage=0.6").unwrap();
    file.unset("stars");
    assert!(file.is_animated() && file.gives("fog.visibility"));
    let scene = file.at(5.0).unwrap();
    let (weather, camera) = (&scene.environment, scene.camera.camera(&scene.environment.space, 1.5));
    assert!(
        (weather.fog.as_ref().unwrap().extinction - 0.003).abs() < 1e-5 && (weather.sun.elevation - 66.6).abs() < 0.2
    );
    assert!(weather.stars.is_none() && (weather.cloud_layers[0].coverage - 0.6).abs() < 1e-6);
    assert_eq!((camera.position, scene.post.unwrap().compensation), ([1.0, 2.0, 3.0], 0.5));
}

#[test]
fn presets_keep_their_names() {
    let names = "clear-day morning-mist moonlit cumulus sunset storm above-the-clouds village ruin forest-shafts foggy-street \
                 graveyard-mist coast river underwater frozen everything";
    for preset in names.split(' ').map(|name| Preset::find(name).expect(name)) {
        SceneFile::parse(preset.name, preset.toml.as_bytes()).unwrap().at(0.0).unwrap();
    }
}
