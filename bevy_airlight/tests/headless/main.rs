//! Runs Bevy without a window, and asserts on the pixels that it draws.

mod cameras;
mod components;
mod lighting;
mod rig;
mod scene_files;
