//! What light reaches a point: directly from sun and moon, and diffusely from all around.

pub mod axes;
pub mod bodies;
pub mod cache;
pub mod cloud_lighting;
pub mod diffuse;
pub mod host_shadows;
pub mod lamps;
pub mod layer_cache;
pub mod probe;
pub mod shadow;
pub mod shelter;

use crate::gpu::{Dimension, Owner, Texture, shader, source};
use crate::media;
use axes::{HEIGHTS, SUN_ANGLES};

source!(LAYOUT = "layout.wgsl", [axes::AXES], [layout]);
source!(DIRECT = "direct.wgsl", [media::SMOOTH, LAYOUT]);
source!(DIFFUSE = "diffuse.wgsl", [DIRECT]);
source!(SURFACE = "surface.wgsl", [DIFFUSE, crate::transport::eye::SITE]);
source!(OVERCAST = "overcast.wgsl", [SURFACE, shadow::LOOKUP]);
source!(SCATTERED = "scattered.wgsl", [media::detailed::COMMON, media::PHASE]);
source!(IN_LAYERS = "in_layers.wgsl", [SCATTERED, shadow::TOWARD_LIGHT, layer_cache::LOOKUP]);
source!(IN_BODIES = "in_bodies.wgsl", [SCATTERED, media::detailed::BODIES, cache::LOOKUP]);
source!(CELESTIAL = "celestial.wgsl", [shader::MATH, shader::RANDOM, crate::frame::FRAME]);

/// Directions of each diffuse table: angles from the light, and turns about it.
pub const ANGLES: u32 = 24;
pub const TURNS: u32 = 8;
/// Directions of each table of optical depth toward the light.
pub const DEPTH_RISES: u32 = 256;

/// All tables that depend on the medium alone, per unit of light. Height runs along y.
///
/// The first `SUN_ANGLES` slices hold three diffuse tables side by side; the last holds two of optical depth.
pub const TABLES: Texture =
    Texture::new("tables", Owner::World, Dimension::D3, [3 * ANGLES * TURNS, HEIGHTS, SUN_ANGLES + 1]);

fn layout() -> String {
    shader::constants(&[("ANGLES", ANGLES), ("TURNS", TURNS), ("DEPTH_RISES", DEPTH_RISES)])
}
