//! Carries an edit over to the user's own lines. By itself `toml_edit` regroups dotted keys, and drops the comments
//! above whatever it removes.

use std::collections::{HashMap, VecDeque};

/// `written`, changed as `before` was to `after`. Those two are what `toml_edit` prints.
pub fn apply(written: &str, before: &str, after: String) -> String {
    // Strings of several lines can defeat a splice.
    let is_faithful =
        |text: &String| *text == after || text.parse::<toml::Table>().is_ok_and(|table| after.parse() == Ok(table));
    splice(written, before, &after).filter(is_faithful).unwrap_or(after)
}

fn splice(written: &str, before: &str, after: &str) -> Option<String> {
    let [written, before, after] = [written, before, after].map(|text| text.lines().collect::<Vec<_>>());
    let mut places_by_line = places(&written);
    let in_written: Vec<_> =
        before.iter().map(|line| places_by_line.get_mut(line)?.pop_front()).collect::<Option<_>>()?;

    let is_same = |(old, new): &(&&str, &&str)| old == new;
    let head = before.iter().zip(&after).take_while(is_same).count();
    let tail = before[head..].iter().rev().zip(after[head..].iter().rev()).take_while(is_same).count();
    let (removed, added) = (&in_written[head..before.len() - tail], &after[head..after.len() - tail]);

    let mut lines: Vec<_> = written.iter().map(|line| vec![*line]).collect();
    let mut added_by_line = places(added);
    for &place in removed {
        let comes_back = added_by_line.get_mut(written[place]).and_then(VecDeque::pop_front).is_some();
        if comes_back || !written[place].trim_start().starts_with('#') {
            lines[place].clear();
        }
    }
    let place = removed.first().copied().unwrap_or_else(|| in_written[..head].last().map_or(0, |place| place + 1));
    lines.insert(place, added.into());
    Some(lines.into_iter().flatten().flat_map(|line| [line, "\n"]).collect())
}

fn places<'a>(lines: &[&'a str]) -> HashMap<&'a str, VecDeque<usize>> {
    let mut places = HashMap::<_, VecDeque<_>>::new();
    lines.iter().enumerate().for_each(|(place, line)| places.entry(*line).or_default().push_back(place));
    places
}
