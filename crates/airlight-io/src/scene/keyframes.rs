//! Any value may be `{ keys = [[time, value], ...], ease = "..." }`. This replaces each by its value at one time.

use super::{decode::decode, error::Fault, instant, key::Key};
use serde::Deserialize;
use toml::{Table, Value};

#[derive(Deserialize, Default, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum Ease {
    #[default]
    Linear,
    Smooth,
    Step,
}

/// Whether anything within `value` has keyframes.
pub(super) fn any_within(value: &Value) -> bool {
    match value {
        Value::Table(table) => table.contains_key("keys") || table.values().any(any_within),
        Value::Array(list) => list.iter().any(any_within),
        _ => false,
    }
}

/// Adds the time of every keyframe within `value`.
pub(super) fn collect_times(value: &Value, times_s: &mut Vec<f64>) {
    match (value, value.get("keys").and_then(Value::as_array)) {
        (_, Some(frames)) => times_s.extend(frames.iter().filter_map(|frame| number(frame.get(0)?))),
        (Value::Table(table), _) => table.values().for_each(|value| collect_times(value, times_s)),
        (Value::Array(list), _) => list.iter().for_each(|value| collect_times(value, times_s)),
        _ => {}
    }
}

/// Refuses the first mistake in the keyframes within `value`, which was found at `key`.
pub(super) fn check(value: &Value, key: &Key) -> Result<(), Fault> {
    match value {
        Value::Table(table) if table.contains_key("keys") => {
            if let Some(stray) = table.keys().find(|name| !matches!(name.as_str(), "keys" | "ease")) {
                return Err(Fault::unknown_key(key.child(stray), vec!["keys".into(), "ease".into()]));
            }
            table.get("ease").map(|ease| decode::<Ease>(ease.clone(), &key.child("ease"))).transpose()?;
            check_frames(&table["keys"], &key.child("keys"))
        }
        Value::Table(table) => check_entries(table, key),
        Value::Array(list) => list.iter().enumerate().try_for_each(|(index, value)| check_child(value, key, index)),
        _ => Ok(()),
    }
}

/// The same for each entry of a table that cannot be keyframes itself.
pub(super) fn check_entries(table: &Table, key: &Key) -> Result<(), Fault> {
    table.iter().try_for_each(|(name, value)| check_child(value, key, name))
}

/// Making a key costs more than looking through a plain value.
fn check_child(value: &Value, parent: &Key, step: impl ToString) -> Result<(), Fault> {
    if any_within(value) { check(value, &parent.child(step)) } else { Ok(()) }
}

/// At least one pair of a time and a value, with rising times and values of one shape.
fn check_frames(keys: &Value, key: &Key) -> Result<(), Fault> {
    let list = keys.as_array().filter(|list| !list.is_empty());
    let list = list.ok_or_else(|| Fault::bad_value(key.clone(), "must be a list of [seconds, value] pairs"))?;
    let mut before = None;
    for (index, frame) in list.iter().enumerate() {
        let refuse = |reason: &str| Fault::bad_value(key.child(index), reason);
        let Some([time, value]) = frame.as_array().map(Vec::as_slice) else {
            return Err(refuse("must be a pair, [seconds, value]"));
        };
        let time_s =
            number(time).filter(|time_s| time_s.is_finite()).ok_or_else(|| refuse("must start with seconds"))?;
        match before {
            Some((last_s, _)) if time_s <= last_s => return Err(refuse("must be later than the pair before it")),
            Some((_, last)) if !same_shape(last, value) => {
                return Err(refuse("must have the same kind of value as the pair before it"));
            }
            _ => before = Some((time_s, value)),
        }
    }
    Ok(())
}

/// `value`, which must have passed [`check`], as it is at `time_s`.
pub(super) fn evaluate(value: &Value, time_s: f64) -> Value {
    match (value, value.get("keys").and_then(Value::as_array)) {
        (_, Some(frames)) => {
            let ease = value.get("ease").and_then(|ease| ease.clone().try_into().ok());
            sample(frames, ease.unwrap_or_default(), time_s)
        }
        (Value::Table(table), _) => evaluate_entries(table.iter(), time_s),
        (Value::Array(list), _) => Value::Array(list.iter().map(|value| evaluate(value, time_s)).collect()),
        _ => value.clone(),
    }
}

/// A table of `entries` as they are at `time_s`.
pub(super) fn evaluate_entries<'a>(entries: impl Iterator<Item = (&'a String, &'a Value)>, time_s: f64) -> Value {
    Value::Table(entries.map(|(name, value)| (name.clone(), evaluate(value, time_s))).collect())
}

fn sample(frames: &[Value], ease: Ease, time_s: f64) -> Value {
    let seconds = |frame: &Value| number(&frame[0]).unwrap_or_default();
    let after = frames.partition_point(|frame| seconds(frame) <= time_s);
    let start = &frames[after.saturating_sub(1)];
    let (start_s, from) = (seconds(start), &start[1]);
    let Some(end) = frames.get(after).filter(|_| time_s > start_s) else { return from.clone() };
    let (share, to) = ((time_s - start_s) / (seconds(end) - start_s), &end[1]);
    match ease {
        Ease::Linear => mix(from, to, share),
        Ease::Smooth => mix(from, to, share * share * (3.0 - 2.0 * share)),
        Ease::Step => from.clone(),
    }
}

fn same_shape(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_shape(a, b)),
        (Value::Table(a), Value::Table(b)) => {
            a.len() == b.len() && a.iter().all(|(name, a)| b.get(name).is_some_and(|b| same_shape(a, b)))
        }
        (Value::String(_) | Value::Datetime(_), Value::String(_) | Value::Datetime(_)) => true,
        _ => a.same_type(b) || (number(a).is_some() && number(b).is_some()),
    }
}

/// Blends numbers and instants, alone or within lists and tables. Anything else holds its value.
fn mix(from: &Value, to: &Value, share: f64) -> Value {
    let lerp = |from: f64, to: f64| from + (to - from) * share;
    match (from, to) {
        _ if from == to => from.clone(),
        (Value::Array(from), Value::Array(to)) => {
            Value::Array(from.iter().zip(to).map(|(from, to)| mix(from, to, share)).collect())
        }
        (Value::Table(from), Value::Table(to)) => {
            Value::Table(from.iter().map(|(name, from)| (name.clone(), mix(from, &to[name], share))).collect())
        }
        _ => match (number(from).zip(number(to)), instant::from_value(from), instant::from_value(to)) {
            (Some((from, to)), ..) => Value::Float(lerp(from, to)),
            (_, Ok(from_s), Ok(to_s)) => instant::to_value(lerp(from_s, to_s)),
            _ => from.clone(),
        },
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}
