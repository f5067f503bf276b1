//! The place, size and turn of a shape.

use super::Space;
use super::range::{ANY_ANGLE, COORDINATE, all_within, within};
use crate::Error;
use glam::{DMat3, DVec3};
use std::fmt::Display;
use std::ops::RangeInclusive;

pub const EXTENT: RangeInclusive<f64> = 1e-3..=1e7;

pub fn rotation(space: &Space, [yaw, pitch, roll]: [f32; 3]) -> DMat3 {
    let turn = |axis, degrees: f32| DMat3::from_axis_angle(axis, f64::from(degrees).to_radians());
    turn(-space.zenith(), yaw) * turn(DVec3::X, pitch) * turn(space.north(), roll)
}

pub fn validate_pose<K: Display>(
    key: impl Fn(&'static str) -> K,
    center: [f64; 3],
    size: [f64; 3],
    angles: [f32; 3],
) -> Result<(), Error> {
    all_within(key("center"), &center, COORDINATE)?;
    all_within(key("size"), &size, EXTENT)?;
    ["yaw", "pitch", "roll"].into_iter().zip(angles).try_for_each(|(field, angle)| within(key(field), angle, ANY_ANGLE))
}
