//! What a dropped file or a preset's weather does to a document.

use crate::{document::Document, key};
use std::path::Path;

/// A preset replaces these. Placed clouds, volumes, lights, emitters and water are the user's own, and stay.
const WEATHER: [&str; 12] = [
    "blend",
    "place",
    "sun",
    "moon",
    "stars",
    "sky",
    "fog",
    "haze",
    "cloud_layer",
    "cloud_look",
    "precipitation",
    "lightning",
];
/// A PNG does not say how far apart its samples are.
const PNG_SPACING_M: f64 = 30.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FileKind {
    Scene,
    Model,
    Terrain,
    Volume,
}

impl FileKind {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "toml" => Some(Self::Scene),
            "gltf" | "glb" => Some(Self::Model),
            "tif" | "tiff" | "hgt" | "png" => Some(Self::Terrain),
            "vdb" | "npy" => Some(Self::Volume),
            _ => None,
        }
    }
}

/// `name` is the file's path as the scene should give it.
pub fn add(document: &mut Document, kind: FileKind, name: &str, spot: Option<[f64; 3]>) {
    match kind {
        FileKind::Scene => {}
        FileKind::Model => {
            let entry = key::join("model", document.count("model"));
            document.set(&key::join(&entry, "path"), &name.into());
            if let Some(spot) = spot {
                let position = spot.map(|units| (units * 100.0).round() / 100.0);
                document.set(&key::join(&entry, "position"), &position.to_vec().into());
                document.set(&key::join(&entry, "on_ground"), &true.into());
            }
        }
        FileKind::Terrain => {
            document.set("terrain.path", &name.into());
            ["terrain.spacing", "terrain.vertical_scale"].into_iter().for_each(|key| document.unset(key));
            if name.to_ascii_lowercase().ends_with(".png") {
                document.set("terrain.spacing", &vec![PNG_SPACING_M; 2].into());
            }
        }
        FileKind::Volume => document.set(&format!("volume.{}.grid", document.count("volume")), &name.into()),
    }
}

pub fn take_weather(document: &mut Document, preset: &Document) {
    let mut weather = WEATHER.map(|table| (table, preset.get(table).cloned()));
    // The sun's strength is in the scene's own unit of light.
    if let (Some(own), Some((_, Some(toml::Value::Table(sun))))) =
        (document.get("sun.irradiance"), weather.iter_mut().find(|(table, _)| *table == "sun"))
    {
        sun.insert("irradiance".into(), own.clone());
    }
    weather.iter().for_each(|(table, value)| document.merge(table, value.as_ref()));
}
