//! Turns a part of the TOML tree into settings, with errors that know their key.
//!
//! The settings' own `Deserialize` is the only list of keys, so a new setting needs no change here.

use super::{error::Fault, key::Key};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error},
};
use toml::Value;

/// Keys that are taken out of a table before its settings see it, by table.
const SCENE_KEYS: [(&str, &[&str]); 8] = [
    ("", &["version", "blend", "camera", "model", "place", "post", "quality", "scatter", "stage", "terrain"]),
    ("fog", &["visibility"]),
    ("camera", &["transform"]),
    ("volume", &["grid", "grid_name"]),
    ("light", &["shader"]),
    ("light.spot", &["cookie"]),
    ("cloud_layer.weather_map", &["image"]),
    ("water.bed", &["heights"]),
];

/// Decodes `value`, which was found at `at`.
pub(super) fn decode<T: DeserializeOwned>(value: Value, at: &Key) -> Result<T, Fault> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let key = Key::new(&format!("{at}.{}", error.path()));
        let message = error.inner().message().trim();
        // Serde has no typed form of this error: "unknown field `a`, expected one of `b`, `c`".
        match message.strip_prefix("unknown field `").and_then(|rest| rest.split_once("`, ")) {
            Some((_, expected)) => {
                let table = heading_around(&key);
                let extra = SCENE_KEYS.iter().filter(|(name, _)| *name == table).flat_map(|(_, keys)| keys.iter());
                let known = expected.split('`').skip(1).step_by(2).chain(extra.copied());
                Fault::unknown_key(key, known.map(String::from).collect())
            }
            // Serde reads a list as a struct's fields in order, so `[[fog]]` would be blamed on its first field.
            None if message.starts_with("invalid type: map") && is_first_of_a_stray_list(&key) => {
                let name = heading_around(&key);
                Fault::bad_value(key.parent(), format!("must be a table: write [{name}], not [[{name}]]"))
            }
            None if message.starts_with("invalid type: map, expected a sequence") && is_list_of_tables(&key) => {
                Fault::bad_value(key, "must be a list of tables: write its heading in double brackets")
            }
            None => Fault::bad_value(key, format!("is not valid: {}", in_plain_words(message))),
        }
    })
}

/// A list of `N` numbers, or one number that stands for each.
pub(super) fn one_or_each<'de, D: Deserializer<'de>, const N: usize>(deserializer: D) -> Result<[f64; N], D::Error> {
    let value = Value::deserialize(deserializer)?;
    let each = value.clone().try_into::<Vec<f64>>().ok().and_then(|list| list.try_into().ok());
    each.or_else(|| value.try_into().ok().map(|one: f64| [one; N]))
        .ok_or_else(|| D::Error::custom(format!("expected a number, or a list of {N}")))
}

/// The heading of the table that holds `key`, which has no indices.
fn heading_around(key: &Key) -> String {
    let parent = key.parent();
    parent.steps().iter().filter(|step| step.parse::<usize>().is_err()).cloned().collect::<Vec<_>>().join(".")
}

fn is_first_of_a_stray_list(key: &Key) -> bool {
    match key.steps() {
        [_, index] => index == "0",
        [.., table, index] => index == "0" && ["bed", "swell"].contains(&table.as_str()),
        _ => false,
    }
}

fn is_list_of_tables(key: &Key) -> bool {
    let lists =
        "cloud_layer cloud course emitter exclusion light lightning model part ramp scatter splash volume wake water";
    key.steps().last().is_some_and(|name| lists.split(' ').any(|list| list == name))
}

/// Replaces Rust's names for types with those of a scene's author.
fn in_plain_words(message: &str) -> String {
    if let Some((found, _)) = message.split_once("expected struct ") {
        return format!("{found}expected a table");
    }
    let words = [("f32", "a number"), ("f64", "a number"), ("u32", "a whole number from 0")];
    let message = message.replace("unknown variant", "unknown value").replace("invalid type: ", "found ");
    words.iter().fold(message, |message, (rust, plain)| {
        message.replace(&format!("expected {rust}"), &format!("expected {plain}"))
    })
}
