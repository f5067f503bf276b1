//! Oceans, lakes and rivers.

mod below;
mod disturbance;
mod radiance;
mod sea;
mod surface;
mod waves;
