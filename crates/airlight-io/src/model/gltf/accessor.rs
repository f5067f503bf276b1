//! Typed lists within views: strided, quantised or sparse.
//!
//! Elements are read by index, since many primitives may each use a few of one list's vertices.

use super::{
    data::Data,
    error::{Budget, Result, broken, entry},
    json::{self, Whole},
};
use std::borrow::Cow;

/// The most elements of an accessor that has no bytes to bound its count.
const MAX_WITHOUT_VIEW: u64 = 1 << 24;

pub(super) struct Accessor<'a> {
    pub part: String,
    pub count: usize,
    pub width: usize,
    /// Multiplies stored values, to normalise them.
    unit: Option<f64>,
    dense: Option<Rows<'a>>,
    /// How many elements are replaced, which, and by what.
    sparse: Option<(usize, Rows<'a>, Rows<'a>)>,
    budget: &'a Budget,
}

/// Elements that are known to lie within their bytes.
struct Rows<'a> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
    component: Component,
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn new(Whole(code): Whole, part: &str) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            // Signed words are not glTF, but some exporters write indices so.
            5124 | 5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(broken(part, format!("{code} is not a componentType"))),
        })
    }

    fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn largest(self) -> Option<f64> {
        match self {
            Self::I8 => Some(i8::MAX.into()),
            Self::U8 => Some(u8::MAX.into()),
            Self::I16 => Some(i16::MAX.into()),
            Self::U16 => Some(u16::MAX.into()),
            Self::U32 => Some(u32::MAX.into()),
            Self::F32 => None,
        }
    }
}

impl Rows<'_> {
    fn get(&self, row: usize, column: usize) -> f64 {
        let bytes = &self.bytes[row * self.stride + column * self.component.bytes()..];
        match self.component {
            Component::I8 => bytes[0].cast_signed().into(),
            Component::U8 => bytes[0].into(),
            Component::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Component::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Component::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Component::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

impl Data<'_> {
    /// The accessor to which `user` refers. Its elements must have one of `widths` components.
    pub fn accessor(&self, index: Whole, widths: &[usize], user: &str) -> Result<Accessor<'_>> {
        let (mut accessor, json, component) = self.empty_accessor(index, widths, user)?;
        let (part, count, width) = (&accessor.part, accessor.count, accessor.width);
        match json.buffer_view {
            Some(view) => accessor.dense = Some(self.rows(view, json.byte_offset, [count, width], component, part)?),
            None => Budget::new(MAX_WITHOUT_VIEW, "16 million elements with no bufferView").spend(count, 1, part)?,
        }
        if let Some(json::Sparse { count: Whole(count), indices, values }) = &json.sparse {
            let part = &format!("{part}.sparse");
            let index_type = Component::new(indices.component_type, part)?;
            let indices = self.rows(indices.buffer_view, indices.byte_offset, [*count, 1], index_type, part)?;
            let values = self.rows(values.buffer_view, values.byte_offset, [*count, width], component, part)?;
            self.geometry.spend(*count, 1, part)?;
            let places = (0..*count).map(|row| indices.get(row, 0)).chain([accessor.count as f64]);
            if !places.is_sorted_by(|a, b| a < b) {
                return Err(broken(part, format!("its indices must rise, and stay below {}", accessor.count)));
            }
            accessor.sparse = Some((*count, indices, values));
        }
        Ok(accessor)
    }

    /// An accessor whose `count` elements come from a decompressor, which is told their width.
    pub fn decoded_accessor(
        &self,
        index: Whole,
        widths: &[usize],
        user: &str,
        count: usize,
        decode: impl FnOnce(usize) -> Vec<f32>,
    ) -> Result<Accessor<'_>> {
        let (accessor, ..) = self.empty_accessor(index, widths, user)?;
        let bytes = decode(accessor.width).into_iter().flat_map(f32::to_le_bytes).collect();
        let dense = Some(Rows { bytes, stride: 4 * accessor.width, component: Component::F32 });
        Ok(Accessor { count, dense, ..accessor })
    }

    fn empty_accessor(
        &self,
        Whole(index): Whole,
        widths: &[usize],
        user: &str,
    ) -> Result<(Accessor<'_>, &json::Accessor, Component)> {
        const SHAPES: [(&str, usize); 5] = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let json = entry(&self.root.accessors, "accessors", index, user)?;
        let part = format!("accessors[{index}]");
        let suitable = SHAPES.iter().filter(|(_, width)| widths.contains(width));
        let Some(&(_, width)) = suitable.clone().find(|(name, _)| *name == json.shape) else {
            let names = suitable.map(|(name, _)| *name).collect::<Vec<_>>().join(" or ");
            return Err(broken(part, format!("its type is `{}`, but {user} needs {names}", json.shape)));
        };
        let component = Component::new(json.component_type, &part)?;
        // Colours are fractions even where an exporter forgets to say so.
        let is_fraction = json.normalized || user.ends_with("COLOR_0");
        let unit = component.largest().filter(|_| is_fraction).map(f64::recip);
        let (count, budget) = (json.count.0, &self.geometry);
        Ok((Accessor { part, count, width, unit, dense: None, sparse: None, budget }, json, component))
    }

    fn rows(
        &self,
        view: Whole,
        offset: Whole,
        shape: [usize; 2],
        component: Component,
        part: &str,
    ) -> Result<Rows<'_>> {
        let (bytes, [count, width]) = (self.view(view, part)?, shape);
        let element = width * component.bytes();
        let stride = Some(self.root.buffer_views[view.0].byte_stride.0).filter(|&stride| stride > 0).unwrap_or(element);
        if stride < element {
            return Err(broken(part, format!("its elements of {element} bytes overlap at a byteStride of {stride}")));
        }
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(element));
        let bytes = bytes.get(offset.0..offset.0.saturating_add(length)).ok_or_else(|| {
            let (view, size) = (view.0, bytes.len());
            broken(part, format!("its count of {count} runs past the {size} bytes of bufferViews[{view}]"))
        })?;
        Ok(Rows { bytes: bytes.into(), stride, component })
    }
}

