//! Reads a whole EXR, and takes pictures out of it.

use super::{
    DepthMap, Picture,
    channels::{Channel, ColorLayer, Place},
    exr_limits, is_background,
    primaries::rec709_from_file,
};
use crate::{Format, ReadError};
use exr::{
    image::FlatImage,
    prelude::{AnyChannels, FlatSamples, IntegerBounds, Layer, ReadChannels, ReadLayers, Vec2},
};
use glam::Vec3;
use std::io::Cursor;

type Part = Layer<AnyChannels<FlatSamples>>;

pub(super) struct ExrFile(pub FlatImage);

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
}

fn floats(samples: &FlatSamples) -> Vec<f32> {
    samples.values_as_f32().collect()
}

/// Moves samples from one window to another, cropping them or padding them with zeros.
pub(super) fn reframed<T: Copy + Default>(samples: Vec<T>, from: IntegerBounds, to: IntegerBounds) -> Vec<T> {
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
