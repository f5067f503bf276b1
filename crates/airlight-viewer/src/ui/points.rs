//! Lists of points, and where a new point goes.

use super::theme::{self, ROW_HEIGHT};
use egui::{Align, Button, Layout, RichText, Ui, vec2};
use toml::Value;

const BUTTON_WIDTH: f32 = 14.0;

type Point = Vec<f64>;

/// A row of `fields` for each point. An empty list becomes `start`, and one that gets shorter than that is emptied.
pub fn show(
    ui: &mut Ui,
    mut points: Vec<Point>,
    start: Vec<Point>,
    most: usize,
    fields: impl Fn(&mut Ui, Point) -> Option<Point>,
) -> Option<Vec<Point>> {
    let button = |text: &str| Button::new(RichText::new(text).color(theme::MUTED)).frame_when_inactive(false);
    if points.is_empty() {
        return ui.add(button("+  Add points")).clicked().then_some(start);
    }
    let before = points.clone();
    let mut row = |ui: &mut Ui, index: usize| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 1.0;
        let size = vec2(ui.available_width() - 2.0 * (BUTTON_WIDTH + 3.0), ROW_HEIGHT);
        let cell = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            fields(ui, before[index].clone())
        });
        let small = |text| button(text).min_size(vec2(BUTTON_WIDTH, ROW_HEIGHT));
        let adds = ui.add_enabled(before.len() < most, small("+")).on_hover_text("Adds a point after this one");
        let removes = ui.add(small("×")).on_hover_text("Remove");
        match cell.inner {
            _ if points != before => {}
            Some(point) => points[index] = point,
            None if adds.clicked() => points.insert(index + 1, after(&before, index, start.len() > 2)),
            None if removes.clicked() && before.len() <= start.len() => points.clear(),
            None if removes.clicked() => drop(points.remove(index)),
            None => {}
        }
    };
    ui.vertical(|ui| {
        for index in 0..before.len() {
            ui.push_id(index, |ui| ui.horizontal(|ui| row(ui, index)));
        }
    });
    (points != before).then_some(points)
}

/// Half way to the next point or, at the end of an open line, one more step along it.
fn after(points: &[Point], index: usize, is_closed: bool) -> Point {
    let (other, share) = match points.get(index + 1).or(points.first().filter(|_| is_closed)) {
        Some(next) => (next, 0.5),
        None => (&points[index.saturating_sub(1)], -1.0),
    };
    points[index].iter().zip(other).map(|(own, other)| own + (other - own) * share).collect()
}

/// The last of a line of tables, with its `position` one more step along.
pub fn next_entry(entries: &[Value]) -> Option<Value> {
    let position = |entry: &Value| entry.get("position")?.clone().try_into::<Point>().ok();
    let [before, last] = entries.last_chunk()?;
    let mut next = last.clone();
    next["position"] = after(&[position(before)?, position(last)?], 1, false).into();
    Some(next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_point_keeps_an_outlines_shape_and_carries_a_course_on() {
        let corners = [vec![0.0, 0.0], vec![4.0, 0.0], vec![4.0, 2.0]];
        assert_eq!([after(&corners, 0, true), after(&corners, 2, true)], [[2.0, 0.0], [2.0, 1.0]]);

        let entries =
            ["{ position = [0, 5, 0] }", "{ position = [10, 4, 0], width = 3 }"].map(|text| text.parse().unwrap());
        assert_eq!(next_entry(&entries), "{ position = [20.0, 3.0, 0.0], width = 3 }".parse().ok());
        assert_eq!(next_entry(&entries[..1]), None);
    }
}
