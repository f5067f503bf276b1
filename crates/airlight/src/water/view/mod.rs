//! Draws the water for one view, in two passes before the composite.
//!
//! A coarse grid of *nodes* takes the long marches: to the surface, along its reflection and through the god rays. Each
//! pixel then starts from its nodes' answers, and needs a few steps. Nothing is kept from frame to frame.

use super::disturbance::{DISTURBANCE, Disturbances, RAIN};
use super::{FRESNEL, below, waves};
use crate::frame::{FrameUniform, VIEW_FRAME};
use crate::gpu::{Binding, Dimension, Format, Owner, Pass, Recording, Role, Texture, source, uniform};
use crate::light::{self, host_shadows, probe, shadow};
use crate::local::LOCALS;
use crate::transport::local::Drawing;
use crate::transport::{self, CompositeJob, INPUTS, detail, near};
use glam::Vec2;

source!(START = "start.wgsl", [super::DEPTH, transport::local::LAYOUT]);
source!(NODES = "nodes.wgsl", [START, detail::PLACE]);
source!(THROUGH = "through.wgsl", [NODES, FRESNEL, transport::SMOOTH]);
source!(TRANSPARENT = "transparent.wgsl", [THROUGH, super::ANY]);
source!(MISSED = "missed.wgsl", [START]);
source!(TRACE = "trace.wgsl", [MISSED, waves::HEIGHT, DISTURBANCE]);
source!(RUFFLE = "ruffle.wgsl", [waves::HEIGHT]);
source!(FOAM = "foam.wgsl", [RUFFLE]);
source!(FACE = "face.wgsl", [FOAM, DISTURBANCE, RAIN]);
source!(SKIN = "skin.wgsl", [FACE, THROUGH, probe::LOOKUP]);
source!(MIRROR = "mirror.wgsl", [transport::DEPTH, detail::PLACE]);
source!(
    MIRRORED = "mirrored.wgsl",
    [MIRROR, SKIN, crate::media::SMOOTH],
    [|| format!("const CALM_STEEPNESS = {CALM_STEEPNESS};\n")]
);
source!(BACKING = "backing.wgsl", [MIRROR, SKIN]);
source!(WET = "wet.wgsl", [waves::HEIGHT]);
source!(LAYER = "layer.wgsl", [transport::DEPTH]);
source!(NODE_FILL = "node_fill.wgsl", [TRACE, SKIN, MIRROR, below::CAUSTICS, light::OVERCAST, transport::BUNDLE]);
source!(SHADE = "shade.wgsl", [TRACE, MIRRORED, BACKING, WET, LAYER, transport::OUTPUT]);

source!(WITH_LAMPS = "with_lamps.wgsl", [SKIN, light::lamps::PASSING]);
source!(WITHOUT_LAMPS = "without_lamps.wgsl", []);
source!(WITH_CLOUDS = "with_clouds.wgsl", [transport::CLOUDY]);
source!(WITHOUT_CLOUDS = "without_clouds.wgsl", []);

/// Water with waves up to twice this steep mirrors sharp clouds.
const CALM_STEEPNESS: f32 = 0.06;
pub const MOST_NODES: usize = 1 << 16;

uniform! {
    /// The shaders pack and name its parts.
    WaterNode {
        distance_m: f32,
        flags: u32,
        mask: [u32; 2],
        light: [u32; 4],
        rays: [u32; 2],
        skin: [u32; 2],
    }
}

/// Across and down: 6 pixels apart at 1080p, and 2 at 360p.
pub fn node_counts(size: Vec2) -> Vec2 {
    let counts = |spacing: u32| (size / spacing as f32).ceil() + 1.0;
    let mut fitting = (2..).map(counts).filter(|counts| counts.element_product() <= MOST_NODES as f32);
    fitting.next().unwrap_or(Vec2::splat(2.0))
}

pub fn layer(frame: &FrameUniform) -> Texture {
    let size = frame.eye.size.as_uvec2().extend(1).into();
    Texture { format: Format::Full, ..Texture::new("water_layer", Owner::View, Dimension::D2, size) }
}

/// What both passes have in common.
fn surface_pass(job: &CompositeJob, frame: &FrameUniform, seen: &super::Seen) -> Pass {
    let reads = [light::TABLES, shadow::FIELD, probe::PROBE, transport::grid::GRID].map(Binding::Read);
    let own = [
        Binding::Uniform(VIEW_FRAME),
        Binding::Uniform(INPUTS),
        Binding::SlantingSampler,
        job.depth.read_as(Role::Depth),
    ];
    let bindings = [&reads[..], &own, &seen.waves, &Disturbances::bindings()].concat();
    let is_lone = matches!(seen.waters[..], [only] if only.shape != super::uniforms::RIVER);
    let pass = Pass::new("", &TRACE, "main", &bindings).with("LONE_WATER", is_lone);
    pass.with("WITH_DRY_SPACES", frame.local.excluding_water != 0)
}

pub fn record_nodes(recording: &mut Recording, job: &CompositeJob, drawing: Drawing, seen: &super::Seen) {
    let Drawing { frame, is_shadowed, .. } = drawing;
    let nodes = surface_pass(job, frame, seen).extended("water nodes", &NODE_FILL, &[Binding::WriteBuffer(LOCALS)]);
    let mut nodes = nodes.with("IS_NODE", true);
    if is_shadowed {
        nodes.bindings.extend([Binding::Uniform(host_shadows::UNIFORM), Binding::ShadowMaps(Role::KeyMaps)]);
    }
    nodes.parts.push(if is_shadowed { &near::WITH_MAPS } else { &near::WITHOUT_MAPS });
    let counts = frame.waters.nodes.as_uvec2();
    recording.dispatch(nodes.with("SHADOW_TAPS", 4u32), [counts.x.div_ceil(8), counts.y.div_ceil(4), 1]);
}

/// It follows the nodes, and the march of the clouds.
pub fn record_pixels(
    recording: &mut Recording,
    job: &CompositeJob,
    drawing: Drawing,
    clouds: Option<&detail::Plan>,
    seen: &super::Seen,
) {
    let frame = drawing.frame;
    let own = [
        job.resolved.map_or(job.color.read_as(Role::Color), |image| image.read_as(Role::Resolved)),
        Binding::Write(layer(frame)),
    ];
    let mut shade = surface_pass(job, frame, seen).extended("water", &SHADE, &own);
    if frame.local.lamp_count > 0 {
        shade = drawing.with_lamps(Pass { parts: vec![&WITH_LAMPS], ..shade });
    } else {
        shade.bindings.push(Binding::ReadBuffer(LOCALS));
        shade.parts.push(&WITHOUT_LAMPS);
    }
    let clouds = clouds.filter(|_| seen.waters.iter().any(|water| water.steepness < 2.0 * CALM_STEEPNESS));
    shade.bindings.extend(
        clouds.iter().flat_map(|plan| plan.result().into_iter().chain([transport::shade::SHADE])).map(Binding::Read),
    );
    shade.parts.push(if clouds.is_some() { &WITH_CLOUDS } else { &WITHOUT_CLOUDS });
    let [width, height] = job.depth.size.map(|side| side.div_ceil(frame.waters.texel_pixels));
    recording.dispatch(
        shade.with("IS_NODE", false).with("SAMPLES", job.depth.samples).with("COVERAGE", job.coverage),
        [width.div_ceil(16), height.div_ceil(8), 1],
    );
}
