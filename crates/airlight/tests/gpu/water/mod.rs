//! Oceans, lakes and rivers.

mod below;
mod coarse;
mod disturbance;
mod radiance;
mod sea;
mod surface;
mod waves;
