//! The only code that names wgpu. It is mounted once for each version, by a module that binds `wgpu` and what
//! differs between versions.

use super::{TEXTURE, mapped_range, mapped_range_mut, wgpu};

mod engine;
mod image;
mod inputs;
mod particles;
mod pipelines;
mod post;
mod renderer;
mod reproject;
mod resources;
mod shadow_maps;
mod staging;
mod state;
mod timing;
mod transfer;

pub use crate::gpu::Pending;
pub use crate::gpu::traffic::{PassTraffic, Traffic};
pub use image::Image;
pub use inputs::{Composite, Frame, Prepare};
pub use particles::Particles;
pub use post::Post;
pub use renderer::Renderer;
pub use reproject::Reproject;
pub use shadow_maps::{LightShadows, ShadowMaps};
pub use state::{View, World};
pub use timing::{PassTime, Timings};
