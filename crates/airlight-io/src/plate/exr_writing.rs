//! Writes an EXR again around a new picture.

use super::{
    Picture, WriteError,
    channels::{Catalogue, ColorLayer},
    exr_file::{ExrFile, reframed},
    primaries::rec709_from_file,
};
use exr::prelude::{
    AnyChannel, AnyChannels, Encoding, FlatSamples, Image, ImageAttributes, Layer, LayerAttributes, Text, WritableImage,
};
use glam::Vec3;
use std::io::Cursor;

/// Where bare colour channels go when the picture came from another layer, since the result takes their names.
const DISPLACED_LAYER: &str = "input";

impl ExrFile {
    pub fn empty([width, height]: [usize; 2]) -> Self {
        let attributes = ImageAttributes::with_size((width, height));
        Self(Image { attributes, layer_data: Default::default() })
    }

    pub fn keep_only_metadata(&mut self) {
        self.0.attributes.chromaticities = None;
        self.0.layer_data.truncate(1);
        self.0.layer_data.iter_mut().for_each(|part| part.channel_data.list.clear());
    }

    /// Puts `picture` in the bare channels of the first part, which covers the display window.
    pub fn write_with(mut self, picture: &Picture) -> Result<Vec<u8>, WriteError> {
        let display = self.0.attributes.display_window;
        let mut layers = picture.passes.iter().map(|pass| &pass.pixels).chain([&picture.pixels]);
        if layers.any(|pixels| pixels.len() != display.size.area()) || picture.pixels.is_empty() {
            return Err(WriteError("the pixels do not fill the picture".into()));
        }
        let (mut attributes, mut channels) = self.take_main_part(picture);
        attributes.layer_position = display.position;
        attributes.preview = None;

        let to_rec709 = rec709_from_file(self.0.attributes.chromaticities).map_err(|e| WriteError(e.to_string()))?;
        let file_from_rec709 = to_rec709.map(|matrix| matrix.inverse());
        let plane = |pixels: &[[f32; 4]], index: usize, is_light: bool| {
            let samples = pixels.iter().map(|pixel| match file_from_rec709 {
                Some(matrix) if is_light && index < 3 => matrix.row(index).dot(Vec3::from_slice(pixel)),
                _ => pixel[index],
            });
            FlatSamples::F32(samples.collect())
        };
        for (index, name) in ["R", "G", "B", "A"].into_iter().enumerate().take(picture.channels()) {
            channels.push(AnyChannel::new(name, plane(&picture.pixels, index, true)));
        }
        for pass in &picture.passes {
            for (index, name) in pass.channels.iter().enumerate().take(4) {
                let name = Text::new_or_none(name).ok_or_else(|| WriteError(format!("{name} is not in Latin-1")))?;
                channels.retain(|channel| channel.name != name);
                channels.push(AnyChannel::new(name, plane(&pass.pixels, index, pass.is_light)));
            }
        }

        let main = Layer::new(display.size, attributes, Encoding::SMALL_LOSSLESS, AnyChannels::sort(channels.into()));
        self.0.layer_data.insert(0, main);
        // A lossy codec would degrade the other layers a second time.
        self.0.layer_data.iter_mut().for_each(|part| part.encoding = Encoding::SMALL_LOSSLESS);

        let mut bytes = Cursor::new(Vec::new());
        // The strict checks would refuse odd attributes that were only passed through.
        let written = self.0.write().skip_compatibility_checks().to_buffered(&mut bytes);
        written.map_err(|error| WriteError(error.to_string()))?;
        Ok(bytes.into_inner())
    }

    /// Removes the part that `picture` came from. Gives its attributes and the channels that stay beside the result.
    fn take_main_part(&mut self, picture: &Picture) -> (LayerAttributes, Vec<AnyChannel<FlatSamples>>) {
        if self.parts().is_empty() {
            return Default::default();
        }
        let catalogue = Catalogue::of(self);
        let source = picture.layer.as_deref().and_then(|name| catalogue.layer_named(name));
        let replaces_bare = source.is_some_and(ColorLayer::is_bare);
        let part = self.0.layer_data.remove(source.map_or(0, |layer| layer.rgb[0].part));

        let (data_window, display) = (part.absolute_bounds(), self.0.attributes.display_window);
        let mut kept: Vec<AnyChannel<FlatSamples>> = Vec::new();
        for mut channel in part.channel_data.list {
            if ["R", "G", "B", "A"].iter().any(|name| channel.name.eq(name)) {
                if replaces_bare {
                    continue;
                }
                channel.name = Text::from(format!("{DISPLACED_LAYER}.{}", channel.name).as_str());
            }
            channel.sample_data = match channel.sample_data {
                FlatSamples::F16(values) => FlatSamples::F16(reframed(values, data_window, display)),
                FlatSamples::F32(values) => FlatSamples::F32(reframed(values, data_window, display)),
                FlatSamples::U32(values) => FlatSamples::U32(reframed(values, data_window, display)),
            };
            kept.retain(|earlier| earlier.name != channel.name);
            kept.push(channel);
        }
        (part.attributes, kept)
    }
}
