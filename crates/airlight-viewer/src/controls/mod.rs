//! A control for every key of a scene file, as data. A new setting needs one row in its table, and nothing else.

mod air;
mod clouds;
mod lamps;
mod lights;
mod local;
mod particles;
mod picture;
mod scenery;
#[cfg(test)]
pub mod tests;
mod water;

use crate::{document::Document, key};
use toml::Value;

pub use water::barred_by;

/// The tabs of the settings panel.
pub const GROUPS: &[(&str, &[Table])] = &[
    ("Light", lights::TABLES),
    ("Air", air::TABLES),
    ("Clouds", clouds::TABLES),
    ("Water", water::TABLES),
    ("Local", local::TABLES),
    ("Scenery", scenery::TABLES),
    ("Picture", picture::TABLES),
];

/// Two forms of one setting. Giving either removes the other.
const RIVALS: [[&str; 2]; 2] = [["fog.visibility", "fog.extinction"], ["camera.fov", "camera.focal_length"]];

/// Keys from which others follow, so that those must not be given too.
const GOVERNORS: [(&str, &[&str]); 2] = [
    ("camera.transform", &["camera.position", "camera.azimuth", "camera.pitch", "camera.roll"]),
    (
        "place",
        &[
            "sun.azimuth",
            "sun.elevation",
            "moon.azimuth",
            "moon.elevation",
            "moon.phase_angle",
            "stars.latitude",
            "stars.sidereal_angle",
        ],
    ),
];

pub const RGB: &[&str] = &["red", "green", "blue"];
pub const XYZ: &[&str] = &["x", "y", "z"];
const EAST_NORTH: &[&str] = &["east", "north"];
const FRACTION: Span = Span::new(0.0, 1.0);
const BEARING: Span = Span::new(-1e6, 1e6).slider(0.0, 360.0);
const TILT: Span = Span::new(-1e6, 1e6).slider(-180.0, 180.0);
const ELEVATION: Span = Span::new(-90.0, 90.0);
const ASYMMETRY: Span = Span::new(-0.95, 0.98);
const COORDINATE: Span = Span::new(-1e12, 1e12).slider(-1e3, 1e3);
const RADIANCE: Span = Span::new(0.0, 1e9).slider(0.0, 0.3);
const SEED: Kind = Kind::Whole(Span::new(0.0, u32::MAX as f64).slider(0.0, 50.0));

/// A table of a scene file.
pub struct Table {
    pub name: &'static str,
    pub title: &'static str,
    pub form: Form,
    pub controls: &'static [Control],
    pub tables: &'static [Table],
    /// For a list that cannot have just one entry, the fewest that it starts with, in place of its starter.
    pub beginning: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum Form {
    /// Leaving it out gives the defaults.
    Always,
    /// Leaving it out turns the thing off. It is turned on with these keys, as an inline table.
    Optional { starter: &'static str },
    /// A list of tables, each of which starts likewise.
    List { most: usize, starter: &'static str },
}

pub struct Control {
    pub name: &'static str,
    pub unit: &'static str,
    pub kind: Kind,
    pub help: &'static str,
    /// For a key with no fixed default, the TOML value at which its control starts.
    pub start: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Number(Span),
    Whole(Span),
    /// With a name for each component. A logarithmic one also has a slider that scales them all.
    Vector(&'static [&'static str], Span),
    /// A list of vectors, which is empty or has at least as many as the control starts with.
    Points {
        names: &'static [&'static str],
        span: Span,
        most: usize,
    },
    /// Along x, y and z, of any length but 0.
    Direction,
    /// Linear red, green and blue.
    Color(Span),
    Flag,
    Words(&'static [&'static str]),
    Text,
    /// A file, relative to the scene.
    Path,
    /// A scene file, or a preset.
    Scene,
    /// Typed as it is written in the file.
    Literal,
}

/// What a number may be, and the part of that which its slider covers.
#[derive(Clone, Copy)]
pub struct Span {
    pub limits: [f64; 2],
    pub slider: [f64; 2],
    pub is_logarithmic: bool,
}

impl Span {
    pub const fn new(least: f64, most: f64) -> Self {
        Self { limits: [least, most], slider: [least, most], is_logarithmic: false }
    }

    const fn slider(self, least: f64, most: f64) -> Self {
        Self { slider: [least, most], ..self }
    }

    const fn log(self, least: f64, most: f64) -> Self {
        Self { slider: [least, most], is_logarithmic: true, ..self }
    }
}

impl Kind {
    pub fn span(self) -> Option<Span> {
        match self {
            Self::Number(span) | Self::Whole(span) | Self::Vector(_, span) | Self::Color(span) => Some(span),
            Self::Points { span, .. } => Some(span),
            _ => None,
        }
    }
}

const fn table(name: &'static str, title: &'static str, controls: &'static [Control]) -> Table {
    Table { name, title, form: Form::Always, controls, tables: &[], beginning: None }
}

