//! Volumes, lamps and exclusions as one view sees them: relative to its camera, and binned.

pub mod store;

pub use store::{LOCALS, STORE};

use crate::frame::{FrameUniform, VIEW_FRAME};
use crate::gpu::{Binding, Pass, Recording, shader, source, uniform};
use crate::light::host_shadows::MapUniform;
use crate::light::lamps::shadows::LampShadows;
use crate::light::lamps::{LampUniform, Lamps};
use crate::media::detailed::bodies::Bodies;
use crate::media::local::exclusions::{ExclusionUniform, Exclusions};
use crate::media::local::volumes::{VolumeUniform, Volumes};
use crate::transport::eye::{Eye, ORTHOGRAPHIC};
use crate::transport::{detail, local::SIZE};
use crate::{Cookie, Environment, Error};
use bytemuck::Zeroable;
use glam::{DVec3, UVec2, Vec2, Vec3};
use std::sync::Arc;

source!(BINS = "bins.wgsl", [STORE], [sizes]);
source!(BIN_FILL = "bin_fill.wgsl", [BINS, detail::PLACE]);

/// The rays of the local grid along each side of a tile.
pub const TILE_RAYS: u32 = 4;
const SHADOW_TILES: u32 = 32;
const _: () = assert!((SIZE[0] / TILE_RAYS) * (SIZE[1] / TILE_RAYS) + SIZE[2] < store::BINS);
const _: () = assert!(SHADOW_TILES * SHADOW_TILES <= store::BINS);
/// The pixels between rays, over the fourth root of the view's pixels: 12 at 1080p, and 7 at 360p.
const RAY_SPACING: f32 = 0.316;

fn sizes() -> String {
    shader::constants(&[("TILE_RAYS", TILE_RAYS), ("SHADOW_TILES", SHADOW_TILES), ("LOCAL_SLICES", SIZE[2])])
}

uniform! {
    /// All zero when nothing is local.
    Local {
        /// Rows of the map from an offset to a place from 0 to 1 among the volumes, as the key light sees them.
        shadow_x: [f32; 4],
        shadow_y: [f32; 4],
        /// Of the local grid, across and down.
        rays: Vec2,
        /// The gap between its rays at the camera, and that gap's growth per metre.
        cell: Vec2,
        /// Its slices are even well within `even_m` from the start, and grow in proportion beyond that.
        start_m: f32,
        even_m: f32,
        slices_per_octave: f32,
        time_s: f32,
        volume_count: u32,
        /// The volumes that pixels work out come first, nearest first.
        sharp_count: u32,
        lamp_count: u32,
        bin_words: u32,
        exclusion_count: u32,
        /// A bit for each exclusion that removes fog, clouds or any volume.
        excluding_air: u32,
        unused: u32,
        /// A bit for each exclusion that removes these media.
        excluding_water: u32,
        excluding_fog: u32,
        excluding_clouds: u32,
        excluding_volumes: u32,
        excluding_particles: u32,
    }
}

/// A world's local things, in metres from the origin.
#[derive(Debug, Default)]
pub struct Things {
    pub exclusions: Exclusions,
    pub volumes: Volumes,
    lamps: Lamps,
    time_s: f64,
}

/// The lists that one view's buffer gets.
#[derive(Debug, Default, PartialEq)]
pub struct Lists {
    volumes: Vec<VolumeUniform>,
    lamps: Vec<LampUniform>,
    exclusions: Vec<ExclusionUniform>,
    planes: Vec<[f32; 4]>,
    stops: Vec<[f32; 4]>,
    maps: Vec<MapUniform>,
    cookies: Vec<Cookie>,
    /// The lights' own WGSL.
    pub authored: Option<Arc<str>>,
}

impl Things {
    pub fn update(&mut self, environment: &Environment, time_s: f64) {
        self.exclusions.update(environment);
        self.volumes.update(environment, &self.exclusions, time_s);
        self.lamps.update(environment, time_s);
        self.time_s = time_s;
    }

