use std::fmt::Display;

/// Why a call was refused. A refused call records nothing and leaves all state as it was.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or argument is out of its range.
    #[error("`{key}` is {value}, but must be {expected}")]
    #[non_exhaustive]
    Invalid {
        /// The setting's dotted path, as a scene file spells it.
        key: String,
        /// What was given.
        value: String,
        /// What would fit.
        expected: String,
    },
    /// One of the host's textures cannot serve in the role it was given.
    #[error("the {role} texture {problem}; {remedy}")]
    #[non_exhaustive]
    Texture {
        /// Such as `color`, `depth` or `target`.
        role: &'static str,
        /// What is wrong with it.
        problem: String,
        /// What to do about it.
        remedy: &'static str,
    },
    /// The device lacks something that the library needs.
    #[error("the device lacks {missing}")]
    #[non_exhaustive]
    Unsupported {
        /// The limit or feature.
        missing: String,
    },
    /// The device is lost or out of memory. Unlike the others, this may leave a call half done: drop the encoder, and
    /// make the renderer, its worlds and its views again. wgpu 29 panics before this can be known.
    #[error("the device is lost or out of memory; start again with a new renderer, worlds and views")]
    DeviceFailed,
    /// A user's WGSL has a mistake.
    #[error("line {line} of the shader: {message}")]
    #[non_exhaustive]
    Shader {
        /// Counted from 1.
        line: u32,
        /// What is wrong.
        message: String,
    },
    /// A call came before the one that it depends on.
    #[error("call `{first}` before `{call}`")]
    #[non_exhaustive]
    OutOfOrder {
        /// The call that was refused.
        call: &'static str,
        /// The call that must come first.
        first: &'static str,
    },
}

impl Error {
    pub(crate) fn invalid(key: impl Into<String>, value: impl Display, expected: impl Into<String>) -> Self {
        Self::Invalid { key: key.into(), value: value.to_string(), expected: expected.into() }
    }

    pub(crate) fn texture(role: &'static str, problem: impl Into<String>, remedy: &'static str) -> Self {
        Self::Texture { role, problem: problem.into(), remedy }
    }
}
