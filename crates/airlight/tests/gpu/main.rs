//! The library on a real device, through its public API alone. A software driver will do.
//!
//! The tests are one program so that they share a device, its compiled pipelines and the lit worlds.

mod accuracy;
mod cameras;
mod compositing;
mod depth;
mod exports;
mod gameplay;
mod harness;
mod lights;
mod post;
mod properties;
mod robustness;
mod views;
mod work;
