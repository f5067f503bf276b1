//! Per-face textures, with no UVs and no seams (after McDonald and Burley 2011).
//!
//! ```no_run
//! # fn load(ptx: &[u8], obj: &[u8]) -> Result<(), airlight_surface::Error> {
//! use airlight_surface::ptex::{FaceAtlas, FaceTextures, Polygons};
//!
//! let atlas = FaceAtlas::new(&FaceTextures::read(ptx)?, &Polygons::read_obj(obj)?, 8192)?;
//! // Upload `atlas.texels` as Rgba16Float, and draw `atlas.quads`.
//! # Ok(()) }
//! ```

mod atlas;
mod file;
mod header;
mod polygons;
mod quads;
mod tiles;

pub use atlas::FaceAtlas;
pub use file::FaceTextures;
pub use polygons::Polygons;

/// WGSL that samples a [`FaceAtlas`], in any shader stage. It needs no bindings of its own.
///
/// - `airlight_face_sample(atlas, sampler, quad, uv, uv_dx, uv_dy)` filters for a pixel with those derivatives.
/// - `airlight_face_sample_level(atlas, sampler, quad, uv, level)` filters at a level, which need not be whole.
///
/// The sampler must be linear.
pub const FACE_SAMPLE_WGSL: &str = include_str!("sample.wgsl");

fn unreadable(format: &'static str, reason: impl ToString) -> crate::Error {
    crate::Error::Unreadable { format, reason: reason.to_string() }
}
