//! Reads a whole EXR, takes pictures out of it, and writes it again around a new one.

use super::{
    DepthMap, Picture, WriteError,
    channels::{Channel, ColorLayer, Place},
    exr_limits, is_background,
    primaries::rec709_from_file,
};
use crate::{Format, ReadError};
use exr::{
    image::FlatImage,
    prelude::{
        AnyChannel, AnyChannels, Encoding, FlatSamples, Image, ImageAttributes, IntegerBounds, Layer, LayerAttributes,
        ReadChannels, ReadLayers, Text, Vec2, WritableImage,
    },
};
use glam::Vec3;
use std::io::Cursor;

/// Where bare colour channels go when the picture came from another layer, since the result takes their names.
const DISPLACED_LAYER: &str = "input";

type Part = Layer<AnyChannels<FlatSamples>>;

pub(super) struct ExrFile(FlatImage);

impl From<exr::error::Error> for ReadError {
    fn from(error: exr::error::Error) -> Self {
        match error {
            exr::error::Error::NotSupported(what) => {
                Self::Unsupported(format!("not supported: {what}; save it as RGB with ZIP, PIZ or DWAA compression"))
            }
            error => Self::undecodable(Format::Exr, error),
        }
    }
}

impl ExrFile {
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        exr_limits::check(bytes)?;
        let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().all_layers();
        Ok(Self(reader.all_attributes().from_buffered(Cursor::new(bytes))?))
    }

    pub fn empty([width, height]: [usize; 2]) -> Self {
        let attributes = ImageAttributes::with_size((width, height));
        Self(Image { attributes, layer_data: Default::default() })
    }

    pub fn size(&self) -> [usize; 2] {
        let Vec2(width, height) = self.0.attributes.display_window.size;
        [width, height]
    }

    pub fn pixel_aspect(&self) -> f32 {
        Some(self.0.attributes.pixel_aspect).filter(|aspect| (1e-3..1e3).contains(aspect)).unwrap_or(1.0)
    }

    pub fn parts(&self) -> &[Part] {
        &self.0.layer_data
    }

    pub fn samples(&self, place: Place) -> &FlatSamples {
        &self.parts()[place.part].channel_data.list[place.index].sample_data
    }

    /// A channel over the display window, with zeros where it has no data.
    fn plane(&self, place: Place, convert: impl Fn(&FlatSamples) -> Vec<f32>) -> Vec<f32> {
        let data_window = self.parts()[place.part].absolute_bounds();
        reframed(convert(self.samples(place)), data_window, self.0.attributes.display_window)
    }

    pub fn values(&self, place: Place) -> Vec<f32> {
        self.plane(place, floats)
    }

    pub fn picture(&self, layer: &ColorLayer) -> Result<Picture, ReadError> {
        let [r, g, b] = layer.rgb.map(|place| self.plane(place, floats));
        let alpha = match layer.alpha {
            Some(place) => self.plane(place, floats),
            None => self.plane(layer.rgb[0], |samples| vec![1.0; samples.len()]),
        };
        let rec709_from_file = rec709_from_file(self.0.attributes.chromaticities)?;
        let pixels = (0..alpha.len()).map(|at| {
            let color = Vec3::new(r[at], g[at], b[at]);
            rec709_from_file.map_or(color, |matrix| matrix * color).extend(alpha[at]).to_array()
        });
        let (has_alpha, layer) = (layer.alpha.is_some(), Some(layer.name.clone()));
        Ok(Picture { has_alpha, layer, ..Picture::new(self.size(), pixels.collect()) })
    }

    pub fn depth(&self, channel: &Channel) -> DepthMap {
        let mut values = self.plane(channel.place, |samples| match samples {
            FlatSamples::U32(values) => {
                values.iter().map(|&value| if value == u32::MAX { f32::INFINITY } else { value as f32 }).collect()
            }
            _ => floats(samples),
        });
        values.iter_mut().filter(|value| is_background(**value)).for_each(|value| *value = f32::INFINITY);
        DepthMap { size: self.size(), channel: channel.name.clone(), values }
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
        let catalogue = super::Catalogue::of(self);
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

fn floats(samples: &FlatSamples) -> Vec<f32> {
    samples.values_as_f32().collect()
}

/// Moves samples from one window to another, cropping them or padding them with zeros.
fn reframed<T: Copy + Default>(samples: Vec<T>, from: IntegerBounds, to: IntegerBounds) -> Vec<T> {
    if from == to {
        return samples;
    }
    let mut moved = vec![T::default(); to.size.area()];
    let (start, end) = (from.position.max(to.position), from.end().min(to.end()));
    if start.x() < end.x() {
        let run = (end.x() - start.x()) as usize;
        for y in start.y()..end.y() {
            let offset = |window: IntegerBounds| {
                (y - window.position.y()) as usize * window.size.width() + (start.x() - window.position.x()) as usize
            };
            moved[offset(to)..][..run].copy_from_slice(&samples[offset(from)..][..run]);
        }
    }
    moved
}