impl Accessor<'_> {
    /// The listed elements, which must be below `count`. Components beyond the accessor's own are 1.
    pub fn gather<const N: usize>(&self, elements: impl ExactSizeIterator<Item = usize>) -> Result<Vec<[f32; N]>> {
        self.read(elements, |value| {
            let value = self.unit.map_or(value, |unit| (value * unit).max(-1.0));
            value.is_finite().then_some(value as f32)
        })
    }

    pub fn all<const N: usize>(&self) -> Result<Vec<[f32; N]>> {
        self.gather(0..self.count)
    }

    pub fn indices(&self) -> Result<Vec<u32>> {
        let index = |value: f64| (f64::from(value as u32) == value).then_some(value as u32);
        Ok(self.read::<_, 1>(0..self.count, index)?.into_flattened())
    }

    fn read<T: Copy + From<u8>, const N: usize>(
        &self,
        elements: impl ExactSizeIterator<Item = usize>,
        convert: impl Fn(f64) -> Option<T>,
    ) -> Result<Vec<[T; N]>> {
        self.budget.spend(elements.len(), size_of::<[T; N]>(), &self.part)?;
        let mut values = Vec::with_capacity(elements.len());
        for element in elements {
            let source = self.replacement(element).or(self.dense.as_ref().map(|rows| (rows, element)));
            let mut value = [T::from(1); N];
            for (column, component) in value.iter_mut().enumerate().take(self.width) {
                let stored = source.map_or(0.0, |(rows, row)| rows.get(row, column));
                *component = convert(stored)
                    .ok_or_else(|| broken(&self.part, format!("its element {element} holds {stored}")))?;
            }
            values.push(value);
        }
        Ok(values)
    }

    fn replacement(&self, element: usize) -> Option<(&Rows<'_>, usize)> {
        let (count, indices, values) = self.sparse.as_ref()?;
        let (mut low, mut high) = (0, *count);
        while low < high {
            let middle = low.midpoint(high);
            match indices.get(middle, 0).total_cmp(&(element as f64)) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some((values, middle)),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}
