//! What can be wrong with a scene, and where.

use super::key::Key;
use std::{fmt, ops::RangeInclusive};

/// A mistake in a scene, with its place.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{origin}: {problem}")]
#[non_exhaustive]
pub struct SceneError {
    /// Where it was written.
    pub origin: Origin,
    /// What is wrong.
    pub problem: Problem,
}

/// Where a part of a scene was written.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Origin {
    /// In the file.
    File {
        /// The file's name.
        name: String,
        /// Counted from 1.
        line: Option<usize>,
    },
    /// In an override, whose text this is.
    Override(String),
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File { name, line: Some(line) } => write!(formatter, "{name}, line {line}"),
            Self::File { name, line: None } => formatter.write_str(name),
            Self::Override(text) => write!(formatter, "override `{text}`"),
        }
    }
}

/// The kinds of mistake in a scene.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The text is not TOML.
    #[error("not valid TOML: {0}")]
    Syntax(String),
    /// The file is for a later release.
    #[error("version {0} is newer than this Airlight, which reads version {current}", current = super::SCENE_VERSION)]
    NewerVersion(i64),
    /// Nothing reads this key.
    #[error("unknown key `{key}`; {}", hint(suggestion.as_deref(), known))]
    UnknownKey {
        /// Its dotted path.
        key: String,
        /// The known key that it is most like.
        suggestion: Option<String>,
        /// The keys of its table.
        known: Vec<String>,
    },
    /// A value has the wrong type or is out of range.
    #[error("`{key}` {reason}")]
    BadValue {
        /// Its dotted path.
        key: String,
        /// What is wrong, and what would fit.
        reason: String,
    },
    /// A file that the scene names cannot be used.
    #[error("`{key}`: {path}: {reason}")]
    File {
        /// The dotted path of the key that names it.
        key: String,
        /// Where it was looked for.
        path: String,
        /// What is wrong with it.
        reason: String,
    },
    /// Two keys say the same thing in different ways.
    #[error("`{key}` and `{other}` both set the same thing; keep one")]
    Conflict {
        /// The first one's dotted path.
        key: String,
        /// The second one's.
        other: String,
    },
}

fn hint(suggestion: Option<&str>, known: &[String]) -> String {
    suggestion.map_or_else(|| format!("the keys here are {}", known.join(", ")), |key| format!("did you mean `{key}`?"))
}

/// A problem whose line has not been looked up yet.
#[derive(Debug, Clone)]
pub(super) struct Fault {
    pub key: Key,
    pub problem: Problem,
}

impl Fault {
    pub fn bad_value(key: Key, reason: impl Into<String>) -> Self {
        Self { problem: Problem::BadValue { key: key.to_string(), reason: reason.into() }, key }
    }

    pub fn unknown_key(key: Key, known: Vec<String>) -> Self {
        let written = key.steps().last().map_or(String::new(), |step| step.to_lowercase());
        let likeness = |name: &String| strsim::jaro_winkler(&written, name);
        let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let suggestion = nearest.filter(|name| likeness(name) > 0.8).cloned();
        Self { problem: Problem::UnknownKey { key: key.to_string(), suggestion, known }, key }
    }

    /// The library's refusal of a setting in `table`.
    pub fn from_library(error: airlight::Error, table: &str) -> Self {
        match error {
            airlight::Error::Invalid { key, value, expected, .. } => {
                Self::bad_value(Key::new(&format!("{table}.{key}")), format!("is {value}, but must be {expected}"))
            }
            other => Self::bad_value(Key::new(table), other.to_string()),
        }
    }

    pub fn conflict(key: Key, other: &Key) -> Self {
        Self { problem: Problem::Conflict { key: key.to_string(), other: other.to_string() }, key }
    }
}

impl From<airlight::Error> for Fault {
    fn from(error: airlight::Error) -> Self {
        Self::from_library(error, "")
    }
}

/// Refuses a value unless `fits`.
pub(super) fn require(fits: bool, key: &str, value: impl fmt::Debug, range: &str) -> Result<(), Fault> {
    if fits { Ok(()) } else { Err(Fault::bad_value(Key::new(key), format!("is {value:?}, but must be {range}"))) }
}

/// Refuses the first value outside its range. Each is named by `table`, which ends in a dot, and its own name.
pub(super) fn all_within(table: &str, ranges: &[(&str, &[f64], RangeInclusive<f64>)]) -> Result<(), Fault> {
    ranges.iter().try_for_each(|(name, values, range)| match values.iter().find(|value| !range.contains(value)) {
        Some(value) => {
            require(false, &format!("{table}{name}"), value, &format!("from {} to {}", range.start(), range.end()))
        }
        None => Ok(()),
    })
}
