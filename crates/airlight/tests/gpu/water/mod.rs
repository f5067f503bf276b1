//! Oceans, lakes and rivers.

mod radiance;
