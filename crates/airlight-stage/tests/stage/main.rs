//! Runs the stage's real shaders, at WebGPU's default limits. Fails where there is no adapter.

mod cascades;
mod frames;
mod geometry;
mod lamps;
mod materials;
mod meshes;
mod motion;
mod rig;
mod scenery;
mod sets;
mod shadows;
mod water;
mod weather;
