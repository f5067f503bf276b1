//! Little-endian reads that never pass the end of the file, and never copy.

use crate::{Format, ReadError};
use glam::DVec3;

pub(super) fn damaged(reason: impl ToString) -> ReadError {
    ReadError::undecodable(Format::Vdb, reason)
}

/// The bytes that are still to be read.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], ReadError> {
        self.0.split_off(..count).ok_or_else(|| damaged("it ends early"))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], ReadError> {
        let bytes = self.take(N)?;
        Ok(std::array::from_fn(|at| bytes[at]))
    }

    pub fn u8(&mut self) -> Result<u8, ReadError> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, ReadError> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn i64(&mut self) -> Result<i64, ReadError> {
        self.array().map(i64::from_le_bytes)
    }

    pub fn f64(&mut self) -> Result<f64, ReadError> {
        self.array().map(f64::from_le_bytes)
    }

    pub fn vector(&mut self) -> Result<DVec3, ReadError> {
        Ok(DVec3::new(self.f64()?, self.f64()?, self.f64()?))
    }

    /// Bytes that follow their own count, as strings and metadata do.
    pub fn counted(&mut self) -> Result<&'a [u8], ReadError> {
        let count = self.u32()?;
        self.take(count as usize)
    }

    /// A name, short enough to show in a message.
    pub fn name(&mut self) -> Result<String, ReadError> {
        let bytes = Some(self.counted()?).filter(|bytes| bytes.len() <= 1024);
        Ok(String::from_utf8_lossy(bytes.ok_or_else(|| damaged("a name is too long"))?).into())
    }

    /// Passes over a table of metadata, and gives its `class`.
    pub fn metadata(&mut self) -> Result<&'a [u8], ReadError> {
        let mut class = &[][..];
        for _ in 0..self.u32()? {
            let (name, _type, value) = (self.counted()?, self.counted()?, self.counted()?);
            if name == b"class" {
                class = value;
            }
        }
        Ok(class)
    }
}
