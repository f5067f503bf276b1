//! What the tests share.

mod baked;
mod blocks;
mod clouds;
mod device;
mod film;
mod lens;
mod local;
mod picture;
mod plumbing;
mod queries;
mod reference;
mod shader;
mod shot;
mod textures;

pub use baked::{baked_box, baked_deck};
pub use blocks::{Block, Blocks, Hit, MapPlace};
pub use clouds::{assert_clouds_like_path_tracing, ellipsoid, island, marched, puff, with_layer};
pub use device::{GPU, Gpu, config, with_timeline, with_world};
pub use film::{Film, painted};
pub use lens::{camera, look, panorama, perspective, pixel_ray};
pub use local::{Dice, block, lamp_in_mist, once_scattered, volume_depth};
pub use picture::{Picture, assert_at_most, assert_close};
pub use queries::ask;
pub use reference::{scene, traced_volume, tracer};
pub use shader::evaluate;
pub use shot::{Shot, clear_day, fog, misty_day, vacuum};
pub use textures::{blank, fill, read, texture, texture_on};
