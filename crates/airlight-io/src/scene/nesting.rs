//! Bounds how deep a scene's values lie, since all that reads them recurses.
//!
//! The TOML parser limits brackets and dotted keys apart, so together they reach thousands of levels.

use toml::{Spanned, de::DeValue};

/// Several times what any setting needs, with its keyframes.
pub(super) const MAX_DEPTH: usize = 32;

pub(super) fn too_deep() -> String {
    format!("its keys and values nest more than {MAX_DEPTH} deep")
}

/// Where in the text a value starts that lies too deep. It takes `root` apart, since even dropping it would recurse.
pub(super) fn offset_past_limit(root: DeValue) -> Option<usize> {
    let (mut waiting, mut offset) = (vec![(Spanned::new(0..0, root), 0)], None);
    while let Some((value, depth)) = waiting.pop() {
        if depth > MAX_DEPTH {
            offset.get_or_insert(value.span().start);
        }
        match value.into_inner() {
            DeValue::Table(table) => waiting.extend(table.into_iter().map(|(_, inner)| (inner, depth + 1))),
            DeValue::Array(list) => waiting.extend(list.into_iter().map(|inner| (inner, depth + 1))),
            _ => {}
        }
    }
    offset
}
