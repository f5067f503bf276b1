//! The shadow volume: optical depth of the detailed media toward the key light, the brighter of sun and moon.
//!
//! All detailed media write it, and everything reads it: clouds, air, fog, the ground and the host's surfaces.

use crate::gpu::{Array, Binding, Dimension, Owner, Pass, Recording, Texture, shader, source, uniform};
use crate::media::detailed::bodies::MAX_CLUSTERS;
use crate::media::detailed::{self, Seen};
use crate::transport::eye::{Eye, SITE};
use bytemuck::Zeroable;
use glam::{DVec3, Vec3};

source!(LAYOUT = "layout.wgsl", [SITE], [sizes]);
source!(LOOKUP = "lookup.wgsl", [LAYOUT]);
source!(TOWARD_LIGHT = "toward_light.wgsl", [LOOKUP, detailed::LAYERS]);
source!(LAYERS = "layers.wgsl", [LAYOUT, detailed::LAYERS]);
source!(CLUSTERS = "clusters.wgsl", [LAYOUT, detailed::BODIES]);
source!(OVERCAST = "overcast.wgsl", [LAYOUT]);

const CASCADE_TEXELS: u32 = 192;
const SLICES: u32 = 12;
const FIELD_SLICES: u32 = SLICES + 2 + super::shelter::SLICES;
const CLUSTER_TEXELS: u32 = CASCADE_TEXELS / MAX_CLUSTERS as u32;
const OVERCAST_TEXELS: u32 = 48;
const FINEST_TEXEL_M: f64 = 56.0;
const CASCADE_GROWTH: f64 = 4.0;
/// A lower light casts the layers' shadows of this one, whose sine this is. They would be endless otherwise.
const LOWEST_RISE: f64 = 0.07;

/// In each slice: the layers' three cascades, one to a channel, and below them the clusters side by side. One more
/// slice holds the overcast map, and the rest the shelter volumes.
pub const FIELD: Texture =
    Texture::new("field", Owner::View, Dimension::D3, [CASCADE_TEXELS, CASCADE_TEXELS + CLUSTER_TEXELS, FIELD_SLICES]);
/// The lowest slice again, for the pass that writes the overcast map.
const BASE: Texture = Texture::new("base_shadow", Owner::View, Dimension::D2, [CASCADE_TEXELS, CASCADE_TEXELS, 1]);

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
        /// The heights that the slices span, and the top of all layers with cirrus.
        base_m: f32,
        top_m: f32,
        ceiling_m: f32,
        /// The top of everything that casts a shadow.
        highest_m: f32,
        layered: u32,
        cluster_count: u32,
        key: u32,
        /// One less the layers' mean cosine of scattering.
        diffusivity: f32,
    }
}

impl Shadows {
    /// `drifted_eye_m` is the camera's place among the drifting clouds, which the cascades snap to.
    pub fn new(seen: &Seen, eye: &Eye, key: u32, light: DVec3, drifted_eye_m: DVec3) -> Self {
        let up = eye.up.as_dvec3();
        let heading = light.reject_from(up).normalize_or(up.any_orthonormal_vector());
        let side = heading.cross(up);
        let rise = light.dot(up).clamp(LOWEST_RISE, 1.0);
        let run = (1.0 - rise * rise).sqrt() / rise;

        let layers = seen.layers();
        let any_thick = layers.iter().any(|layer| layer.fibrous == 0.0);
        let sliced = || layers.iter().filter(|layer| layer.fibrous == 0.0 || !any_thick);
        let base_m = sliced().map(|layer| layer.base_m).reduce(f32::min).unwrap_or(0.0);
        let top_m = sliced().map(|layer| layer.base_m + layer.thickness_m).fold(base_m + 1.0, f32::max);
        let reference_m = eye.height_m.min(top_m).max(base_m.min(0.0));

        // From high above, cascades grow in whole steps so that they still cover what is in view.
        let altitude_m = f64::from(eye.height_m - top_m).max(1.0);
        let finest_m = FINEST_TEXEL_M * (altitude_m / 16e3).log2().ceil().clamp(0.0, 6.0).exp2();
        let cascade = |index: i32| {
            let across_m = finest_m * CASCADE_GROWTH.powi(index);
            // Stretching in small steps keeps the lattice still while the sun moves between them.
            let along_m = across_m * (rise.log2() * -2.0).round().exp2().sqrt();
            let along = drifted_eye_m.dot(heading) - f64::from(reference_m) * run;
            let middle = [-drifted_eye_m.dot(side).rem_euclid(across_m), -along.rem_euclid(along_m)];
            let scale = [across_m, along_m].map(|texel_m| 2.0 / (texel_m * f64::from(CASCADE_TEXELS - 1)));
            [middle[0], middle[1], scale[0], scale[1]].map(|value| value as f32)
        };
        let mut shadows = Self {
            cascades: Array([0, 1, 2].map(cascade)),
            side: side.as_vec3(),
            run: run as f32,
            heading: heading.as_vec3(),
            reference_m,
            base_m,
            top_m,
            ceiling_m: layers.iter().map(|layer| layer.base_m + layer.thickness_m).fold(top_m, f32::max),
            highest_m: if layers.is_empty() { f32::MIN } else { top_m },
            layered: (!layers.is_empty()).into(),
            cluster_count: seen.media.cluster_count,
            key,
            diffusivity: sliced()
                .next()
                .map_or(1.0, |layer| (1.0 - layer.optics.peak) * (1.0 - layer.optics.reduced_g)),
            ..Zeroable::zeroed()
        };
        for (sphere, cluster) in
            shadows.spheres.0.iter_mut().zip(&seen.media.clusters.0).take(seen.media.cluster_count as usize)
        {
            *sphere = cluster.center_m.extend(cluster.half_size_m.length()).into();
            let top_m = eye.height_m + cluster.center_m.dot(eye.up) + cluster.half_size_m.dot(eye.up.abs());
            shadows.highest_m = shadows.highest_m.max(top_m);
        }
        shadows
    }
}

pub fn record_layers(recording: &mut Recording, seen: &Seen, steps: u32) {
    let pass =
        Pass::new("cloud shadows", &LAYERS, "main", &seen.bindings(&[Binding::Write(FIELD), Binding::Write(BASE)]));
    recording.dispatch(
        pass.with("SHADOW_STEPS", steps).with("LAYERS", seen.layer_slots()),
        [CASCADE_TEXELS / 4, CASCADE_TEXELS / 4, 1],
    );
    let bindings =
        [Binding::Uniform(crate::frame::VIEW_FRAME), Binding::Sampler, Binding::Read(BASE), Binding::Write(FIELD)];
    recording.dispatch(
        Pass::new("cloud overcast", &OVERCAST, "main", &bindings),
        [OVERCAST_TEXELS / 4, OVERCAST_TEXELS / 4, 1],
    );
}

pub fn record_clusters(recording: &mut Recording, seen: &Seen) {
    let pass = Pass::new("cloud body shadows", &CLUSTERS, "main", &seen.bindings(&[Binding::Write(FIELD)]));
    recording.dispatch(pass, [CLUSTER_TEXELS / 8, CLUSTER_TEXELS / 8, seen.media.cluster_count]);
}
