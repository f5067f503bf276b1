//! Shows a long list a page at a time, so that a frame costs the same with thousands of entries.

use super::theme;
use egui::{Button, DragValue, RichText, Ui};
use std::{collections::BTreeMap, ops::Range};

const LENGTH: usize = 16;

/// The entry that was last asked for in each list, by the list's key.
#[derive(Clone, Default, PartialEq)]
pub struct Pages(BTreeMap<String, usize>);

impl Pages {
    /// The entries to show of a list of `count`.
    pub fn range(&self, list: &str, count: usize) -> Range<usize> {
        let first = self.entry(list, count) / LENGTH * LENGTH;
        first..count.min(first + LENGTH)
    }

    pub fn turn_to(&mut self, list: &str, index: usize) {
        self.0.insert(list.into(), index);
    }

    fn entry(&self, list: &str, count: usize) -> usize {
        self.0.get(list).map_or(0, |index| count.saturating_sub(1).min(*index))
    }

    /// Shows nothing for a list that fits one page.
    pub fn show(&mut self, ui: &mut Ui, list: &str, title: &str, count: usize) {
        if count <= LENGTH {
            return;
        }
        let (Range { start, end }, was) = (self.range(list, count), self.entry(list, count) + 1);
        let mut number = was;
        ui.horizontal(|ui| {
            if ui.add_enabled(start > 0, Button::new("<")).on_hover_text("The page before").clicked() {
                number = start + 1 - LENGTH;
            }
            if ui.add_enabled(end < count, Button::new(">")).on_hover_text("The next page").clicked() {
                number = end + 1;
            }
            ui.label(RichText::new(title).color(theme::MUTED));
            let field = DragValue::new(&mut number).range(1..=count).update_while_editing(false);
            ui.add(field).on_hover_text("Goes to the page with this entry");
            ui.label(RichText::new(format!("of {count}")).color(theme::MUTED));
        });
        if number != was {
            self.turn_to(list, number - 1);
        }
    }
}
