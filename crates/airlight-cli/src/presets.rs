//! The built-in scenes, which are ordinary scene files.

pub struct Preset {
    pub name: &'static str,
    pub toml: &'static str,
}

macro_rules! presets {
    ($($name:literal),*) => {
        &[$(Preset { name: $name, toml: include_str!(concat!("../scenes/", $name, ".toml")) }),*]
    };
}

pub const ALL: &[Preset] = presets![
    "clear-day",
    "morning-mist",
    "moonlit",
    "cumulus",
    "sunset",
    "storm",
    "above-the-clouds",
    "village",
    "ruin",
    "forest-shafts",
    "foggy-street",
    "graveyard-mist",
    "coast",
    "river",
    "underwater",
    "frozen"
];

impl Preset {
    /// The comment on the file's first line.
    pub fn summary(&self) -> &'static str {
        self.toml.lines().next().and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }
}

pub fn find(name: &str) -> Option<&'static Preset> {
    ALL.iter().find(|preset| preset.name == name)
}

pub fn names() -> String {
    ALL.iter().map(|preset| preset.name).collect::<Vec<_>>().join(", ")
}
