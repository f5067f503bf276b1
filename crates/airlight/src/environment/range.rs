//! Range checks whose errors name the key.

use crate::Error;
use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;

/// Angles may wind round many times, so that they can be animated.
pub const ANY_ANGLE: RangeInclusive<f32> = -1e6..=1e6;
pub const FRACTION: RangeInclusive<f32> = 0.0..=1.0;
pub const ASYMMETRY: RangeInclusive<f32> = -0.95..=0.98;
pub const LIGHT: RangeInclusive<f32> = 0.0..=1e9;
pub const COORDINATE: RangeInclusive<f64> = -1e12..=1e12;

pub fn within<T: PartialOrd + Debug>(key: impl Display, value: T, range: RangeInclusive<T>) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::invalid(key.to_string(), format!("{value:?}"), format!("from {:?} to {:?}", range.start(), range.end())))
}

pub fn all_within<T: PartialOrd + Debug>(
    key: impl Display,
    values: &[T],
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    if values.iter().all(|value| range.contains(value)) {
        return Ok(());
    }
    let expected = format!("numbers from {:?} to {:?}", range.start(), range.end());
    Err(Error::invalid(key.to_string(), format!("{values:?}"), expected))
}

pub fn at_most(key: impl Display, count: usize, limit: usize) -> Result<(), Error> {
    if count <= limit {
        return Ok(());
    }
    Err(Error::invalid(key.to_string(), format!("a list of {count}"), format!("a list of at most {limit}")))
}

pub fn direction(key: impl Display, vector: [f32; 3]) -> Result<(), Error> {
    if (1e-12..1e12).contains(&glam::Vec3::from(vector).as_dvec3().length()) {
        return Ok(());
    }
    Err(Error::invalid(key.to_string(), format!("{vector:?}"), "a direction that is not zero"))
}

/// `list[index].field`, which is only spelled out on an error: lists hold thousands of items.
pub struct ItemKey(&'static str, usize, &'static str);

impl Display for ItemKey {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}[{}].{}", self.0, self.1, self.2)
    }
}

pub fn item_key(list: &'static str, index: usize) -> impl Fn(&'static str) -> ItemKey + Copy {
    move |field| ItemKey(list, index, field)
}
