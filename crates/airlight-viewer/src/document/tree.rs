//! Edits of a `toml_edit` tree, whichever way its tables are written: with headings, inline or with dotted keys.

use crate::key;
use toml::Value as Plain;
use toml_edit::{Array, InlineTable, Item, Table, Value};

/// Each edit gives `None` if the key leads through something that is no table or list.
pub fn set(root: &mut Item, key: &str, value: &Plain) -> Option<()> {
    let (parent_key, step) = key::split(key);
    let index = step.parse::<usize>().ok();
    let Some(parent) = find(root, parent_key) else {
        let around = match index {
            Some(_) => Plain::Array(vec![value.clone()]),
            None => Plain::Table([(step.into(), value.clone())].into_iter().collect()),
        };
        return set(root, parent_key, &around);
    };
    if let Some(old) = child(parent, step) {
        match old {
            Item::Value(old) => overwrite(old, value),
            _ => *old = item(value, parent_key.is_empty()),
        }
        return Some(());
    }
    match (parent, index) {
        (Item::ArrayOfTables(list), Some(_)) => list.push(table(value.as_table()?)),
        (Item::Value(Value::Array(list)), Some(_)) => insert_in(list, list.len(), value),
        (Item::Value(Value::InlineTable(table)), None) => {
            table.insert(step, inline(value));
            // The space before the closing brace belongs to the value that was last.
            let bare = |value: &Value| value.decor().suffix().and_then(|raw| raw.as_str()) == Some(" ");
            table.iter_mut().filter(|(_, value)| bare(value)).for_each(|(_, value)| value.decor_mut().clear());
        }
        (Item::Table(table), None) => drop(table.insert(step, item(value, parent_key.is_empty()))),
        _ => return None,
    }
    Some(())
}

/// Puts `value` before entry `index` of the plain list at `key`.
pub fn insert(root: &mut Item, key: &str, index: usize, value: &Plain) -> Option<()> {
    find(root, key)?.as_array_mut().map(|list| insert_in(list, index, value))
}

pub fn remove(root: &mut Item, key: &str) -> Option<()> {
    let (parent_key, step) = key::split(key);
    match (find(root, parent_key)?, step.parse::<usize>()) {
        (Item::ArrayOfTables(list), Ok(index)) if index < list.len() => drop(list.remove(index)),
        (Item::Value(Value::Array(list)), Ok(index)) if index < list.len() => drop(list.remove(index)),
        (parent, _) => {
            let table = parent.as_table_like_mut()?;
            table.remove(step)?;
            // A table of dotted keys would vanish with its last one, and so turn off the thing that it describes.
            if table.is_empty() {
                table.set_dotted(false);
                parent.as_table_mut().into_iter().for_each(|table| table.set_implicit(false));
            }
        }
    }
    Some(())
}

fn find<'a>(root: &'a mut Item, key: &str) -> Option<&'a mut Item> {
    key::steps(key).try_fold(root, child)
}

fn child<'a>(parent: &'a mut Item, step: &str) -> Option<&'a mut Item> {
    match step.parse::<usize>() {
        Ok(index) => parent.get_mut(index),
        Err(_) => parent.as_table_like_mut()?.get_mut(step),
    }
}

/// Keeps the space and the comments around the value and within a list, and the spelling of what is unchanged.
fn overwrite(old: &mut Value, new: &Plain) {
    match (&mut *old, new) {
        (Value::Array(old), Plain::Array(new)) if old.len() == new.len() => {
            old.iter_mut().zip(new).for_each(|(old, new)| overwrite(old, new));
        }
        (Value::Integer(old), Plain::Float(new)) if *old.value() as f64 == *new => {}
        (Value::Float(old), Plain::Float(new)) if old.value() == new => {}
        _ => {
            let decor = old.decor().clone();
            *old = inline(new);
            *old.decor_mut() = decor;
        }
    }
}

/// A list with one entry to a line stays so.
fn insert_in(list: &mut Array, index: usize, value: &Plain) {
    let prefix = list.iter().last().and_then(|last| last.decor().prefix()?.as_str());
    let indent = prefix.and_then(|prefix| prefix.rsplit_once('\n')).map(|(_, indent)| format!("\n{indent}"));
    let separator = indent.unwrap_or_else(|| if index == 0 { "" } else { " " }.into());
    list.insert_formatted(index, inline(value).decorated(separator, ""));
}

/// Tables at the top of the file get headings, and those within them are written inline.
fn item(value: &Plain, is_top: bool) -> Item {
    match value {
        Plain::Table(entries) if is_top => Item::Table(table(entries)),
        Plain::Array(list) if is_top && !list.is_empty() && list.iter().all(Plain::is_table) => {
            Item::ArrayOfTables(list.iter().filter_map(Plain::as_table).map(table).collect())
        }
        _ => Item::Value(inline(value)),
    }
}

fn table(entries: &toml::Table) -> Table {
    entries.iter().map(|(name, value)| (name, inline(value))).collect()
}

fn inline(value: &Plain) -> Value {
    match value {
        Plain::String(text) => text.into(),
        Plain::Integer(whole) => (*whole).into(),
        Plain::Float(real) if *real != 0.0 && real.abs() < 1e-4 => {
            format!("{real:e}").parse().unwrap_or((*real).into())
        }
        Plain::Float(real) => (*real).into(),
        Plain::Boolean(flag) => (*flag).into(),
        Plain::Datetime(instant) => (*instant).into(),
        Plain::Array(list) => list.iter().map(inline).collect::<Array>().into(),
        Plain::Table(table) => table.iter().map(|(name, value)| (name, inline(value))).collect::<InlineTable>().into(),
    }
}
