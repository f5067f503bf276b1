//! An OpenVDB file's header, its list of grids, and each grid's transform.

use super::{
    cursor::{Cursor, damaged},
    tree::Tree,
    values::Encoding,
};
use crate::ReadError;
use glam::{DAffine3, DVec3};

/// The file format of OpenVDB 2.0, since which trees have been stored the same way.
const OLDEST_VERSION: u32 = 222;
const UUID_BYTES: usize = 36;
/// Parts a grid's name from the number that makes it unique.
const NAME_SUFFIX: char = '\x1e';

/// One entry of the list of grids.
pub(super) struct Entry<'a> {
    unique_name: String,
    tree_type: String,
    /// The grid whose tree this one shares, if any.
    parent: String,
    start: Cursor<'a>,
}

/// What comes before a grid's voxels.
pub(super) struct Preamble<'a> {
    pub is_level_set: bool,
    pub world_from_index: DAffine3,
    pub tree: Tree<'a>,
}

pub(super) fn entries(bytes: &[u8]) -> Result<Vec<Entry<'_>>, ReadError> {
    let mut cursor = Cursor(bytes);
    let (_magic, version, _library_version) = (cursor.i64()?, cursor.u32()?, cursor.i64()?);
    if version < OLDEST_VERSION {
        return Err(ReadError::Unsupported(format!(
            "it is in version {version} of the format, from before OpenVDB 2.0; save it again"
        )));
    }
    let has_offsets = cursor.u8()? != 0;
    cursor.take(UUID_BYTES)?;
    cursor.metadata()?;

    let mut entries = Vec::new();
    for _ in 0..cursor.u32()? {
        let (unique_name, tree_type, parent) = (cursor.name()?, cursor.name()?, cursor.name()?);
        let [_grid_offset, _values_offset, end_offset] = [cursor.i64()?, cursor.i64()?, cursor.i64()?];
        let entry = Entry { unique_name, tree_type, parent, start: cursor };
        if has_offsets {
            let length = usize::try_from(end_offset).ok().and_then(|end| end.checked_sub(bytes.len() - cursor.0.len()));
            cursor.take(length.ok_or_else(|| damaged("a grid ends before it starts"))?)?;
        } else if entry.is_float() {
            // In a file that was streamed, a grid's end is found only by reading it.
            let tree = entry.own_preamble()?.tree;
            cursor = if entry.parent.is_empty() { tree.walk(drop)? } else { tree.start };
        } else {
            entries.push(entry);
            break;
        }
        entries.push(entry);
    }
    Ok(entries)
}

/// The grid called `name`; by default `density`, or the only float grid.
pub(super) fn choose<'a, 'b>(entries: &'b [Entry<'a>], name: Option<&str>) -> Result<&'b Entry<'a>, ReadError> {
    let floats: Vec<_> = entries.iter().filter(|entry| entry.is_float()).collect();
    let names = || floats.iter().map(|entry| entry.name().into()).collect();
    match (floats.iter().find(|entry| entry.name() == name.unwrap_or("density")), name, &floats[..]) {
        (Some(entry), ..) | (None, None, [entry]) => Ok(entry),
        (None, _, []) => {
            let grids = entries.iter().map(|entry| format!("{} of type {}", entry.name(), entry.tree_type));
            Err(ReadError::NoFloatGrid { grids: grids.collect() })
        }
        (None, Some(name), _) => Err(ReadError::NotFound { kind: "float grid", name: name.into(), available: names() }),
        (None, None, _) => Err(ReadError::AmbiguousGrid { candidates: names() }),
    }
}

impl<'a> Entry<'a> {
    pub fn name(&self) -> &str {
        self.unique_name.split(NAME_SUFFIX).next().unwrap_or_default()
    }

    fn is_float(&self) -> bool {
        Encoding::of_type(&self.tree_type).is_some()
    }

    /// Its own class and transform, with the tree that it has or shares.
    pub fn preamble(&self, entries: &[Self]) -> Result<Preamble<'a>, ReadError> {
        let own = self.own_preamble()?;
        if self.parent.is_empty() {
            return Ok(own);
        }
        let parent = entries.iter().find(|entry| entry.unique_name == self.parent && entry.parent.is_empty());
        let parent = parent.ok_or_else(|| damaged("a grid shares the voxels of one that is missing"))?;
        Ok(Preamble { tree: parent.own_preamble()?.tree, ..own })
    }

    fn own_preamble(&self) -> Result<Preamble<'a>, ReadError> {
        let mut cursor = self.start;
        let encoding = Encoding::of_type(&self.tree_type).ok_or_else(|| damaged("a shared tree has another type"))?;
        let encoding = Encoding { compression: cursor.u32()?, ..encoding };
        let is_level_set = cursor.metadata()? == b"level set";
        let world_from_index = transform(&mut cursor)?;
        Ok(Preamble { is_level_set, world_from_index, tree: Tree { start: cursor, encoding } })
    }
}

fn transform(cursor: &mut Cursor) -> Result<DAffine3, ReadError> {
    // Four vectors that follow from a scale are stored after it.
    let scale = |cursor: &mut Cursor| Ok::<_, ReadError>((DAffine3::from_scale(cursor.vector()?), cursor.take(96)?).0);
    let world_from_index = match cursor.name()?.as_str() {
        "TranslationMap" => DAffine3::from_translation(cursor.vector()?),
        "ScaleMap" | "UniformScaleMap" => scale(cursor)?,
        "ScaleTranslateMap" | "UniformScaleTranslateMap" => {
            DAffine3::from_translation(cursor.vector()?) * scale(cursor)?
        }
        "AffineMap" | "UnitaryMap" => {
            // OpenVDB multiplies row vectors, so its rows are our columns.
            let mut row = || Ok::<DVec3, ReadError>((cursor.vector()?, cursor.f64()?).0);
            DAffine3::from_cols(row()?, row()?, row()?, row()?)
        }
        other => {
            return Err(ReadError::Unsupported(format!(
                "its transform is a {other}, and only affine ones are supported; resample it to a box"
            )));
        }
    };
    if !world_from_index.is_finite() || world_from_index.matrix3.determinant() == 0.0 {
        return Err(damaged("its transform cannot be inverted"));
    }
    Ok(world_from_index)
}
