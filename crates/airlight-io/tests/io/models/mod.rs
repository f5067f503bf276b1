//! The glTF reader, and the scene keys that place models and props.

mod broken;
mod geometry;
mod keys;
mod materials;
mod motion;
mod writer;
