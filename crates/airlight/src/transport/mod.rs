//! Carries light along view rays: the pair of added light and transmittance, up to any distance.

pub mod billboards;
mod composite;
pub mod detail;
pub mod eye;
pub mod gameplay;
pub mod grid;
pub mod local;
pub mod near;
pub mod query;
pub mod shade;
pub mod showing;

pub use composite::{
    Background, CLOUDY, CompositeJob, CompositeUniform, DEPTH, Guide, INPUTS, OUTPUT, Output, with_water,
};
pub use query::Query;

use crate::gpu::source;
use crate::media;

source!(SMOOTH = "smooth.wgsl", [grid::LAYOUT, media::PHASE, gameplay::RAMP]);
source!(BUNDLE = "bundle.wgsl", [detail::PLACE]);
source!(COARSE = "coarse.wgsl", [near::LOOKUP]);
source!(HAZE = "haze.wgsl", [SMOOTH]);
