//! What can be wrong with a glTF file, and how much of one is read.

use std::{cell::Cell, fmt::Display};

/// Why a model could not be read. The message leaves the model's own name to the caller.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The bytes are neither GLB nor JSON.
    #[error("not glTF: it starts neither as a .glb nor as JSON in UTF-8")]
    NotGltf,
    /// The file is for another major version.
    #[error("it is glTF {0}, and only glTF 2 is read; export it again")]
    Version(String),
    /// The file cannot be shown without these extensions.
    #[error("it requires {}, which Airlight lacks; export it without", .0.join(", "))]
    Extensions(Vec<String>),
    /// A part breaks the format's rules.
    #[error("{part}: {reason}")]
    Broken {
        /// Its path in the JSON, such as `accessors[3]`.
        part: String,
        /// What is wrong.
        reason: String,
    },
    /// A file that the model names cannot be read.
    #[error("{part}: cannot read {path}: {reason}")]
    File {
        /// The buffer or image that names it.
        part: String,
        /// Relative to the model.
        path: String,
        /// What went wrong.
        reason: String,
    },
    /// The model is past a limit.
    #[error("{part}: its size takes the model past the limit of {limit}")]
    TooLarge {
        /// The part that went past it.
        part: String,
        /// The limit, with its unit.
        limit: &'static str,
    },
}

pub(super) type Result<T> = std::result::Result<T, ModelError>;

pub(super) fn broken(part: impl Display, reason: impl Display) -> ModelError {
    ModelError::Broken { part: part.to_string(), reason: reason.to_string() }
}

/// Entry `index` of the top-level list called `name`, to which `part` refers.
pub(super) fn entry<'a, T>(list: &'a [T], name: &str, index: usize, part: impl Display) -> Result<&'a T> {
    list.get(index).ok_or_else(|| broken(part, format!("refers to {name}[{index}], but there are {}", list.len())))
}

/// An allowance that is spent before the memory or time that it stands for. A small file can name the same data many
/// times over, so the file's own size bounds nothing.
pub(super) struct Budget {
    left: Cell<u64>,
    limit: &'static str,
}

impl Budget {
    pub fn new(amount: u64, limit: &'static str) -> Self {
        Self { left: Cell::new(amount), limit }
    }

    pub fn spend(&self, count: usize, each: usize, part: impl Display) -> Result<()> {
        let left = self.left.get().checked_sub((count as u64).saturating_mul(each as u64));
        self.left.set(left.ok_or_else(|| ModelError::TooLarge { part: part.to_string(), limit: self.limit })?);
        Ok(())
    }

    pub fn left(&self) -> u64 {
        self.left.get()
    }
}
