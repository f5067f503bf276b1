//! Runs the stage's real shaders, at WebGPU's default limits. Fails where there is no adapter.

mod frames;
mod geometry;
mod rig;
mod shadows;
