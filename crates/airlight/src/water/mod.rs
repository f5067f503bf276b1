//! Water: a boundary, with one more medium behind it.
//!
//! Nothing here is simulated from frame to frame. Waves, surf, foam and wakes follow from the settings and the time, so
//! any frame can be drawn alone and a server with no GPU gets the same sea.

pub mod below;
pub mod body;
pub mod disturbance;
mod erosion;
pub mod optics;
mod query;
pub mod river;
mod shore;
pub mod uniforms;
pub mod view;
pub mod waves;

pub use query::{WaterPoint, WaterSurface};

use crate::frame::{FrameUniform, VIEW_FRAME};
use crate::gpu::{Array, Binding, Command, Recording, shader, source, uniform};
use crate::local::store;
use crate::transport::eye::{Eye, ORTHOGRAPHIC, PERSPECTIVE};
use crate::{Environment, Space};
use body::{Body, Footing};
use bytemuck::Zeroable;
use disturbance::Disturbances;
use glam::{DMat3, DVec2, DVec3, Vec2, Vec3};
use shore::Shore;
use std::sync::Arc;
use uniforms::WaterUniform;

source!(RIVER = "river.wgsl", [store::STORE, shader::MATH], [codes]);
source!(BODY = "body.wgsl", [RIVER, waves::TILE]);
source!(ANY = "any.wgsl", []);
source!(FRESNEL = "fresnel.wgsl", [optics::MEDIUM]);
source!(
    DEPTH = "depth.wgsl",
    [BODY, crate::light::shadow::LAYOUT, crate::media::local::exclusions::EXCLUSIONS],
    [below::map_sizes]
);

/// In metres a second squared.
pub const GRAVITY: f64 = 9.81;
/// Where the camera is: clear of all water, within reach of the nearest one's waves, or below them.
const DRY: u32 = 0;
const AWASH: u32 = 1;
const SUNK: u32 = 2;
/// Flat water is shaded from above at half the resolution of a picture that is at least this tall.
const LEAST_COARSE_ROWS: f32 = 720.0;

fn codes() -> String {
    shader::constants(&[
        ("LAKE", uniforms::LAKE),
        ("RIVER", uniforms::RIVER),
        ("DRY", DRY),
        ("AWASH", AWASH),
        ("SUNK", SUNK),
        ("STRETCH_VECTORS", river::STRETCH_VECTORS as u32),
        ("PATTERN_PERIOD_M", uniforms::PATTERN_PERIOD_M),
    ])
}

uniform! {
    /// All zero when there is no water.
    Waters {
        /// For each of the nested maps of heights: the camera's place from its middle, and its texels in a metre.
        maps: Array<[f32; 4], 3>,
        count: u32,
        /// The water that the camera is in, or else is nearest to. The next two are of that one.
        nearest: u32,
        immersion: u32,
        eye_height_m: f32,
        /// How far out a sight's side of the surface is decided.
        port_m: f32,
        /// Of each pixel's march. With none the surface is flat.
        steps: u32,
        /// Across and down.
        nodes: Vec2,
        /// A pixel's width at the camera, and its growth per metre.
        footprint: Vec2,
        has_caustics: u32,
        /// 1 if any lamp may be under water.
        has_sunk_lamps: u32,
        /// The width in pixels of a texel of the water layer: 1 or 2.
        texel_pixels: u32,
        spare: u32,
        unused: Vec2,
    }
}

/// A world's waters.
#[derive(Debug, Default)]
pub struct Seas {
    pub bodies: Vec<Body>,
    pub disturbances: Disturbances,
    waves: waves::Waves,
    /// The shore that the GPU holds, and its size.
    shore: Option<(Option<Arc<Shore>>, [usize; 2])>,
    time_s: f64,
}

/// What one view's buffers get.
#[derive(Debug, Default, PartialEq)]
pub struct Seen {
    waters: Vec<WaterUniform>,
    points: Vec<[f32; 4]>,
    /// What `height.wgsl` reads.
    waves: Vec<Binding>,
    /// With the seas, this tells whether the waves have changed.
    time_s: f64,
    states: Vec<waves::spectrum::SeaState>,
}

pub fn smoothstep(from: f64, to: f64, value: f64) -> f64 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// East and north, of what comes from an azimuth.
fn heading_from(azimuth: f32) -> DVec2 {
    -DVec2::from(f64::from(azimuth).to_radians().sin_cos())
}

/// East, north and up.
pub fn flat_axes(space: &Space) -> DMat3 {
    DMat3::from_cols(DVec3::X, space.north(), space.zenith())
}

/// The water that a point is in, or else the one whose surface is nearest under it.
fn nearest(bodies: &[Body], point_m: DVec3) -> Option<(usize, Footing)> {
    let over = bodies.iter().enumerate().filter_map(|(index, body)| Some((index, body.footing(point_m)?)));
    let over = over.filter(|(index, footing)| footing.height_m > -bodies[*index].depth_m());
    over.min_by_key(|(_, footing)| (footing.height_m > 0.0, footing.height_m.abs().to_bits()))
}

impl Seas {
    pub fn update(&mut self, recording: &mut Recording, environment: &Environment, time_s: f64) {
        self.bodies = Body::all(environment, &self.bodies);
        self.disturbances = Disturbances::new(environment, &self.bodies, time_s);
        self.time_s = time_s;
        if self.bodies.is_empty() {
            return;
        }
        self.waves.update(recording, &self.bodies, time_s);
        let shore = self.bodies.iter().find_map(|body| body.shore.clone());
        if self.shore.as_ref().is_none_or(|(last, _)| last.as_ref().map(Arc::as_ptr) != shore.as_ref().map(Arc::as_ptr))
        {
            let size = shore.as_ref().map_or([1; 2], |shore| shore.size);
            recording.commands.push(match &shore {
                Some(shore) => Command::UploadTexels { texture: Shore::texture(size), texels: shore.texels.clone() },
                None => Command::Create(Shore::texture(size)),
            });
            self.shore = Some((shore, size));
        }
    }

