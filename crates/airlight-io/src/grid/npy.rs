//! NumPy arrays of shape (z, y, x).

use super::ValueFacts;
use crate::{Format, ReadError, WriteError};
use half::f16;
use npyz::{DType, Deserialize, NpyFile, NpyHeader, Order, TypeChar, WriterBuilder};

/// NumPy's own limit on what it will parse.
const MAX_HEADER_BYTES: usize = 10_000;
/// More than any plain array's header has. The parser's time grows steeply with nesting.
const MAX_HEADER_BRACKETS: usize = 6;

pub(super) struct Array<'a> {
    /// Along x, y and z.
    pub size: [usize; 3],
    header: NpyHeader,
    data: &'a [u8],
}

fn damaged(reason: impl ToString) -> ReadError {
    ReadError::undecodable(Format::Npy, reason)
}

fn not_numbers() -> ReadError {
    ReadError::Unsupported("its values must be plain floats of 16, 32 or 64 bits, integers or booleans".into())
}

impl<'a> Array<'a> {
    pub fn survey(bytes: &'a [u8], values: &mut ValueFacts) -> Result<Self, ReadError> {
        check_header(bytes)?;
        let mut data = bytes;
        let header = NpyHeader::from_reader(&mut data).map_err(|_| damaged("its header is not valid"))?;
        let &[depth, height, width] = header.shape() else {
            let shape = header.shape();
            return Err(ReadError::Unsupported(format!("its shape is {shape:?}, but a grid's must be (z, y, x)")));
        };
        let array = Self { size: [width, height, depth].map(|side| side as usize), header, data };
        array.visit(|index, value| values.add(value, 1, index.map(|at| at as i64)))?;
        Ok(array)
    }

    pub fn fill(&self, dense: &mut [f32]) -> Result<(), ReadError> {
        let [width, height, _] = self.size;
        self.visit(|[x, y, z], value| dense[(z * height + y) * width + x] = value)
    }

    fn visit(&self, visit: impl FnMut([usize; 3], f32)) -> Result<(), ReadError> {
        let DType::Plain(kind) = self.header.dtype() else { return Err(not_numbers()) };
        match (kind.type_char(), kind.size_field()) {
            (TypeChar::Float, 2) => self.visit_as(f16::to_f32, visit),
            (TypeChar::Float, 4) => self.visit_as(|value: f32| value, visit),
            (TypeChar::Float, 8) => self.visit_as(|value: f64| value as f32, visit),
            (TypeChar::Uint, 1) => self.visit_as(|value: u8| value.into(), visit),
            (TypeChar::Uint, 2) => self.visit_as(|value: u16| value.into(), visit),
            (TypeChar::Uint, 4) => self.visit_as(|value: u32| value as f32, visit),
            (TypeChar::Uint, 8) => self.visit_as(|value: u64| value as f32, visit),
            (TypeChar::Int, 1) => self.visit_as(|value: i8| value.into(), visit),
            (TypeChar::Int, 2) => self.visit_as(|value: i16| value.into(), visit),
            (TypeChar::Int, 4) => self.visit_as(|value: i32| value as f32, visit),
            (TypeChar::Int, 8) => self.visit_as(|value: i64| value as f32, visit),
            (TypeChar::Bool, 1) => self.visit_as(|value: bool| value.into(), visit),
            _ => Err(not_numbers()),
        }
    }

    fn visit_as<T: Deserialize>(
        &self,
        to_float: impl Fn(T) -> f32,
        mut visit: impl FnMut([usize; 3], f32),
    ) -> Result<(), ReadError> {
        let (count, held) = (self.header.len(), self.data.len() / size_of::<T>());
        if count > held as u64 {
            return Err(damaged(format!("its size calls for {count} values, and it holds {held}")));
        }
        let fastest_first = if self.header.order() == Order::C { [0, 1, 2] } else { [2, 1, 0] };
        let mut index = [0; 3];
        for value in NpyFile::with_header(self.header.clone(), self.data).data().map_err(damaged)? {
            visit(index, to_float(value.map_err(damaged)?));
            for axis in fastest_first {
                index[axis] += 1;
                if index[axis] < self.size[axis] {
                    break;
                }
                index[axis] = 0;
            }
        }
        Ok(())
    }
}

/// The parser takes memory for whatever length a header claims, and multiplies its numbers unchecked.
fn check_header(bytes: &[u8]) -> Result<(), ReadError> {
    let (length, rest) = match bytes.get(6..).unwrap_or_default() {
        [1, _, a, b, rest @ ..] => (u16::from_le_bytes([*a, *b]).into(), rest),
        [_, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]) as usize, rest),
        _ => (usize::MAX, bytes),
    };
    let text = rest.get(..length).filter(|_| length <= MAX_HEADER_BYTES).ok_or_else(|| damaged("it has no header"))?;
    if text.iter().filter(|byte| b"([{".contains(byte)).count() > MAX_HEADER_BRACKETS {
        return Err(not_numbers());
    }
    let text = String::from_utf8_lossy(text);
    let numbers = text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse::<f64>().ok());
    if numbers.map(|number| number.max(1.0)).product::<f64>() > 2f64.powi(60) {
        return Err(damaged("its size is too large for any file"));
    }
    Ok(())
}

/// A `.npy` file of bytes, whose last axis changes fastest.
pub fn write_npy(shape: &[u64], values: &[u8]) -> Result<Vec<u8>, WriteError> {
    let mut bytes = Vec::new();
    let writer = npyz::WriteOptions::<u8>::new().default_dtype().shape(shape).writer(&mut bytes).begin_nd();
    let written = writer.and_then(|mut writer| {
        writer.extend(values.iter().copied())?;
        writer.finish()
    });
    written.map_err(|error| WriteError(error.to_string()))?;
    Ok(bytes)
}