    pub fn seen_from(
        &self,
        (environment, bodies): (&Environment, &Bodies),
        frame: &FrameUniform,
        position: [f64; 3],
        shadows: Option<LampShadows>,
        ray_gap: f32,
    ) -> Result<(Local, Lists), Error> {
        let (space, eye) = (&environment.space, &frame.eye);
        let eye_m = space.metres_from_origin(position);
        let drawn = || self.volumes.placed.iter().filter(|placed| !placed.has_grid());
        let spheres = drawn().map(|placed| (placed.center_m, placed.radius_m)).chain(self.lamps.spheres());
        let mut local = Local::spanning(eye, ray_gap, spheres.map(|(center_m, radius_m)| (center_m - eye_m, radius_m)));

        let uniform = |placed: &crate::media::local::volumes::Placed| {
            placed.uniform(space, eye_m, bodies.cluster_of(placed), |distance_m| local.blur_m(distance_m as f32).into())
        };
        let mut volumes: Vec<_> = drawn().map(uniform).collect();
        volumes.iter_mut().for_each(|volume| {
            volume.nearest_m = distance_along_sights(eye, volume.center_m.into()) as f32 - volume.radius_m
        });
        // Keys are sorted in place of the large items. Bits sort as floats do once those are not negative.
        let least_m = volumes.iter().map(|volume| volume.nearest_m).fold(0.0, f32::min);
        volumes.sort_by_cached_key(|volume| (volume.sharp == 0.0, (volume.nearest_m - least_m).to_bits()));
        let (ranges, maps) = shadows.map_or(Ok(Default::default()), |maps| maps.uniforms(environment, position))?;
        let lamps = self.lamps.uniforms(eye_m, eye.pre_exposure, local.cell, &ranges);
        let (exclusions, planes) = self.exclusions.uniforms(eye_m);

        [local.shadow_x, local.shadow_y] =
            shadow_rows(&volumes, frame.lights.0[frame.shadows.key as usize].direction, eye.up);
        (local.volume_count, local.lamp_count) = (volumes.len() as u32, lamps.len() as u32);
        local.sharp_count = volumes.partition_point(|volume| volume.sharp > 0.0) as u32;
        local.exclusion_count = exclusions.len() as u32;
        local.bin_words = local.volume_count.max(local.lamp_count).div_ceil(32);
        [
            local.excluding_fog,
            local.excluding_clouds,
            local.excluding_volumes,
            local.excluding_particles,
            local.excluding_water,
        ] = crate::Exclusion::MEDIA.map(|medium| self.exclusions.removing(medium));
        let named = self.volumes.placed.iter().fold(0, |bits, placed| bits | placed.shaping.excluded_by);
        local.excluding_air = local.excluding_fog | local.excluding_clouds | local.excluding_volumes | named;
        let Lamps { stops, cookies, authored, .. } = &self.lamps;
        if authored.is_some() {
            local.time_s = self.time_s.rem_euclid(4096.0) as f32;
        }
        let (stops, cookies, authored) = (stops.clone(), cookies.clone(), authored.clone());
        Ok((local, Lists { volumes, lamps, exclusions, planes, stops, maps, cookies, authored }))
    }
}

impl Local {
    /// A grid that holds these spheres about the camera. It does not depend on where the camera looks.
    fn spanning(eye: &Eye, ray_gap: f32, spheres: impl Iterator<Item = (DVec3, f64)>) -> Self {
        let parallel = eye.projection == ORTHOGRAPHIC;
        let spans = spheres.map(|(offset_m, radius_m)| {
            let middle_m = distance_along_sights(eye, offset_m);
            DVec3::new(middle_m - radius_m, middle_m, -(middle_m + radius_m))
        });
        let Some(least) = spans.reduce(DVec3::min) else { return Self::zeroed() };
        let [first_m, nearest_m, end_m] = [least.x, least.y, -least.z].map(|metres| metres.min(1e9) as f32);
        let start_m = first_m.max(if parallel { eye.media_start_m } else { eye.media_start_m.max(0.0) });
        let length_m = (end_m - start_m).max(1e-3 + 1e-4 * start_m.abs());
        let even_m = (start_m + 0.25 * nearest_m).max((length_m / 256.0).min(4.0)).min(10.0 * length_m);
        let even_m = if parallel { 10.0 * length_m } else { even_m };

        let spacing = RAY_SPACING * ray_gap * eye.size.element_product().powf(0.25);
        let rays = (eye.size / spacing).as_uvec2().clamp(UVec2::splat(16), UVec2::new(SIZE[0], SIZE[1]));
        let rays = rays.map(|count| count.next_multiple_of(TILE_RAYS)).as_vec2();
        let widths = match eye.projection {
            crate::transport::eye::EQUIRECTANGULAR => Vec2::new(2.0, 1.0) * std::f32::consts::PI,
            _ => 2.0 * Vec2::new(eye.across.length(), eye.upward.length()),
        };
        Self {
            rays,
            cell: (widths / (rays - 1.0)).max_element() * if parallel { Vec2::X } else { Vec2::Y },
            start_m,
            even_m,
            slices_per_octave: (SIZE[2] - 1) as f32 / (1.0 + length_m / even_m).log2(),
            ..Zeroable::zeroed()
        }
    }

