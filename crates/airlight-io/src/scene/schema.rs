//! The JSON schema of scene files: that of the settings, with the keys that only files have, and keyframes everywhere.

use super::{SCENE_VERSION, Scene};
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{Schema, json_schema};
use serde_json::{Value, json};

/// A JSON schema (draft 7) of scene files, for editors. It knows keys and types, but not ranges.
pub fn scene_schema() -> String {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Scene>().to_value();
    schema["title"] = "Airlight scene".into();
    schema["description"] = "A scene file of Airlight.".into();
    schema["additionalProperties"] = false.into();
    schema.as_object_mut().and_then(|schema| schema.remove("required"));
    for (table, key, property) in keys_of_files() {
        let table = if table.is_empty() { &mut schema } else { &mut schema["definitions"][table] };
        table["properties"][key] = property;
    }
    for (name, aliases) in [("AntiAliasing", json!(["taa"])), ("SensorFit", json!(["AUTO", "HORIZONTAL", "VERTICAL"]))]
    {
        schema["definitions"][name]["oneOf"].as_array_mut().expect("an enum").push(json!({ "enum": aliases }));
    }
    let mut schema = Schema::try_from(schema).expect("an object");
    RecursiveTransform(tidy_description).transform(&mut schema);
    RecursiveTransform(allow_keyframes).transform(&mut schema);
    let mut schema = schema.to_value();
    schema["definitions"]["Keyframes"] = json!({
        "type": "object",
        "additionalProperties": false,
        "required": ["keys"],
        "properties": {
            "keys": {
                "description": "Pairs of seconds and a value, with rising times.",
                "type": "array",
                "minItems": 1,
                "items": { "type": "array", "minItems": 2, "maxItems": 2 },
            },
            "ease": { "enum": ["linear", "smooth", "step"], "default": "linear" },
        },
    });
    format!("{schema:#}")
}

/// Each with the settings type that holds it, or none at the top level.
fn keys_of_files() -> [(&'static str, &'static str, Value); 11] {
    let of = |kind: &str, description: &str| json!({ "type": kind, "description": description });
    let table = |description: &str, properties: Value| {
        let required: Vec<_> = properties.as_object().into_iter().flat_map(|keys| keys.keys()).collect();
        json!({
            "type": "object",
            "description": description,
            "additionalProperties": false,
            "required": required,
            "properties": properties,
        })
    };
    let place = json!({
        "time": of("string", "A date and time with its offset from UTC."),
        "latitude": of("number", "Degrees north."),
        "longitude": of("number", "Degrees east."),
    });
    let blend = json!({
        "scene": of("string", "A scene file or a preset."),
        "share": of("number", "0 is this scene's weather, and 1 the other's."),
    });
    [
        ("", "version", json!({ "type": "integer", "minimum": 1, "maximum": SCENE_VERSION })),
        ("", "place", table("Puts sun, moon and stars where they stand at a date and place.", place)),
        ("", "blend", table("Takes the weather part of the way to another scene's.", blend)),
        ("Fog", "visibility", of("number", "In place of `extinction`: the metres that leave 5% of contrast.")),
        ("CameraSettings", "transform", of("array", "The rows of a 4x4 camera-to-world matrix.")),
        ("Volume", "grid", of("string", "A .npy or .vdb file of densities.")),
        ("Volume", "grid_name", of("string", "Which grid of an OpenVDB file.")),
        ("WeatherMap", "image", of("string", "A PNG or EXR whose values multiply the coverage.")),
        ("Light", "shader", of("string", "A WGSL file that tints the light from place to place.")),
        ("Spot", "cookie", of("string", "A PNG or EXR that the light projects.")),
        ("Bed", "heights", of("string", "A height map of the ground under the water.")),
    ]
}

pub(super) fn or_one_number(schema: &mut Schema) {
    schema.insert("type".into(), json!(["array", "number"]));
}

/// The default has a keyword of its own, and its doc comment spells it in Rust.
fn tidy_description(schema: &mut Schema) {
    if let Some(Value::String(text)) = schema.get_mut("description") {
        text.truncate(text.find("Default: `").unwrap_or(text.len()));
        *text = text.trim_end().replace("[`", "`").replace("`]", "`");
    }
}

fn allow_keyframes(schema: &mut Schema) {
    let widen = |value: &mut Value| {
        let notes = ["description", "default"].map(|key| Some((key.to_owned(), value.as_object_mut()?.remove(key)?)));
        let mut either = json_schema!({ "anyOf": [value.take(), { "$ref": "#/definitions/Keyframes" }] });
        either.ensure_object().extend(notes.into_iter().flatten());
        *value = either.to_value();
    };
    schema
        .get_mut("properties")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flat_map(|keys| keys.values_mut())
        .for_each(widen);
    schema.get_mut("items").into_iter().for_each(widen);
}
