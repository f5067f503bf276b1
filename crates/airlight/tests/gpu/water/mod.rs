//! Oceans, lakes and rivers.

mod below;
mod radiance;
mod sea;
mod surface;
mod waves;