    /// The greater of a slice's length and of four gaps between rays.
    fn blur_m(&self, distance_m: f32) -> f32 {
        let slice_m = ((distance_m - self.start_m).max(0.0) + self.even_m) * 0.7 / self.slices_per_octave;
        slice_m.max(4.0 * (self.cell.x + self.cell.y * distance_m))
    }

    /// Whether any exclusion cuts into air, clouds or volumes. The hulls of boats do not.
    pub fn is_excluding(&self) -> bool {
        self.excluding_air != 0
    }

    pub fn has_grid(&self) -> bool {
        self.bin_words > 0
    }
}

fn distance_along_sights(eye: &Eye, offset_m: DVec3) -> f64 {
    if eye.projection != ORTHOGRAPHIC {
        return offset_m.length();
    }
    (offset_m - eye.centre.as_dvec3()).dot(eye.ray.as_dvec3().normalize())
}

fn shadow_rows(volumes: &[VolumeUniform], light: Vec3, up: Vec3) -> [[f32; 4]; 2] {
    // Volumes mostly lie spread over the ground, so one axis is kept level.
    let (first, second) = light.any_orthonormal_pair();
    let side = light.cross(up).try_normalize().map_or([first, second], |side| [side, light.cross(side)]);
    side.map(|axis| {
        let spans = volumes.iter().map(|volume| Vec2::new(1.0, -1.0) * volume.center_m.dot(axis) - volume.radius_m);
        let Some(least) = spans.reduce(Vec2::min) else { return [0.0; 4] };
        (axis.extend(-least.x) / (-least.y - least.x).max(1e-3)).into()
    })
}

impl Lists {
    pub fn lamp_offsets_m(&self) -> impl Iterator<Item = Vec3> {
        self.lamps.iter().map(|lamp| lamp.offset_m)
    }

    pub fn has_lamp_maps(&self) -> bool {
        !self.maps.is_empty()
    }

    /// Uploads what differs from `last`, and bins it.
    pub fn record(&self, recording: &mut Recording, last: Option<&Self>) {
        macro_rules! upload {
            ($($list:ident: $field:ident),*) => {$(
                if !self.$field.is_empty() && last.is_none_or(|last| last.$field != self.$field) {
                    store::$list.upload(recording, &self.$field);
                }
            )*};
        }
        upload!(VOLUMES: volumes, LAMPS: lamps, EXCLUSIONS: exclusions, PLANES: planes, STOPS: stops, MAPS: maps);
        if !self.cookies.is_empty() && last.is_none_or(|last| last.cookies != self.cookies) {
            store::COOKIES.upload(recording, &self.cookies.iter().map(Cookie::texels).collect::<Vec<_>>().concat());
        }
        if !(self.volumes.is_empty() && self.lamps.is_empty()) {
            let bindings = [Binding::Uniform(VIEW_FRAME), Binding::WriteBuffer(LOCALS)];
            let pass = Pass::new("local bins", &BIN_FILL, "main", &bindings);
            recording.dispatch(pass, [store::BINS, store::BIN_KINDS, 1]);
        }
    }
}
