//! The bytes behind a file's buffers, views and URIs, each fetched when it is first needed.

use super::{
    error::{Budget, ModelError, Result, broken, entry},
    json::{Root, Whole},
    meshopt,
};
use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use percent_encoding::percent_decode_str;
use std::{
    cell::{OnceCell, RefCell},
    collections::BTreeSet,
    io,
    path::Path,
};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) struct Data<'a> {
    pub root: &'a Root,
    /// In bytes.
    pub geometry: Budget,
    linked: Budget,
    binary: Option<&'a [u8]>,
    read: &'a dyn Fn(&Path) -> io::Result<Vec<u8>>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    unpacked_views: Vec<OnceCell<Vec<u8>>>,
    warnings: RefCell<BTreeSet<String>>,
}

impl<'a> Data<'a> {
    pub fn new(root: &'a Root, binary: Option<&'a [u8]>, read: &'a dyn Fn(&Path) -> io::Result<Vec<u8>>) -> Self {
        Self {
            root,
            geometry: Budget::new(2 << 30, "2 GiB of vertices, instances and keyframes"),
            linked: Budget::new(4 << 30, "4 GiB of linked files"),
            binary,
            read,
            buffers: vec![OnceCell::new(); root.buffers.len()],
            unpacked_views: vec![OnceCell::new(); root.buffer_views.len()],
            warnings: RefCell::default(),
        }
    }

    pub fn warn(&self, warning: impl Into<String>) {
        self.warnings.borrow_mut().insert(warning.into());
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.warnings.into_inner().into_iter().collect()
    }

    /// The bytes of the view to which `user` refers.
    pub fn view(&self, Whole(index): Whole, user: &str) -> Result<&[u8]> {
        let view = entry(&self.root.buffer_views, "bufferViews", index, user)?;
        let part = format!("bufferViews[{index}]");
        let Some(packed) = &view.extensions.meshopt else {
            return self.span(view.buffer, view.byte_offset, view.byte_length, &part);
        };
        cached(&self.unpacked_views[index], || {
            let bytes = self.span(packed.buffer, packed.byte_offset, packed.byte_length, &part)?;
            self.geometry.spend(packed.count.0, packed.byte_stride.0, &part)?;
            meshopt::decode(packed, bytes).map_err(|reason| broken(&part, format!("its meshopt data {reason}")))
        })
    }

    fn span(&self, buffer: Whole, Whole(offset): Whole, Whole(length): Whole, part: &str) -> Result<&[u8]> {
        let bytes = self.buffer(buffer.0, part)?;
        bytes.get(offset..offset.saturating_add(length)).ok_or_else(|| {
            let (buffer, size) = (buffer.0, bytes.len());
            broken(part, format!("its {length} bytes from {offset} run past the {size} of buffers[{buffer}]"))
        })
    }

    fn buffer(&self, index: usize, user: &str) -> Result<&[u8]> {
        let buffer = entry(&self.root.buffers, "buffers", index, user)?;
        let part = format!("buffers[{index}]");
        let bytes = match &buffer.uri {
            Some(uri) => cached(&self.buffers[index], || self.fetch(uri, &part))?,
            None => {
                self.binary.filter(|_| index == 0).ok_or_else(|| broken(&part, "it has no uri, and no GLB chunk"))?
            }
        };
        if bytes.len() < buffer.byte_length.0 {
            let name = buffer.uri.as_deref().filter(|uri| !uri.starts_with("data:")).unwrap_or("its data");
            return Err(broken(
                part,
                format!("{name} is cut short, at {} of {} bytes", bytes.len(), buffer.byte_length.0),
            ));
        }
        Ok(bytes)
    }

    /// The bytes of a data URI, or of a file beside the model.
    pub fn fetch(&self, uri: &str, part: &str) -> Result<Vec<u8>> {
        if let Some(rest) = uri.strip_prefix("data:") {
            let (kind, payload) = rest.split_once(',').ok_or_else(|| broken(part, "its data URI has no comma"))?;
            let mut bytes: Vec<u8> = percent_decode_str(payload).collect();
            if !kind.ends_with(";base64") {
                return Ok(bytes);
            }
            bytes.retain(|byte| !byte.is_ascii_whitespace());
            return BASE64.decode(bytes).map_err(|error| broken(part, format!("its data URI is not base64: {error}")));
        }
        // Exporters on Windows write its separator.
        let path = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let failed = |reason: String| ModelError::File { part: part.into(), path: path.clone(), reason };
        if path.starts_with('/') || path.contains(":/") {
            return Err(failed("only paths relative to the model are followed".into()));
        }
        let bytes = (self.read)(Path::new(&path)).map_err(|error| failed(error.to_string()))?;
        self.linked.spend(bytes.len(), 1, part)?;
        Ok(bytes)
    }
}

fn cached(cell: &OnceCell<Vec<u8>>, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    match cell.get() {
        Some(bytes) => Ok(bytes),
        None => make().map(|bytes| &cell.get_or_init(|| bytes)[..]),
    }
}
