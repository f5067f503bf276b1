//! Decodes the images that materials use: PNG, JPEG and WebP, told apart by their first bytes.

use super::{
    data::Data,
    error::{Budget, Result, broken, entry},
};
use crate::{error::check_size, lossy, model::Image, png_samples::PngSamples};
use std::{borrow::Cow, collections::HashMap, io::Cursor};

pub(super) struct Images {
    pub list: Vec<Image>,
    budget: Budget,
    by_index: HashMap<usize, usize>,
    /// Some exporters list a file again for each material.
    by_path: HashMap<String, usize>,
}

impl Images {
    pub fn new() -> Self {
        let budget = Budget::new(1 << 30, "2^30 texels");
        Self { list: Vec::new(), budget, by_index: HashMap::new(), by_path: HashMap::new() }
    }

    /// The place in `list` of the file's image `index`.
    pub fn get(&mut self, data: &Data, index: usize, user: &str) -> Result<usize> {
        let json = entry(&data.root.images, "images", index, user)?;
        let path = json.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
        if let Some(&place) = self.by_index.get(&index).or_else(|| self.by_path.get(path?)) {
            return Ok(place);
        }
        let part = format!("images[{index}]");
        let bytes: Cow<[u8]> = match (&json.uri, json.buffer_view) {
            (_, Some(view)) => data.view(view, &part)?.into(),
            (Some(uri), None) => data.fetch(uri, &part)?.into(),
            (None, None) => return Err(broken(part, "it has neither a uri nor a bufferView")),
        };
        let image = self.decode(&bytes, &path.map_or(part.clone(), |path| format!("{part} ({path})")))?;
        self.by_index.insert(index, self.list.len());
        self.by_path.extend(path.map(|path| (path.clone(), self.list.len())));
        self.list.push(image);
        Ok(self.list.len() - 1)
    }

    /// Allows an image of this size to be made.
    pub fn admit(&self, width: usize, height: usize, part: &str) -> Result<()> {
        check_size(width, height).map_err(|error| broken(part, error))?;
        self.budget.spend(width, height, part)
    }

    fn decode(&self, bytes: &[u8], part: &str) -> Result<Image> {
        let admit = |width, height| self.admit(width, height, part);
        let PngSamples { width, height, channels, largest, samples } = if bytes.starts_with(b"\x89PNG") {
            // A damaged header is reported below.
            let header = png::Decoder::new(Cursor::new(bytes)).read_header_info().map(png::Info::size);
            header.map_or(Ok(()), |(width, height)| admit(width as usize, height as usize))?;
            PngSamples::read(bytes).map_err(|error| broken(part, error))?
        } else {
            let decoded = lossy::decode(bytes, admit, |reason| broken(part, reason))?;
            decoded.ok_or_else(|| broken(part, "it is not a PNG, a JPEG or a WebP image"))?
        };
        let shift = if largest > 255 { 8 } else { 0 };
        let texel = |samples: &[u16]| PngSamples::rgba(samples, largest).map(|sample| (sample >> shift) as u8);
        Ok(Image::new(width, height, samples.chunks_exact(channels).map(texel).collect()))
    }
}
