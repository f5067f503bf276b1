//! The shadow volume: optical depth of the detailed media toward the key light, the brighter of sun and moon.
//!
//! All detailed media write it, and everything reads it: clouds, air, fog, the ground and the host's surfaces.

mod cascades;
pub mod renewal;

pub use cascades::Cascades;
pub use renewal::Renewal;

use crate::gpu::{Array, Binding, Dimension, Owner, Pass, Recording, Texture, shader, source, uniform};
use crate::media::detailed::bodies::MAX_CLUSTERS;
use crate::media::detailed::layers::LayerUniform;
use crate::media::detailed::{self, Seen};
use crate::transport::eye::{Eye, SITE};
use bytemuck::Zeroable;
use cascades::{FINEST_TEXEL_M, Shear};
use glam::{DVec2, DVec3, Vec2, Vec3};

source!(LAYOUT = "layout.wgsl", [SITE], [sizes]);
source!(LOOKUP = "lookup.wgsl", [LAYOUT]);
source!(TOWARD_LIGHT = "toward_light.wgsl", [LOOKUP, detailed::LAYERS]);
source!(CLUSTERS = "clusters.wgsl", [LAYOUT, detailed::BODIES]);

const CASCADE_TEXELS: u32 = 192;
const SLICES: u32 = 12;
pub const WATER_SLICE: u32 = SLICES + 2;
const FIELD_SLICES: u32 = WATER_SLICE + crate::water::below::SLICES + super::shelter::SLICES;
const CLUSTER_TEXELS: u32 = CASCADE_TEXELS / MAX_CLUSTERS as u32;
const OVERCAST_TEXELS: u32 = 48;
/// A lower light casts the layers' shadows of this one, whose sine this is. They would be endless otherwise.
const LOWEST_RISE: f64 = 0.07;

/// In each slice: the layers' three cascades, one to a channel, and below them the clusters side by side. One more
/// slice holds the overcast map, and the rest the waves and the shelter volumes.
pub const FIELD: Texture =
    Texture::new("field", Owner::View, Dimension::D3, [CASCADE_TEXELS, CASCADE_TEXELS + CLUSTER_TEXELS, FIELD_SLICES]);

fn sizes() -> String {
    shader::constants(&[
        ("CASCADE_TEXELS", CASCADE_TEXELS),
        ("SHADOW_SLICES", SLICES),
        ("FIELD_SLICES", FIELD_SLICES),
        ("CLUSTER_TEXELS", CLUSTER_TEXELS),
        ("OVERCAST_TEXELS", OVERCAST_TEXELS),
    ])
}

uniform! {
    Shadows {
        /// For each cascade: the middle across and along the light's heading, and one over each half width.
        cascades: Array<[f32; 4], 3>,
        /// The centre and radius of a sphere round each cluster.
        spheres: Array<[f32; 4], MAX_CLUSTERS>,
        /// Level, and at right angles to the heading.
        side: Vec3,
        /// Metres along the heading for each metre that a ray toward the light climbs.
        run: f32,
        heading: Vec3,
        /// The height at which cascade coordinates are plain offsets.
        reference_m: f32,
        /// The heights that the slices span.
        base_m: f32,
        top_m: f32,
        /// How well the cascades resolve clouds, from 0 to 1. From orbit they do not.
        resolved: f32,
        /// The top of everything that casts a shadow.
        highest_m: f32,
        layered: u32,
        cluster_count: u32,
        key: u32,
        /// One less the layers' mean cosine of scattering.
        diffusivity: f32,
        /// The layers' mean base and top, by cover.
        deck_m: Vec2,
        /// 1 if the light of the layers themselves is scattered by air and fog, and 0 with single scattering.
        glow: f32,
        unused: f32,
    }
}

/// The layers taken as one. It must not jump when a layer with next to no cloud comes or goes.
struct Deck {
    /// The mean base and top, and the heights that hold all layers that matter.
    mean_m: Vec2,
    span_m: Vec2,
    diffusivity: f32,
}