impl Table {
    const fn optional(self, starter: &'static str) -> Self {
        Self { form: Form::Optional { starter }, ..self }
    }

    const fn list(self, most: usize, starter: &'static str) -> Self {
        Self { form: Form::List { most, starter }, ..self }
    }

    const fn beginning(self, entries: &'static str) -> Self {
        Self { beginning: Some(entries), ..self }
    }

    pub fn first_entries(&self) -> Option<Vec<Value>> {
        self.beginning?.parse::<Value>().ok()?.try_into().ok()
    }

    const fn with(self, tables: &'static [Table]) -> Self {
        Self { tables, ..self }
    }
}

const fn control(name: &'static str, unit: &'static str, kind: Kind, help: &'static str) -> Control {
    Control { name, unit, kind, help, start: None }
}

const fn number(name: &'static str, unit: &'static str, span: Span, help: &'static str) -> Control {
    control(name, unit, Kind::Number(span), help)
}

const fn flag(name: &'static str, help: &'static str) -> Control {
    control(name, "", Kind::Flag, help)
}

const fn words(name: &'static str, words: &'static [&'static str], help: &'static str) -> Control {
    control(name, "", Kind::Words(words), help)
}

const NAME: Control = control("name", "", Kind::Text, "For overrides, and for pairing in a blend.");
const YAW: Control = number("yaw", "°", BEARING, "Turns it clockwise seen from above, after roll and pitch.");
const PITCH: Control = number("pitch", "°", TILT, "Raises its north end.");
const ROLL: Control = number("roll", "°", TILT, "Lowers its east side.");
const POSITION: Control =
    control("position", "", Kind::Vector(XYZ, COORDINATE.slider(-50.0, 50.0)), "In the scene's axes and units.");
const EXTENTS: Control =
    control("size", "m", Kind::Vector(XYZ, Span::new(1e-3, 1e7).log(1.0, 1e4)), "Full extents, before it is turned.");
const DENSITY: Control = number("extinction", "/m", Span::new(0.0, 1000.0).log(1e-3, 10.0), "In its core.");
const ALBEDO: Control = control("albedo", "", Kind::Color(FRACTION), "The share of extinction that is scattering.");
const G: Control = number("g", "", ASYMMETRY, "How strongly the main lobe scatters light forward.");
const BACK_G: Control = number("back_g", "", ASYMMETRY, "The same for the second lobe.");
const BACK_WEIGHT: Control = number("back_weight", "", FRACTION, "The second lobe's share.");
const WIND_SPEED: Span = Span::new(0.0, 1000.0).slider(0.0, 60.0);
const WIND_DIRECTION: Control = number("wind_direction", "°", BEARING, "The azimuth that the wind blows from.");
const STOP_COLOR: Control =
    control("color", "", Kind::Color(Span::new(0.0, 100.0).slider(0.0, 2.0)), "Multiplies the light.");

impl Control {
    const fn starting(self, start: &'static str) -> Self {
        Self { start: Some(start), ..self }
    }

    pub fn start_value(&self) -> Option<Value> {
        self.start?.parse().ok()
    }
}

pub fn all_tables() -> impl Iterator<Item = &'static Table> {
    GROUPS.iter().flat_map(|(_, tables)| *tables)
}

/// The keys that cannot be given beside `key`.
pub fn displaced_by(key: &str) -> impl Iterator<Item = &'static str> {
    let rivals =
        RIVALS.into_iter().filter(move |pair| pair.contains(&key)).flatten().filter(move |rival| *rival != key);
    rivals.chain(GOVERNORS.into_iter().filter(move |(name, _)| *name == key).flat_map(|(_, keys)| keys).copied())
}

/// The key that the document gives in place of `key`, and from which it follows.
pub fn governor(document: &Document, key: &str) -> Option<&'static str> {
    GOVERNORS.into_iter().find(|(name, keys)| keys.contains(&key) && document.get(name).is_some()).map(|(name, _)| name)
}

/// The keys at which the document names other files.
pub fn file_keys(document: &Document) -> Vec<String> {
    fn within(document: &Document, parent: &str, table: &Table, keys: &mut Vec<String>) {
        let key = key::join(parent, table.name);
        let entries = match table.form {
            Form::List { .. } => (0..document.count(&key)).map(|index| key::join(&key, index)).collect(),
            _ => vec![key],
        };
        for entry in entries {
            let files = table.controls.iter().filter(|control| matches!(control.kind, Kind::Path | Kind::Scene));
            keys.extend(files.map(|control| key::join(&entry, control.name)).filter(|key| document.get(key).is_some()));
            table.tables.iter().for_each(|table| within(document, &entry, table, keys));
        }
    }
    let mut keys = Vec::new();
    all_tables().for_each(|table| within(document, "", table, &mut keys));
    keys
}
