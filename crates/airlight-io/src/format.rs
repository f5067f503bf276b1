//! Tells file formats apart.

use std::{fmt, path::Path};

/// A format that this crate reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// OpenEXR.
    Exr,
    /// PNG.
    Png,
    /// TIFF or GeoTIFF.
    Tiff,
    /// An SRTM tile.
    Hgt,
    /// A NumPy array.
    Npy,
    /// OpenVDB.
    Vdb,
    /// glTF, as JSON or as GLB.
    Gltf,
    /// Per-face textures.
    Ptex,
}

impl Format {
    /// The format of a file, by its first bytes. SRTM tiles have no header, so they go by their `name`, as do
    /// glTF and Ptex with a damaged start.
    pub fn of(name: &Path, bytes: &[u8]) -> Option<Self> {
        match name.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("hgt") => Some(Self::Hgt),
            Some("gltf" | "glb") => Self::from_magic(bytes).or(Some(Self::Gltf)),
            Some("ptx" | "ptex") => Self::from_magic(bytes).or(Some(Self::Ptex)),
            _ => Self::from_magic(bytes),
        }
    }

    pub(crate) fn from_magic(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x76, 0x2f, 0x31, 0x01, ..] => Some(Self::Exr),
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(Self::Tiff),
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some(Self::Npy),
            [b'P', b't', b'e', b'x', ..] => Some(Self::Ptex),
            [b' ', b'B', b'D', b'V', ..] => Some(Self::Vdb),
            _ => crate::model::is_gltf(bytes).then_some(Self::Gltf),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Exr => "EXR",
            Self::Png => "PNG",
            Self::Tiff => "TIFF",
            Self::Hgt => "SRTM",
            Self::Npy => "NumPy",
            Self::Vdb => "OpenVDB",
            Self::Gltf => "glTF",
            Self::Ptex => "Ptex",
        })
    }
}
