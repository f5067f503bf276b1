//! What the tools refuse.

/// Why a tool could not do its work. The message leaves a file's name to the caller.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting, or the size of a map, is out of range.
    #[error("{key} is {value}, but must be {expected}")]
    Invalid {
        /// The setting.
        key: &'static str,
        /// What was given.
        value: String,
        /// What would do.
        expected: String,
    },
    /// A picture is something else than a tangent-space normal map.
    #[error("it is not a normal map: {0}")]
    NotANormalMap(String),
    /// A file is damaged, in another format, or past a limit.
    #[error("cannot be read as {format}: {reason}")]
    Unreadable {
        /// The format that was expected.
        format: &'static str,
        /// What is wrong.
        reason: String,
    },
    /// Per-face textures were painted on another mesh.
    #[error("the Ptex file does not fit its mesh: {0}")]
    MeshMismatch(String),
}

pub(crate) fn require(
    holds: bool,
    key: &'static str,
    value: impl ToString,
    expected: impl ToString,
) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid { key, value: value.to_string(), expected: expected.to_string() }) }
}