impl Deck {
    fn of(layers: &[LayerUniform]) -> Self {
        // Cirrus is too thin to need slices, unless it is alone.
        let weight = |layer: &LayerUniform| layer.cover() * if layer.fibrous > 0.0 { 0.01 } else { 1.0 };
        let total: f32 = layers.iter().map(weight).sum();
        let heights_m = |layer: &LayerUniform| Vec2::new(layer.base_m, layer.base_m + layer.thickness_m);
        let mean_m: Vec2 = layers.iter().map(|layer| heights_m(layer) * (weight(layer) / total)).sum();
        let mean_m = mean_m.with_y(mean_m.y.max(mean_m.x + 1.0));
        let span_m = layers.iter().filter(|layer| layer.fibrous == 0.0).fold(mean_m, |span_m, layer| {
            let own_m = mean_m.lerp(heights_m(layer), (layer.cover() / 0.04).min(1.0));
            Vec2::new(span_m.x.min(own_m.x), span_m.y.max(own_m.y))
        });
        let diffusivity = layers.iter().map(|layer| layer.optics.diffusivity() * weight(layer) / total).sum();
        Self { mean_m, span_m, diffusivity }
    }
}

impl Shadows {
    /// `eye_m` is the camera's place among the drifting clouds, and `last` the last frame's cascades. A second eye is
    /// `given` the first's.
    pub fn new(
        seen: &Seen,
        eye: &Eye,
        (key, light): (u32, DVec3),
        eye_m: DVec3,
        [last, given]: [Option<&Cascades>; 2],
    ) -> (Self, Cascades) {
        let up = eye.up.as_dvec3();
        let heading = light.reject_from(up).normalize_or(up.any_orthonormal_vector());
        let side = heading.cross(up);
        let rise = light.dot(up).clamp(LOWEST_RISE, 1.0);
        let run = (1.0 - rise * rise).sqrt() / rise;

        let layers = seen.layers();
        let deck = Deck::of(layers);
        let Vec2 { x: base_m, y: top_m } = deck.span_m;
        let reference_m = eye.height_m.min(top_m).max(base_m.min(0.0));

        // From high above, cascades grow in whole steps so that they still cover what is in view.
        let altitude_m = f64::from(eye.height_m - top_m).max(1.0);
        let doublings = (altitude_m / 16e3).log2();
        let finest_m = FINEST_TEXEL_M * doublings.ceil().clamp(0.0, 6.0).exp2();
        // Stretching in small steps keeps the lattice still while the sun moves between them.
        let texel_m = finest_m * DVec2::new(1.0, (rise.log2() * -2.0).round().exp2().sqrt());
        let shear = Shear { eye_m, axes: [side, heading], run, reference_m: reference_m.into() };
        let own = || Cascades::follow(last, &shear, texel_m, base_m.midpoint(top_m).into());
        let cascades = given.copied().unwrap_or_else(own);
        let mut shadows = Self {
            cascades: Array(cascades.uniform(&shear)),
            side: side.as_vec3(),
            run: run as f32,
            heading: heading.as_vec3(),
            reference_m,
            base_m,
            top_m,
            resolved: (2.0 - 0.5 * doublings).clamp(0.0, 1.0) as f32,
            highest_m: if layers.is_empty() { f32::MIN } else { top_m },
            layered: (!layers.is_empty()).into(),
            cluster_count: seen.media.cluster_count,
            key,
            diffusivity: deck.diffusivity,
            deck_m: deck.mean_m,
            ..Zeroable::zeroed()
        };
        for (sphere, cluster) in
            shadows.spheres.0.iter_mut().zip(&seen.media.clusters.0).take(seen.media.cluster_count as usize)
        {
            *sphere = cluster.center_m.extend(cluster.half_size_m.length()).into();
            let top_m = eye.height_m + cluster.center_m.dot(eye.up) + cluster.half_size_m.dot(eye.up.abs());
            shadows.highest_m = shadows.highest_m.max(top_m);
        }
        (shadows, cascades)
    }
}

pub fn record_clusters(recording: &mut Recording, seen: &Seen) {
    let pass = Pass::new("cloud body shadows", &CLUSTERS, "main", &seen.bindings(&[Binding::Write(FIELD)]));
    recording.dispatch(pass, [CLUSTER_TEXELS / 8, CLUSTER_TEXELS / 8, seen.media.cluster_count]);
}
