//! Addresses of values in a scene, such as `fog.albedo[1]`.

use std::fmt;
use toml::{
    Value,
    de::{DeTable, DeValue},
};

#[derive(Debug, Clone, PartialEq, Default)]
pub(super) struct Key(Vec<String>);

impl Key {
    /// An index may be written as `a[1]` or as `a.1`.
    pub fn new(text: &str) -> Self {
        let steps = text.split(['.', '[', ']']).map(str::trim).filter(|step| !step.is_empty());
        Self(steps.map(String::from).collect())
    }

    pub fn child(&self, step: impl ToString) -> Self {
        Self(self.0.iter().cloned().chain([step.to_string()]).collect())
    }

    pub fn parent(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }

    pub fn steps(&self) -> &[String] {
        &self.0
    }

    /// Whether one is the other or lies within it.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours == theirs)
    }

    /// The same key with its entry's name in place of the index, as `volume.smoke.grid` is to `volume[0].grid`.
    pub fn by_name(&self, tree: &Value) -> Option<Self> {
        let [list, index, rest @ ..] = &self.0[..] else { return None };
        let name = tree.get(list)?.get(index.parse::<usize>().ok()?)?.get("name")?.as_str()?;
        Some(Self([&[list.clone(), name.into()], rest].concat()))
    }

    /// Whether the tables of `tree` hold this key.
    pub fn is_in(&self, tree: &Value) -> bool {
        self.0.iter().try_fold(tree, |table, step| table.get(step)).is_some()
    }

    /// The line of `text` that gives this key or, failing that, the table around it.
    pub fn line_in(&self, text: &str) -> Option<usize> {
        let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
        let (mut value, mut offset) = (&root, None);
        for step in &self.0 {
            let Some(inner) = step.parse::<usize>().ok().and_then(|at| value.get(at)).or(value.get(step.as_str()))
            else {
                break;
            };
            (value, offset) = (inner.get_ref(), Some(inner.span().start));
        }
        offset.map(|offset| line_at(text.as_bytes(), offset))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(at, step)| match step.parse::<usize>() {
            Ok(index) if at > 0 => write!(formatter, "[{index}]"),
            _ => write!(formatter, "{}{step}", if at > 0 { "." } else { "" }),
        })
    }
}

/// The line, counted from 1, that holds the byte at `offset`.
pub(super) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}