    /// The maps of heights lie about `mapped_m`, and `steps` are those of each pixel's march.
    pub fn seen_from(&self, eye: &Eye, [eye_m, mapped_m]: [DVec3; 2], steps: u32) -> (Waters, Seen) {
        let Some((_, shore_size)) = self.shore.as_ref().filter(|_| !self.bodies.is_empty()) else {
            return (Waters::zeroed(), Seen::default());
        };
        let textures = [self.waves.texture(), Shore::texture(*shore_size)].map(Binding::Read);
        let waves = [&textures[..], &[Binding::Sampler, Binding::TilingSampler]].concat();
        let mut seen = Seen { waves, time_s: self.time_s, ..Seen::default() };
        for (index, body) in self.bodies.iter().enumerate() {
            let start = seen.points.len() as u32;
            seen.points.extend(body.points());
            let mut own =
                body.uniform(eye_m, self.time_s, self.waves.first_layer(&body.sea), [start, seen.points.len() as u32]);
            own.reach_m += self.disturbances.reach_m(index) as f32;
            seen.waters.push(own);
            seen.states.push(body.sea.state);
        }

        let found = nearest(&self.bodies, eye_m);
        let by_distance = || (0..self.bodies.len()).min_by_key(|&index| seen.distance_m(index).to_bits()).unwrap_or(0);
        let index = found.map_or_else(by_distance, |(index, _)| index);
        let own = &seen.waters[index];
        let port_m = if eye.projection == PERSPECTIVE { (1.5 * eye.near_m()).clamp(0.12, 1.0) } else { 0.1 };
        let eye_height_m = found.map_or(own.height_m, |(_, footing)| footing.height_m as f32);
        let immersion = match found {
            Some(_) if eye_height_m.abs() <= own.reach_m + port_m && eye.projection != ORTHOGRAPHIC => AWASH,
            Some(_) if eye_height_m < 0.0 => SUNK,
            _ => DRY,
        };
        let map = |level: usize| {
            let texel_m = below::FINEST_TEXEL_M * f64::from(below::MAP_GROWTH.pow(level as u32));
            let [place_m, mapped_m] = [eye_m, mapped_m].map(|point_m| self.bodies[index].chart_m(point_m));
            let from_middle_m = mapped_m.rem_euclid(DVec2::splat(texel_m)) + (place_m - mapped_m);
            from_middle_m.extend(texel_m.recip()).extend(0.0).as_vec4().into()
        };
        let is_coarse =
            steps == 0 && immersion == DRY && eye.projection == PERSPECTIVE && eye.size.y >= LEAST_COARSE_ROWS;
        let texel_pixels = 1 + u32::from(is_coarse);
        let waters = Waters {
            maps: Array(std::array::from_fn(map)),
            count: self.bodies.len() as u32,
            nearest: index as u32,
            immersion,
            eye_height_m,
            port_m,
            steps,
            nodes: view::node_counts(eye.size),
            footprint: match eye.projection {
                ORTHOGRAPHIC => Vec2::X * 2.0 * eye.upward.length() / eye.size.y,
                _ => Vec2::Y * eye.pixel_angle * texel_pixels as f32,
            },
            texel_pixels,
            has_caustics: (own.caustic < own.cascade_count).into(),
            ..Zeroable::zeroed()
        };
        (waters, seen)
    }
}

impl Seen {
    /// Roughly how far the camera is from a water.
    fn distance_m(&self, index: usize) -> f32 {
        let own = &self.waters[index];
        let stride = if own.shape == uniforms::RIVER { river::STRETCH_VECTORS } else { 1 };
        let points = self.points[own.first_point as usize..own.end_point as usize].iter().step_by(stride);
        let to_point_m =
            |&[east, north, up, _]: &[f32; 4]| own.eye_m.extend(own.height_m).distance(Vec3::new(east, north, up));
        points.map(to_point_m).reduce(f32::min).unwrap_or(own.height_m.abs())
    }

    /// Whether a point may be under the mean surface of any water.
    pub fn may_cover(&self, offset_m: Vec3) -> bool {
        let height_m = |own: &WaterUniform| own.height_m + (own.lift + own.curve * offset_m).dot(offset_m);
        self.waters.iter().any(|own| own.shape == uniforms::RIVER || height_m(own) <= 0.0)
    }

    /// Uploads what differs from `last`.
    pub fn upload(&self, recording: &mut Recording, last: Option<&Self>) {
        if self.waters.is_empty() {
            return;
        }
        let (offset, bytes) = (size_of::<FrameUniform>() as u64, bytemuck::cast_slice(&self.waters).to_vec());
        recording.commands.push(Command::Upload { buffer: VIEW_FRAME, offset, bytes });
        if !self.points.is_empty() && last.is_none_or(|last| last.points != self.points) {
            store::WATER_POINTS.upload(recording, &self.points);
        }
    }

    /// Makes what hosts' shaders read, unless that `is_shared`.
    pub fn record(&self, recording: &mut Recording, frame: &FrameUniform, is_shared: bool) {
        below::record(recording, &self.waves, frame.waters.has_caustics != 0, is_shared);
    }
}
