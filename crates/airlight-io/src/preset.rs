//! The built-in scenes, which are ordinary scene files.

use std::path::Path;

/// A built-in scene. Its looks may change between releases, but its name stays.
///
/// ```
/// let preset = airlight_io::Preset::find("storm").unwrap();
/// let storm = airlight_io::SceneFile::parse(preset.name, preset.toml.as_bytes())?.at(0.0)?;
/// assert!(storm.environment.precipitation.is_some());
/// # Ok::<(), airlight_io::SceneError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Preset {
    /// What it is opened by.
    pub name: &'static str,
    /// Its scene file.
    pub toml: &'static str,
}

macro_rules! presets {
    ($($name:literal),*) => {
        &[$(Preset { name: $name, toml: include_str!(concat!("../scenes/", $name, ".toml")) }),*]
    };
}

impl Preset {
    /// All of them.
    pub const ALL: &[Self] = presets![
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
        "frozen",
        "everything"
    ];

    /// The one of this name.
    pub fn find(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|preset| preset.name == name)
    }

    /// The one that the last part of `path` names, for a scene that blends toward it. Use it only where there is no
    /// such file: a file wins over a preset.
    ///
    /// ```
    /// # use airlight_io::Preset;
    /// assert_eq!(Preset::named_by("shots/storm".as_ref()), Preset::find("storm"));
    /// assert_eq!(Preset::named_by("shots/storm.toml".as_ref()), None);
    /// ```
    pub fn named_by(path: &Path) -> Option<&'static Self> {
        Self::find(path.file_name()?.to_str()?)
    }

    /// One line about it.
    pub fn summary(&self) -> &'static str {
        self.toml.lines().next().and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }
}
