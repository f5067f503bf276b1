//! Media too sharp for the smooth grid: cloud layers round the planet, and bodies (volumes and placed clouds).

mod atlas;
pub mod bodies;
pub mod layers;
pub mod noise;
pub mod optics;

pub use optics::Optics;

use crate::environment::Space;
use crate::gpu::{Array, Binding, Buffer, Owner, Recording, source, uniform};
use crate::local::Things;
use crate::media::Medium;
use crate::transport::eye::SITE;
use crate::{CloudLayer, Environment, Error, Grid};
use atlas::Atlas;
use bodies::{Bodies, BodyUniform, ClusterUniform, MAX_CLUSTERS, PartUniform};
use bytemuck::Zeroable;
use glam::DVec3;
use layers::{Drift, LayerUniform};

source!(
    COMMON = "common.wgsl",
    [SITE, super::shape::SHAPE, optics::OPTICS],
    [LayerUniform::wgsl, ClusterUniform::wgsl, BodyUniform::wgsl, PartUniform::wgsl, MediaUniform::wgsl],
);
source!(LAYERS = "layers.wgsl", [COMMON]);
source!(MIXTURE = "mixture.wgsl", [COMMON]);
source!(BODIES = "bodies.wgsl", [MIXTURE]);

/// The most layers whose diffuse light is cached, and the cells along each side of such a cache.
pub const CACHED_LAYERS: usize = 4;
pub const CACHE_CELLS: u32 = 128;

const MEDIA: Buffer = Buffer::of::<MediaUniform>("media", Owner::View);

uniform! {
    MediaUniform {
        layers: Array<LayerUniform, { CloudLayer::MAX }>,
        clusters: Array<ClusterUniform, MAX_CLUSTERS>,
        /// The columns of the rotation from the host's axes to the noise's.
        noise_axes: Array<[f32; 4], 3>,
        /// The layer in each slot of the cache, in x.
        cached_layers: Array<[u32; 4], CACHED_LAYERS>,
        layer_count: u32,
        cluster_count: u32,
        powder: f32,
        octaves: f32,
    }
}

/// A world's detailed media, and what they keep on the GPU.
#[derive(Debug)]
pub struct Detailed {
    drifts: Vec<Drift>,
    pub bodies: Bodies,
    grids: Atlas,
    maps: Atlas,
    /// None until the texture exists.
    has_noise: Option<bool>,
    time_s: f64,
}

impl Default for Detailed {
    fn default() -> Self {
        Self {
            drifts: Vec::new(),
            bodies: Bodies::default(),
            grids: Atlas::new("volume_grids"),
            maps: Atlas::new("weather_maps"),
            has_noise: None,
            time_s: 0.0,
        }
    }
}

/// Those media as one view sees them, relative to its camera.
#[derive(Debug, Clone, PartialEq)]
pub struct Seen {
    pub media: MediaUniform,
    bodies: Vec<BodyUniform>,
    parts: Vec<PartUniform>,
    textures: [Binding; 3],
}

