//! Changes to a scene that are given apart from its file, as `key=value`.

use super::{error::Fault, key::Key, keyframes, nesting};
use toml::{Table, Value, de::DeValue};

#[derive(Debug, Clone)]
pub(super) struct Override {
    pub text: String,
    pub key: Key,
    /// `None` removes the key.
    pub value: Option<Value>,
}

impl Override {
    pub fn set(text: &str) -> Result<Self, String> {
        let (key, value) = text.split_once('=').ok_or("it must be KEY=VALUE, such as sun.elevation=5")?;
        let (key, value) = (Key::new(key), value.trim());
        if key.steps().is_empty() || value.is_empty() {
            return Err("it needs both a key and a value, such as sun.elevation=5".into());
        }
        let is_deep = DeValue::parse(value).is_ok_and(|value| nesting::offset_past_limit(value.into_inner()).is_some());
        if is_deep || key.steps().len() > nesting::MAX_DEPTH {
            return Err(nesting::too_deep());
        }
        Ok(Self { text: text.into(), key, value: Some(parse_value(value)?) })
    }

    pub fn unset(text: &str) -> Self {
        Self { text: text.into(), key: Key::new(text), value: None }
    }

    /// Changes a tree whose keyframes have been evaluated at `time_s`.
    pub fn apply(&self, tree: &mut Value, time_s: f64) -> Result<(), Fault> {
        let absent = || Fault::bad_value(self.key.clone(), "is not in the scene, so it cannot be removed");
        match &self.value {
            Some(value) => {
                keyframes::check(value, &self.key)?;
                insert(tree, &self.key, keyframes::evaluate(value, time_s))
            }
            None => remove(tree, &self.key).map(drop).ok_or_else(absent),
        }
    }
}

/// A TOML value, or one of the shorter forms that suit a shell: a string without quotes, `.5`, or `1,2,3`.
fn parse_value(text: &str) -> Result<Value, String> {
    let number = |text: &str| text.trim().parse().ok().map(Value::Float);
    match text.parse::<Value>() {
        Ok(value) => Ok(value),
        Err(error) if text.starts_with(['[', '{', '"', '\'']) => Err(error.message().trim().into()),
        Err(_) => Ok(number(text)
            .or_else(|| text.split(',').map(number).collect::<Option<_>>().map(Value::Array))
            .unwrap_or_else(|| text.into())),
    }
}

/// Puts `value` at `key`, making the tables on the way to it.
pub(super) fn insert(tree: &mut Value, key: &Key, value: Value) -> Result<(), Fault> {
    let mut place = tree;
    let mut walked = Key::default();
    for (at, step) in key.steps().iter().enumerate() {
        let next = key.steps().get(at + 1);
        let is_index = |step: &String| step.parse::<usize>().is_ok();
        let fresh = || if next.is_some_and(is_index) { Value::Array(Vec::new()) } else { Value::Table(Table::new()) };
        place = match place {
            Value::Table(table) => table.entry(step).or_insert_with(fresh),
            Value::Array(list) => {
                if next.is_some() && step.parse() == Ok(list.len()) {
                    list.push(fresh());
                }
                let reason = format!("has {} entries in the scene, and no `{step}`; set the whole list", list.len());
                let index = index_of(list, step).ok_or_else(|| Fault::bad_value(walked.clone(), reason))?;
                &mut list[index]
            }
            _ => return Err(Fault::bad_value(walked, format!("is a single value, so it has no `{step}`"))),
        };
        walked = walked.child(step);
    }
    *place = value;
    Ok(())
}

/// Takes the value at `key` out of the tree.
pub(super) fn remove(tree: &mut Value, key: &Key) -> Option<Value> {
    let (last, steps) = key.steps().split_last()?;
    let parent = steps.iter().try_fold(tree, |place, step| match place {
        Value::Array(list) => index_of(list, step).map(|index| &mut list[index]),
        _ => place.get_mut(step),
    })?;
    match parent {
        Value::Table(table) => table.remove(last),
        Value::Array(list) => index_of(list, last).map(|index| list.remove(index)),
        _ => None,
    }
}

/// An entry goes by its index or by its `name`.
fn index_of(list: &[Value], step: &str) -> Option<usize> {
    let named = || list.iter().position(|entry| entry.get("name").and_then(Value::as_str) == Some(step));
    step.parse().ok().filter(|&index| index < list.len()).or_else(named)
}
