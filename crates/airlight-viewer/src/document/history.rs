//! Undo and redo, as whole texts.

use std::collections::VecDeque;

/// The oldest steps are forgotten once all take more than this.
const MAX_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct History {
    /// The text before the step that is under way.
    open: Option<String>,
    past: VecDeque<String>,
    future: Vec<String>,
}

impl History {
    pub fn before_change(&mut self, text: &str) {
        self.open.get_or_insert_with(|| text.into());
    }

    pub fn end_step(&mut self, text: &str) {
        let Some(before) = self.open.take().filter(|before| before != text) else { return };
        self.future.clear();
        self.past.push_back(before);
        let mut bytes: usize = self.past.iter().map(String::len).sum();
        while bytes > MAX_BYTES {
            bytes -= self.past.pop_front().map_or(bytes, |oldest| oldest.len());
        }
    }

    pub fn can_undo(&self) -> bool {
        self.open.is_some() || !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, text: &str) -> Option<String> {
        self.end_step(text);
        self.past.pop_back().inspect(|_| self.future.push(text.into()))
    }

    pub fn redo(&mut self, text: &str) -> Option<String> {
        self.end_step(text);
        self.future.pop().inspect(|_| self.past.push_back(text.into()))
    }
}