impl Detailed {
    /// Brings `things` up to date as well, once nothing can be refused.
    pub fn update(
        &mut self,
        recording: &mut Recording,
        (environment, things): (&Environment, &mut Things),
        time_s: f64,
    ) -> Result<(), Error> {
        let grids = Grid::stack("volume", environment.volume_grids())?;
        let maps = Grid::stack("cloud_layer", environment.weather_images())?;
        things.update(environment, time_s);
        self.drifts = Drift::advance(&self.drifts, &environment.cloud_layers, self.time_s, time_s);
        self.bodies.update(environment, things, self.time_s, time_s);
        self.time_s = time_s;
        self.grids.replace(recording, grids);
        self.maps.replace(recording, maps);
        let needs_noise = !(self.drifts.is_empty() && environment.clouds.is_empty()) || things.volumes.has_noise();
        if self.has_noise.is_none_or(|has| needs_noise && !has) {
            self.has_noise = Some(needs_noise);
            noise::record(recording, needs_noise);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.drifts.is_empty() && self.bodies.clusters.is_empty()
    }

    /// How far the first layer has drifted, in metres along the host's axes. Shadows and history move with it.
    pub fn drift_m(&self, space: &Space) -> DVec3 {
        self.drifts.first().map_or(DVec3::ZERO, |drift| drift.along(space))
    }

    /// How fast that grows, in metres a second.
    pub fn drift_velocity(&self, space: &Space) -> DVec3 {
        self.drifts.first().map_or(DVec3::ZERO, |drift| drift.velocity(space))
    }

    /// How far every layer has drifted.
    pub fn drifts_m(&self, space: &Space) -> impl Iterator<Item = DVec3> {
        self.drifts.iter().map(|drift| drift.along(space))
    }

    pub fn seen_from(&self, environment: &Environment, medium: &Medium, position: [f64; 3]) -> Seen {
        let space = &environment.space;
        let (eye_m, place) = (space.metres_from_origin(position), space.place(&environment.sky, position));
        let axes = noise::axes(space);
        let mut media = MediaUniform {
            noise_axes: Array([0, 1, 2].map(|column| axes.col(column).as_vec3().extend(0.0).into())),
            layer_count: self.drifts.len() as u32,
            cluster_count: self.bodies.clusters.len() as u32,
            powder: environment.cloud_look.powder,
            octaves: environment.cloud_look.octaves,
            ..Zeroable::zeroed()
        };
        let foot_m = eye_m - place.up * place.height_m;
        for (slot, drift) in media.layers.0.iter_mut().zip(&self.drifts) {
            *slot = drift.uniform(space, medium.floor_m, [eye_m, foot_m, place.up], &self.maps);
        }
        layers::share_cover(&mut media.layers.0[..self.drifts.len()]);
        let layers = (0..).zip(&mut media.layers.0).take(self.drifts.len());
        for (slot, (index, layer)) in (0..CACHED_LAYERS).zip(layers.filter(|(_, layer)| layer.fibrous == 0.0)) {
            (media.cached_layers.0[slot][0], layer.cache_slot) = (index, slot as u32);
        }
        for (slot, cluster) in media.clusters.0.iter_mut().zip(&self.bodies.clusters) {
            *slot = cluster.uniform(eye_m);
        }
        let (bodies, parts) = self.bodies.uniforms(space, eye_m, &self.grids);
        let textures = [noise::NOISE, self.grids.texture(), self.maps.texture()].map(Binding::Read);
        Seen { media, bodies, parts, textures }
    }
}

impl Seen {
    fn lists(&self) -> [Buffer; 2] {
        [
            Buffer::list("bodies", "array<BodyUniform>", Owner::View, &self.bodies),
            Buffer::list("parts", "array<PartUniform>", Owner::View, &self.parts),
        ]
    }

    /// Uploads what differs from `last`.
    pub fn upload(&self, recording: &mut Recording, last: Option<&Self>) {
        let [bodies, parts] = self.lists();
        if last.is_none_or(|last| last.media != self.media) {
            recording.upload(MEDIA, &self.media);
        }
        if last.is_none_or(|last| last.bodies != self.bodies || last.parts != self.parts) {
            recording.upload_list(bodies, &self.bodies);
            recording.upload_list(parts, &self.parts);
        }
    }

    /// All that `layers.wgsl` and `bodies.wgsl` read, followed by `more`.
    pub fn bindings(&self, more: &[Binding]) -> Vec<Binding> {
        let fixed = [
            Binding::Uniform(crate::frame::VIEW_FRAME),
            Binding::Uniform(MEDIA),
            Binding::Sampler,
            Binding::TilingSampler,
        ];
        [&fixed[..], &self.lists().map(Binding::ReadBuffer), &self.textures, more].concat()
    }

    /// The count of layers to compile for. One and two are common enough to get shaders of their own.
    pub fn layer_slots(&self) -> u32 {
        if self.media.layer_count > 2 { CloudLayer::MAX as u32 } else { self.media.layer_count }
    }

    /// With their indices. The others are only there to be lit and to cast shadows.
    pub fn marched_bodies(&self) -> impl Iterator<Item = (u32, &BodyUniform)> {
        let indices = self.media.clusters.0.iter().flat_map(|cluster| cluster.first_body..cluster.end_marched);
        indices.map(|index| (index, &self.bodies[index as usize]))
    }

    /// Whether a march would meet anything.
    pub fn is_marched(&self) -> bool {
        self.media.layer_count > 0 || self.marched_bodies().next().is_some()
    }

    pub fn cached_layers(&self) -> impl Iterator<Item = &LayerUniform> {
        self.layers().iter().filter(|layer| (layer.cache_slot as usize) < CACHED_LAYERS)
    }

    pub fn layers(&self) -> &[LayerUniform] {
        &self.media.layers.0[..self.media.layer_count as usize]
    }
}
