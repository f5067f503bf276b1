//! Oceans, lakes and rivers.

mod erosion;
