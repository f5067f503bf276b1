use super::range::{ANY_ANGLE, all_within, item_key, within};
use crate::Error;
use std::fmt;
use std::sync::Arc;

settings! {
    /// Long-crested waves that come in sets. On a [`Bed`] they bend toward the shore, steepen, break and run up it.
    Swell {
        /// The significant height in deep water, in metres: 0 to 15.
        height: f32 = 1.0,
        /// In seconds, 2 to 25.
        period: f32 = 9.0,
        /// The azimuth that it comes from.
        direction: f32 = 270.0,
    }
}

settings! {
    /// The ground under a water and along its shore. It shapes the waves; the host still draws the ground.
    Bed {
        /// Without them there is no bed. Waves follow at most 512 by 512 of them.
        #[cfg_attr(feature = "serde", serde(skip))]
        #[cfg_attr(feature = "bevy_reflect019", reflect(ignore, clone))]
        heights: Option<HeightMap> = None,
        /// Metres east and north of the origin.
        center: [f64; 2] = [0.0; 2],
        /// Metres from the first sample to the last, west to east and south to north: 1 to 1e6. Beyond, water is deep.
        size: [f64; 2] = [1000.0; 2],
    }
}

impl Swell {
    /// A swell of `height` metres and `period` seconds from the azimuth `direction`.
    pub fn new(height: f32, period: f32, direction: f32) -> Self {
        Self { height, period, direction }
    }

    pub(super) fn validate(&self, index: usize) -> Result<(), Error> {
        let key = item_key("water", index);
        within(key("swell.height"), self.height, 0.0..=15.0)?;
        within(key("swell.period"), self.period, 2.0..=25.0)?;
        within(key("swell.direction"), self.direction, ANY_ANGLE)
    }
}

impl Bed {
    /// `heights` spread over `size` metres about `center`.
    pub fn new(heights: HeightMap, center: [f64; 2], size: [f64; 2]) -> Self {
        Self { heights: Some(heights), center, size }
    }

    pub(super) fn validate(&self, index: usize) -> Result<(), Error> {
        let key = item_key("water", index);
        all_within(key("bed.center"), &self.center, -1e7..=1e7)?;
        all_within(key("bed.size"), &self.size, 1.0..=1e6)
    }
}

/// A shared handle to the heights of a [`Bed`]. Cloning it is cheap, and two are equal only if one is a clone of the
/// other, so keep it from frame to frame: for a new one the waves' paths are worked out again.
#[derive(Clone)]
pub struct HeightMap {
    size: [usize; 2],
    heights: Arc<[f32]>,
}

impl HeightMap {
    /// The most samples along a side.
    pub const MAX_SIDE: usize = 16_384;

    /// `heights` are metres along the host's up axis from the origin, -1e5 to 1e5, in rows from the north that run
    /// east. `size` is 2 to [`HeightMap::MAX_SIDE`] a side.
    pub fn new(size: [usize; 2], heights: &[f32]) -> Result<Self, Error> {
        all_within("height map size", &size, 2..=Self::MAX_SIDE)?;
        if heights.len() != size[0] * size[1] {
            return Err(Error::invalid("height map length", heights.len(), format!("{} x {}", size[0], size[1])));
        }
        heights.iter().try_for_each(|height| within("height map value", *height, -1e5..=1e5))?;
        Ok(Self { size, heights: heights.into() })
    }

    /// The samples in each row, and the rows.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// In rows from the north.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }
}

impl PartialEq for HeightMap {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.heights, &other.heights)
    }
}

impl fmt::Debug for HeightMap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "HeightMap({:?})", self.size)
    }
}
