//! Bloom and the sun's flare. Both are added by the pass that writes the target.
//!
//! Bloom is a sum of ever wider blurs, each of half the last one's size. Only the first step from the picture has an odd
//! ratio, and that weighs pixels by their area, so no light is gained or lost at any size.

use super::{INPUT, PostUniform, SETTINGS};
use crate::frame::FrameUniform;
use crate::gpu::{Binding, Buffer, Dimension, Owner, Pass, Recording, Texture, shader, source};
use crate::transport::eye::PERSPECTIVE;
use crate::transport::showing::{self, Showing};
use glam::{UVec2, Vec2, Vec3, Vec4};

source!(SPREAD = "spread.wgsl", [INPUT]);
source!(GATHER = "gather.wgsl", [SPREAD]);
source!(TENT = "tent.wgsl", []);
source!(SHRINK = "shrink.wgsl", [TENT]);
source!(VEIL = "veil.wgsl", [TENT, shader::MATH]);
source!(SUM = "sum.wgsl", [], [PostUniform::wgsl]);
source!(BLOOM = "bloom.wgsl", [SPREAD]);
source!(WITHOUT_BLOOM = "without_bloom.wgsl", []);
source!(SUNLIGHT = "sunlight.wgsl", [showing::SHOWING], [PostUniform::wgsl]);
source!(FLARE = "flare.wgsl", [shader::MATH, shader::RANDOM]);
source!(WITHOUT_FLARE = "without_flare.wgsl", []);

const LEVELS: [&str; 6] = ["glow0", "glow1", "glow2", "glow3", "glow4", "glow5"];
/// Texels along the coarsest level's shorter side, whatever the picture's size, so that the glow looks the same.
const COARSEST: f32 = 17.0;
const MOST_COARSEST: f32 = 128.0;
/// Pre-exposed irradiance at the lens.
const AT_LENS: Buffer = Buffer::of::<[f32; 4]>("sun_at_lens", Owner::View);

fn groups(texture: &Texture) -> [u32; 3] {
    [texture.size[0].div_ceil(8), texture.size[1].div_ceil(8), 1]
}

/// `picture` is a pass that can call `picture_at`, with that picture's size.
pub fn add_bloom(recording: &mut Recording, picture: Option<(&Pass, [u32; 2])>, display: &mut Pass) {
    let Some((picture, size)) = picture else { return display.parts.push(&WITHOUT_BLOOM) };
    let size = UVec2::from(size).as_vec2();
    let coarsest = (size * (COARSEST / size.min_element())).round().min(Vec2::splat(MOST_COARSEST)).as_uvec2();
    let halvings = ((size.min_element() / (2.0 * COARSEST)).log2().round() as usize).clamp(1, LEVELS.len() - 1);
    // A small picture leaves out the finest levels.
    let first = LEVELS.len() - 1 - halvings;
    let level = |index: usize, name| {
        let size = (coarsest << (LEVELS.len() - 1 - index) as u32).extend(1).into();
        Texture { name, ..Texture::new(LEVELS[index], Owner::View, Dimension::D2, size) }
    };
    let base = level(first, "coarser");
    recording.dispatch(picture.extended("bloom gather", &GATHER, &[Binding::Write(base)]), groups(&base));
    for index in (first..LEVELS.len() - 2).step_by(2) {
        let (halved, quartered) = (level(index + 1, "halved"), level(index + 2, "quartered"));
        let finer = Binding::Read(level(index, "finer"));
        let bindings = [Binding::Sampler, finer, Binding::Write(halved), Binding::Write(quartered)];
        recording.dispatch(Pass::new("bloom levels", &SHRINK, "main", &bindings), groups(&halved));
    }
    let veil = level(LEVELS.len() - 1, "coarser");
    let bindings = [Binding::Sampler, Binding::Read(level(LEVELS.len() - 2, "finer")), Binding::Write(veil)];
    recording.dispatch(Pass::new("bloom veil", &VEIL, "main", &bindings), veil.size);
    let glow = Texture { id: "glow", ..level(first + 1, "glow") };
    let mut bindings = vec![Binding::Uniform(SETTINGS), Binding::Sampler, Binding::Write(glow)];
    bindings.push(Binding::Read(Texture { name: "veil", ..veil }));
    bindings.extend((1..LEVELS.len() - 1).map(|index| Binding::Read(level(index.max(first + 1), LEVELS[index]))));
    recording.dispatch(Pass::new("bloom sum", &SUM, "main", &bindings), groups(&glow));
    display.parts.push(&BLOOM);
    display.bindings.extend([Binding::Sampler, Binding::Read(glow)]);
}

/// From 0 to 1 across and down, if the sun is in a perspective picture.
pub fn sun_place(frame: &FrameUniform) -> Option<Vec2> {
    let toward = frame.lights.0[0].direction.extend(0.0);
    let clip = Vec3::from(frame.lens.present.0.map(|row| Vec4::from(row).dot(toward)));
    let is_seen = frame.eye.projection == PERSPECTIVE && clip.truncate().abs().max_element() < clip.z;
    is_seen.then(|| clip.truncate() / clip.z * Vec2::new(0.5, -0.5) + 0.5)
}

pub fn add_flare(recording: &mut Recording, showing: Option<&Showing>, display: &mut Pass) {
    let Some(showing) = showing else { return display.parts.push(&WITHOUT_FLARE) };
    let bindings = [Binding::Uniform(SETTINGS), Binding::WriteBuffer(AT_LENS)];
    recording.dispatch(showing.bound(Pass::new("flare", &SUNLIGHT, "main", &bindings)), [1; 3]);
    display.parts.push(&FLARE);
    display.bindings.push(Binding::ReadBuffer(AT_LENS));
}
