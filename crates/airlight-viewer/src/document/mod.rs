//! The scene file as the user wrote it, with edits that disturb nothing else, and their history.

mod history;
mod splice;
#[cfg(test)]
mod tests;
mod tree;

use crate::{controls, key};
use airlight_io::{SceneError, SceneFile};
use history::History;
use toml::Value;
use toml_edit::DocumentMut;

const BOM: &str = "\u{feff}";
/// The most edits for one change. Separate ones disturb the lines between them less.
const MAX_EDITS: usize = 16;

/// Always valid TOML, though perhaps not a valid scene.
pub struct Document {
    /// With LF line ends and no byte-order mark.
    text: String,
    values: Value,
    has_bom: bool,
    has_crlf: bool,
    history: History,
}

impl Document {
    /// Errors call the file by `name`.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, SceneError> {
        SceneFile::parse(name, bytes)?;
        let text = String::from_utf8_lossy(bytes);
        let mut document = Self {
            text: String::new(),
            values: toml::Table::new().into(),
            has_bom: text.starts_with(BOM),
            has_crlf: 2 * text.matches("\r\n").count() > text.matches('\n').count(),
            history: History::default(),
        };
        document.show(text.trim_start_matches(BOM).replace("\r\n", "\n"));
        Ok(document)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text, with the line ends and the byte-order mark that it came with.
    pub fn to_bytes(&self) -> Vec<u8> {
        let text = if self.has_crlf { self.text.replace('\n', "\r\n") } else { self.text.clone() };
        [if self.has_bom { BOM } else { "" }, &text].concat().into_bytes()
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        key::find(&self.values, key)
    }

    /// The length of the list at `key`.
    pub fn count(&self, key: &str) -> usize {
        self.get(key).and_then(Value::as_array).map_or(0, Vec::len)
    }

    /// Whether the value at `key` is itself a table of keyframes.
    pub fn has_keys(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value.get("keys").is_some())
    }

    /// Whether `key` is keyframed in a way that [`set_at`](Self::set_at) cannot edit: as a part of a whole table, or
    /// component by component.
    pub fn is_locked(&self, key: &str) -> bool {
        let mut around = key.match_indices('.').map(|(end, _)| &key[..end]);
        let mut components = self.get(key).and_then(Value::as_array).into_iter().flatten();
        around.any(|table| self.has_keys(table)) || components.any(|component| component.get("keys").is_some())
    }

    /// Gives `key` a value, and removes the keys that cannot stand beside it. An index one past a list's end appends.
    pub fn set(&mut self, key: &str, value: &Value) {
        controls::displaced_by(key).for_each(|rival| self.unset(rival));
        if self.get(key) != Some(value) {
            self.edit(|root| tree::set(root, key, value));
        }
    }

    /// Replaces the values of keys that the document has. Every edit reads the whole text, so many share one.
    pub fn replace_values(&mut self, changes: &[(String, Value)]) {
        for batch in changes.chunks(changes.len().div_ceil(MAX_EDITS).max(1)) {
            self.edit(|root| batch.iter().try_for_each(|(key, value)| tree::set(root, key, value)));
        }
    }

    /// As [`set`](Self::set), but a keyframed value gets a key at `time_s`.
    pub fn set_at(&mut self, key: &str, value: &Value, time_s: f64) {
        let list = key::join(key, "keys");
        let Some(frames) = self.get(&list).and_then(Value::as_array) else { return self.set(key, value) };
        let time_s = (time_s * 100.0).round() / 100.0;
        let time_of = |frame: &Value| frame.get(0).and_then(key::number).unwrap_or(f64::NAN);
        let index = frames.partition_point(|frame| time_of(frame) < time_s - 0.005);
        if frames.get(index).is_some_and(|frame| time_of(frame) <= time_s + 0.005) {
            return self.set(&format!("{list}.{index}.1"), value);
        }
        self.edit(|root| tree::insert(root, &list, index, &vec![time_s.into(), value.clone()].into()));
    }

    /// Makes the value at `key` equal `value` with the fewest edits, so that what both have keeps its comments.
    pub fn merge(&mut self, key: &str, value: Option<&Value>) {
        match (self.get(key).cloned(), value) {
            (_, None) => self.unset(key),
            (Some(Value::Table(old)), Some(Value::Table(new))) if !self.has_keys(key) => {
                new.iter().for_each(|(name, value)| self.merge(&key::join(key, name), Some(value)));
                old.keys().filter(|name| !new.contains_key(*name)).for_each(|name| self.unset(&key::join(key, name)));
            }
            (Some(Value::Array(old)), Some(Value::Array(new))) if new.iter().all(Value::is_table) => {
                (new.len()..old.len()).rev().for_each(|index| self.unset(&key::join(key, index)));
                new.iter().enumerate().for_each(|(index, value)| self.merge(&key::join(key, index), Some(value)));
            }
            (_, Some(value)) => self.set(key, value),
        }
    }

    pub fn unset(&mut self, key: &str) {
        if self.get(key).is_some() {
            self.edit(|root| tree::remove(root, key));
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut toml_edit::Item) -> Option<()>) {
        let Ok(mut tree) = self.text.parse::<DocumentMut>() else { return };
        let before = tree.to_string();
        if change(tree.as_item_mut()).is_some() {
            self.replace(splice::apply(&self.text, &before, tree.to_string()));
        }
    }

    /// Takes another version of the file, as one step that can be undone.
    pub fn reload(&mut self, other: Self) {
        (self.has_bom, self.has_crlf) = (other.has_bom, other.has_crlf);
        self.end_step();
        self.replace(other.text);
        self.end_step();
    }

    fn replace(&mut self, text: String) {
        if text != self.text {
            self.history.before_change(&self.text);
            self.show(text);
        }
    }

    fn show(&mut self, text: String) {
        if let Ok(table) = toml::from_str(&text) {
            (self.values, self.text) = (Value::Table(table), text);
        }
    }

    /// All edits between two calls of this are undone together.
    pub fn end_step(&mut self) {
        self.history.end_step(&self.text);
    }

    pub fn forget_history(&mut self) {
        self.history = History::default();
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn undo(&mut self) {
        if let Some(text) = self.history.undo(&self.text) {
            self.show(text);
        }
    }

    pub fn redo(&mut self) {
        if let Some(text) = self.history.redo(&self.text) {
            self.show(text);
        }
    }
}
