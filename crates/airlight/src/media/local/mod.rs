//! Media that have a closed form along a ray: volumes without a grid, and the exclusions that cut into all media.

pub mod exclusions;
pub mod volumes;
