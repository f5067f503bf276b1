//! Volumes as the shaders need them. Those without a grid are drawn from their closed form, however many there are.

use super::exclusions::{EXCLUSIONS, Exclusions};
use crate::gpu::{source, uniform};
use crate::media::detailed::Optics;
use crate::media::shape::{Shaping, rows};
use crate::{Environment, Space, Volume, VolumeShape, local};
use glam::{DMat3, DVec3, Vec3};

source!(VOLUMES = "volumes.wgsl", [EXCLUSIONS, local::BINS]);

/// The most volumes without a grid whose diffuse light is cached, as that of clouds is.
const MAX_CACHED: usize = 16;
/// The optical thickness across its narrowest way at which a volume starts to use a cache. At twice this it uses
/// nothing else.
const CACHED_THICKNESS: f64 = 0.75;

uniform! {
    VolumeUniform {
        /// Rows of the map from an offset from the camera to its cube.
        cube_x: [f32; 4],
        cube_y: [f32; 4],
        cube_z: [f32; 4],
        shaping: Shaping,
        tint: Vec3,
        extinction: f32,
        round: u32,
        /// The share of it that each pixel works out. The rest is smooth enough for the local grid.
        sharp: f32,
        /// The share of its diffuse light that comes from the cache of `cluster`.
        cached: f32,
        cluster: u32,
        center_m: Vec3,
        radius_m: f32,
        optics: Optics,
        /// The mean length of a way through it, at full extinction.
        chord_m: f32,
        /// No sight meets it sooner.
        nearest_m: f32,
        spare: [u32; 2],
    }
}

/// A volume that holds something, in metres from the origin.
#[derive(Debug, Clone, PartialEq)]
pub struct Placed {
    pub settings: Volume,
    pub center_m: DVec3,
    pub half_edges: DMat3,
    pub shaping: Shaping,
    /// How far its wisps have drifted.
    pub drift_m: DVec3,
    pub cached: f32,
    /// In the environment's list.
    pub index: usize,
    pub radius_m: f64,
    /// Across its narrowest way.
    thickness_m: f64,
    chord_m: f64,
}

#[derive(Debug, Default)]
pub struct Volumes {
    given: Option<(Vec<Volume>, Space)>,
    pub placed: Vec<Placed>,
    time_s: f64,
}

impl Placed {
    fn new(index: usize, volume: &Volume, space: &Space) -> Self {
        let settings = volume.solved().into_owned();
        let (center_m, half_edges) = settings.cube(space);
        let shaping = Shaping::new(&settings, space, half_edges);
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = half_edges;
        let corners = [x + y + z, x + y - z, x - y + z, x - y - z].map(DVec3::length);
        let cube_from_offset = half_edges.inverse();
        let width_m = |axis: usize| (2.0 - f64::from(shaping.edge[axis])) / cube_from_offset.row(axis).length();
        let falling_m = f64::from(settings.falloff).recip();
        Self {
            radius_m: corners.into_iter().fold(0.0, f64::max),
            thickness_m: (0..3).map(width_m).fold(falling_m, f64::min),
            // Four times the volume over the area (Cauchy).
            chord_m: (2.0 / (0..3).map(|axis| width_m(axis).recip()).sum::<f64>()).min(2.0 * falling_m),
            settings,
            center_m,
            half_edges,
            shaping,
            drift_m: DVec3::ZERO,
            cached: 0.0,
            index,
        }
    }

    pub fn has_grid(&self) -> bool {
        self.settings.grid.is_some()
    }

    fn thickness(&self) -> f64 {
        f64::from(self.settings.extinction) * self.thickness_m
    }

    pub fn shaping_from(&self, space: &Space, eye_m: DVec3) -> Shaping {
        self.shaping.seen_from(space, eye_m - self.center_m - self.drift_m, self.index as u32)
    }

    /// `blur_m` is what the local grid cannot resolve at a distance from the camera.
    pub fn uniform(&self, space: &Space, eye_m: DVec3, cluster: u32, blur_m: impl Fn(f64) -> f64) -> VolumeUniform {
        let Self { settings, center_m, radius_m, .. } = self;
        let [cube_x, cube_y, cube_z] = rows(self.half_edges.inverse(), center_m - eye_m);
        let finest_m = f64::from(settings.edge).min(self.thickness_m);
        let smooth = (2.0 * finest_m / blur_m(center_m.distance(eye_m) + radius_m) - 1.0).clamp(0.0, 1.0);
        let is_exact = settings.tint != [1.0; 3] || self.shaping.excluded_by != 0;
        VolumeUniform {
            cube_x,
            cube_y,
            cube_z,
            shaping: self.shaping_from(space, eye_m),
            tint: settings.tint.into(),
            extinction: settings.extinction,
            round: (settings.shape == VolumeShape::Ellipsoid).into(),
            sharp: if is_exact { 1.0 } else { 1.0 - smooth as f32 },
            cached: self.cached,
            cluster,
            center_m: (center_m - eye_m).as_vec3(),
            radius_m: *radius_m as f32,
            optics: Optics::new(settings.albedo, [settings.g, settings.back_g, settings.back_weight]),
            chord_m: self.chord_m as f32,
            nearest_m: 0.0,
            spare: [0; 2],
        }
    }
}

impl Volumes {
    pub fn update(&mut self, environment: &Environment, exclusions: &Exclusions, time_s: f64) {
        let Environment { volumes, space, .. } = environment;
        if self.given.as_ref().is_none_or(|given| (&given.0, &given.1) != (volumes, space)) {
            self.given = Some((volumes.clone(), space.clone()));
            self.place(volumes, space);
        }
        for placed in &mut self.placed {
            placed.shaping.excluded_by = exclusions.cutting(&placed.settings.name, placed.center_m, placed.radius_m);
            placed.drift_m += wind(placed) * (time_s - self.time_s);
        }
        self.time_s = time_s;
    }

    fn place(&mut self, volumes: &[Volume], space: &Space) {
        let last = std::mem::take(&mut self.placed);
        let placed = volumes.iter().enumerate().map(|(index, volume)| Placed::new(index, volume, space));
        self.placed = placed.filter(|placed| placed.settings.extinction > 0.0).collect();
        for placed in &mut self.placed {
            let earlier = last.binary_search_by_key(&placed.index, |last| last.index).ok().map(|at| &last[at]);
            let earlier = earlier.filter(|earlier| earlier.settings.name == placed.settings.name);
            placed.drift_m = earlier.map_or(wind(placed) * self.time_s, |earlier| earlier.drift_m);
        }
        let is_thick = |placed: &&mut Placed| !placed.has_grid() && placed.thickness() > CACHED_THICKNESS;
        let mut thick: Vec<_> = self.placed.iter_mut().filter(is_thick).collect();
        thick.sort_by(|a, b| (b.thickness() * b.radius_m).total_cmp(&(a.thickness() * a.radius_m)));
        for placed in thick.into_iter().take(MAX_CACHED) {
            placed.cached = (placed.thickness() / CACHED_THICKNESS - 1.0).min(1.0) as f32;
        }
    }

    pub fn has_noise(&self) -> bool {
        self.placed.iter().any(|placed| placed.shaping.noise > 0.0)
    }
}

fn wind(placed: &Placed) -> DVec3 {
    if placed.shaping.noise > 0.0 { Vec3::from(placed.settings.wind).as_dvec3() } else { DVec3::ZERO }
}
