//! What the tests share.

mod device;
mod lens;
mod picture;
mod plumbing;
mod reference;
mod shader;
mod shot;
mod textures;

pub use device::{GPU, Gpu, with_world};
pub use lens::{camera, look, panorama, perspective, pixel_ray};
pub use picture::{Picture, assert_close};
pub use reference::tracer;
pub use shader::evaluate;
pub use shot::{Shot, clear_day, fog, misty_day};
pub use textures::{blank, fill, read, texture};
