//! Any value may be `{ keys = [[time, value], ...], ease = "..." }`. This replaces each by its value at one time.

use super::{decode::decode, error::Fault, instant, key::Key};
use serde::Deserialize;
use toml::Value;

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

/// `value`, which was found at `key`, as it is at `time_s`.
pub(super) fn evaluate(value: &Value, key: &Key, time_s: f64) -> Result<Value, Fault> {
    match value {
        Value::Table(table) if table.contains_key("keys") => {
            if let Some(stray) = table.keys().find(|name| !matches!(name.as_str(), "keys" | "ease")) {
                return Err(Fault::unknown_key(key.child(stray), vec!["keys".into(), "ease".into()]));
            }
            let ease = table.get("ease").map(|ease| decode(ease.clone(), &key.child("ease"))).transpose()?;
            sample(&table["keys"], ease.unwrap_or_default(), &key.child("keys"), time_s)
        }
        Value::Table(table) => evaluate_entries(table.iter(), key, time_s),
        Value::Array(list) => {
            let entry = |(index, value)| evaluate_child(value, key, index, time_s);
            list.iter().enumerate().map(entry).collect::<Result<_, _>>().map(Value::Array)
        }
        _ => Ok(value.clone()),
    }
}

/// A table of `entries`, which were found at `key`, as they are at `time_s`.
pub(super) fn evaluate_entries<'a>(
    entries: impl Iterator<Item = (&'a String, &'a Value)>,
    key: &Key,
    time_s: f64,
) -> Result<Value, Fault> {
    let entry = |(name, value): (&String, _)| Ok((name.clone(), evaluate_child(value, key, name, time_s)?));
    entries.map(entry).collect::<Result<_, _>>().map(Value::Table)
}

/// Making a key costs more than copying a plain value.
fn evaluate_child(value: &Value, parent: &Key, step: impl ToString, time_s: f64) -> Result<Value, Fault> {
    if any_within(value) { evaluate(value, &parent.child(step), time_s) } else { Ok(value.clone()) }
}

fn sample(keys: &Value, ease: Ease, key: &Key, time_s: f64) -> Result<Value, Fault> {
    let frames = checked_frames(keys, key)?;
    let after = frames.partition_point(|&(start_s, _)| start_s <= time_s);
    let (start_s, from) = frames[after.saturating_sub(1)];
    let Some(&(end_s, to)) = frames.get(after).filter(|_| time_s > start_s) else { return Ok(from.clone()) };
    let share = (time_s - start_s) / (end_s - start_s);
    Ok(match ease {
        Ease::Linear => mix(from, to, share),
        Ease::Smooth => mix(from, to, share * share * (3.0 - 2.0 * share)),
        Ease::Step => from.clone(),
    })
}

/// At least one pair of a time and a value, with rising times and values of one shape.
fn checked_frames<'a>(keys: &'a Value, key: &Key) -> Result<Vec<(f64, &'a Value)>, Fault> {
    let list = keys.as_array().filter(|list| !list.is_empty());
    let list = list.ok_or_else(|| Fault::bad_value(key.clone(), "must be a list of [seconds, value] pairs"))?;
    let mut frames: Vec<(f64, &Value)> = Vec::with_capacity(list.len());
    for (index, frame) in list.iter().enumerate() {
        let refuse = |reason: &str| Fault::bad_value(key.child(index), reason);
        let Some([time, value]) = frame.as_array().map(Vec::as_slice) else {
            return Err(refuse("must be a pair, [seconds, value]"));
        };
        let time_s =
            number(time).filter(|time_s| time_s.is_finite()).ok_or_else(|| refuse("must start with seconds"))?;
        match frames.last() {
            Some(&(last_s, _)) if time_s <= last_s => return Err(refuse("must be later than the pair before it")),
            Some(&(_, last)) if !same_shape(last, value) => {
                return Err(refuse("must have the same kind of value as the pair before it"));
            }
            _ => frames.push((time_s, value)),
        }
    }
    Ok(frames)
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
