use crate::Error;
use glam::Vec3;
use std::fmt;
use std::sync::Arc;

/// A shared handle to a picture that a [`Spot`](crate::Spot) projects. Cloning it is cheap, and two are equal only if
/// one is a clone of the other, so keep it from frame to frame: a new one is uploaded again.
#[derive(Clone)]
pub struct Cookie(Arc<Data>);

struct Data {
    /// The square roots of red, green and blue, a byte each, which keeps dark colours.
    texels: Vec<u32>,
    mean: Vec3,
}

impl Cookie {
    /// The most different cookies that an environment may have.
    pub const MAX: usize = 16;
    /// Pictures are resampled to this many texels a side.
    pub const SIDE: usize = 128;

    /// `pixels` are linear colours from 0 to 1, row by row from the top. `size` is 1 to 16,384 a side.
    pub fn new([width, height]: [usize; 2], pixels: &[[f32; 3]]) -> Result<Self, Error> {
        super::range::all_within("cookie size", &[width, height], 1..=16_384)?;
        if pixels.len() != width * height {
            return Err(Error::invalid("cookie length", pixels.len(), format!("{width} x {height}")));
        }
        pixels.iter().try_for_each(|pixel| super::range::all_within("cookie pixel", pixel, 0.0..=1.0))?;
        let covered =
            |texel: usize, count: usize| texel * count / Self::SIDE..((texel + 1) * count).div_ceil(Self::SIDE);
        let resampled = |index: usize| {
            let (columns, rows) = (covered(index % Self::SIDE, width), covered(index / Self::SIDE, height));
            let count = (columns.len() * rows.len()) as f32;
            let block = rows.flat_map(|row| &pixels[row * width..][columns.clone()]);
            block.map(|pixel| Vec3::from(*pixel)).sum::<Vec3>() / count
        };
        let colors: Vec<_> = (0..Self::SIDE * Self::SIDE).map(resampled).collect();
        let packed = |color: &Vec3| {
            u32::from_le_bytes(color.extend(0.0).to_array().map(|channel| (255.0 * channel.sqrt()).round() as u8))
        };
        let mean = colors.iter().sum::<Vec3>() / colors.len() as f32;
        Ok(Self(Arc::new(Data { texels: colors.iter().map(packed).collect(), mean })))
    }

    pub(crate) fn texels(&self) -> &[u32] {
        &self.0.texels
    }

    pub(crate) fn mean(&self) -> Vec3 {
        self.0.mean
    }
}

impl PartialEq for Cookie {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Cookie {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Cookie")
    }
}
