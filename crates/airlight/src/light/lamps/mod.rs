//! Point, spot and strip lights.

pub mod shadows;
mod strip;

use crate::gpu::{Binding, Dimension, Owner, Pass, Recording, Texture, shader, source, uniform};
use crate::local::{self, LOCALS};
use crate::media::detailed::{self, Seen};
use crate::media::{self, local::volumes::VOLUMES, rgb};
use crate::{Cookie, Environment, Light, LightShader, Space, Spot};
use bytemuck::Zeroable;
use glam::{DVec3, Quat, Vec2, Vec3};
use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

source!(PROFILE = "profile.wgsl", [local::BINS], [|| shader::constants(&[("COOKIE_SIDE", Cookie::SIDE as u32)])]);
source!(PASSING = "passing.wgsl", [PROFILE, media::PHASE, crate::transport::eye::SIGHT]);
source!(UNAUTHORED = "unauthored.wgsl", []);
source!(MEDIUM = "medium.wgsl", [media::SMOOTH, detailed::BODIES]);
source!(TABLE = "table.wgsl", [local::STORE], [sizes]);
source!(TABLE_FILL = "table_fill.wgsl", [TABLE, MEDIUM, VOLUMES, detailed::LAYERS, crate::transport::eye::SIGHT]);

/// With room for the flashes of lightning.
pub const MAX: usize = Light::MAX + 64;
/// The illuminance at which a light with no range ends.
const FAINTEST_LUX: f64 = 0.02;
/// The radius of the part of a halo that pixels work out, in gaps between the local grid's rays.
const HALO_CELLS: f32 = 4.0;
/// Of one lamp's table: directions along each side of an octahedral map, and distances.
const TABLE_SIDE: u32 = 8;
const TABLE_RADII: u32 = 16;
const TABLE_COLUMNS: u32 = 32;

fn sizes() -> String {
    shader::constants(&[("TABLE_SIDE", TABLE_SIDE), ("TABLE_RADII", TABLE_RADII), ("TABLE_COLUMNS", TABLE_COLUMNS)])
}

uniform! {
    LampUniform {
        offset_m: Vec3,
        range_m: f32,
        /// Pre-exposed irradiance at a metre.
        intensity: Vec3,
        radius_m: f32,
        axis: Vec3,
        /// The cosine of the beam's rim, or -1 for a light that shines all round.
        rim: f32,
        right: Vec3,
        /// One over the span of cosines across which the beam fades.
        fade: f32,
        /// Its tint averaged over all directions.
        mean: Vec3,
        fog_gain: f32,
        /// The stops along the beam, then those across it.
        first_stop: u32,
        stops_along: u32,
        stops_across: u32,
        /// These two are 0 for none, and count from 1.
        cookie: u32,
        shader: u32,
        first_map: u32,
        end_map: u32,
        /// Its light's index in the environment.
        id: u32,
        /// How near to it a ray must pass for its pixel to work the halo out.
        halo_m: f32,
        /// The GPU fills in the rest. The optical depth to the eye, and the mean of those out to its range.
        eye_depth: f32,
        whole_depth: f32,
        /// The medium around it.
        extinction: f32,
        albedo: Vec3,
        g: f32,
    }
}

/// A world's lights.
#[derive(Debug, Default)]
pub struct Lamps {
    /// Each with its place in metres from the origin, and without exposure.
    placed: Vec<(DVec3, LampUniform)>,
    pub stops: Vec<[f32; 4]>,
    pub cookies: Vec<Cookie>,
    shaders: Vec<LightShader>,
    pub authored: Option<Arc<str>>,
}

impl Lamps {
    pub fn update(&mut self, environment: &Environment, time_s: f64) {
        let lights = &environment.lights;
        let cookies = Light::distinct(lights.iter().filter_map(Light::cookie), Cookie::MAX);
        self.cookies = cookies.into_iter().cloned().collect();
        let shaders = Light::distinct(lights.iter().filter_map(|light| light.shader.as_ref()), LightShader::MAX);
        if !shaders.iter().copied().eq(&self.shaders) {
            self.shaders = shaders.into_iter().cloned().collect();
            self.authored = (!self.shaders.is_empty()).then(|| authored_wgsl(&self.shaders).into());
        }
        self.placed.clear();
        self.stops.clear();
        let flashes = crate::particles::lightning::flashes(environment, time_s);
        for (id, light) in (0..).zip(lights.iter().chain(&flashes)) {
            self.place(id, light, &environment.space);
        }
    }

    fn place(&mut self, id: u32, light: &Light, space: &Space) {
        let intensity = light.irradiance_at_a_metre(space);
        if intensity == DVec3::ZERO {
            return;
        }
        let reach_m = (intensity.max_element() * f64::from(space.lux_per_unit) / FAINTEST_LUX).sqrt();
        let mut lamp = LampUniform {
            range_m: light.range.unwrap_or(reach_m.clamp(0.01, 1e5) as f32),
            intensity: intensity.as_vec3(),
            radius_m: light.radius,
            axis: Vec3::Z,
            rim: -1.0,
            right: Vec3::X,
            mean: Vec3::ONE,
            fog_gain: light.fog_gain,
            first_stop: self.stops.len() as u32,
            stops_along: light.ramp.len() as u32,
            cookie: slot(&self.cookies, light.cookie().filter(|cookie| cookie.mean() != Vec3::ONE)),
            shader: slot(&self.shaders, light.shader.as_ref()),
            id,
            ..Zeroable::zeroed()
        };
        self.stops.extend(light.ramp.iter().map(|stop| Vec3::from(stop.color).extend(stop.distance).to_array()));
        if let Some(spot) = &light.spot {
            lamp = lamp.narrowed(spot, space);
            let stops = spot.ramp.iter().map(|stop| Vec3::from(stop.color).extend(stop.angle.to_radians()).to_array());
            self.stops.extend(stops);
        }
        let place_m = space.metres_from_origin(light.position);
        if light.path.is_empty() {
            return self.placed.push((place_m, lamp));
        }
        let (beads_m, spacing_m) = strip::beads(&light.path);
        lamp.intensity /= Light::STRIP_COUNT as f32;
        lamp.radius_m = lamp.radius_m.max(0.6 * spacing_m as f32);
        self.placed.extend(beads_m.map(|bead_m| (place_m + bead_m, lamp)));
    }

    pub fn spheres(&self) -> impl Iterator<Item = (DVec3, f64)> {
        self.placed.iter().map(|(place_m, lamp)| (*place_m, lamp.range_m.into()))
    }

    /// `cell` is that of the local grid, and `maps` holds each shadowed light's maps by its index.
    pub fn uniforms(
        &self,
        eye_m: DVec3,
        exposure: f32,
        cell: Vec2,
        maps: &HashMap<u32, Range<u32>>,
    ) -> Vec<LampUniform> {
        let uniform = |(place_m, lamp): &(DVec3, LampUniform)| {
            let offset_m = (place_m - eye_m).as_vec3();
            let Range { start: first_map, end: end_map } = maps.get(&lamp.id).cloned().unwrap_or_default();
            // A narrow beam is left to the grid only where it has grown as wide.
            let cells = HALO_CELLS * (0.6 * lamp.rim / (1.000_001 - lamp.rim * lamp.rim).sqrt()).clamp(1.0, 6.0);
            let halo_m = cells * cell.x + (cells * cell.y).min(0.5) * offset_m.length();
            let intensity = (lamp.intensity * exposure).min(Vec3::splat(1e20));
            LampUniform { offset_m, intensity, first_map, end_map, halo_m: halo_m.min(lamp.range_m), ..*lamp }
        };
        self.placed.iter().map(uniform).collect()
    }
}

impl LampUniform {
    fn narrowed(self, spot: &Spot, space: &Space) -> Self {
        let (zenith, north) = (space.zenith().as_vec3(), space.north().as_vec3());
        let axis = spot.direction.map_or(-zenith, |way| rgb(way).normalize().as_vec3());
        let right = axis.cross(if axis.dot(zenith).abs() > 0.9999 { north } else { zenith }).normalize();
        let [inner, rim] = [spot.inner_angle, spot.outer_angle].map(|degrees| f64::from(degrees).to_radians().cos());
        // The fade is a square, whose mean is a third. Stops count alike, which is near enough for diffuse light.
        let share = (0.5 * (1.0 - inner + (inner - rim) / 3.0)) as f32;
        let ramp = spot.ramp.iter().map(|stop| Vec3::from(stop.color) / spot.ramp.len() as f32).reduce(|a, b| a + b);
        Self {
            axis,
            rim: rim as f32,
            right: Quat::from_axis_angle(axis, spot.roll.to_radians()) * right,
            fade: (inner - rim).max(1e-3 * (1.0 - rim)).recip() as f32,
            mean: share * ramp.unwrap_or(Vec3::ONE) * spot.cookie.as_ref().map_or(Vec3::ONE, Cookie::mean),
            // A pattern takes other samples, so a neutral one must not count.
            stops_across: if spot.ramp.iter().all(|stop| stop.color == [1.0; 3]) { 0 } else { spot.ramp.len() as u32 },
            ..self
        }
    }
}

fn slot<T: PartialEq>(all: &[T], wanted: Option<&T>) -> u32 {
    all.iter().position(|item| Some(item) == wanted).map_or(0, |index| index as u32 + 1)
}

/// What takes the place of `unauthored.wgsl`.
fn authored_wgsl(shaders: &[LightShader]) -> String {
    let mut text = String::new();
    let mut choice = "fn authored_tint(slot: u32, position: vec3f) -> vec3f {\n".to_owned();
    for (slot, shader) in (1..).zip(shaders) {
        let (source, name) = shader.wgsl(slot);
        text += &source;
        let _ = writeln!(choice, "if slot == {slot}u {{ return {name}(position, frame.local.time_s); }}");
    }
    text + &choice + "return vec3f(1.0);\n}\n"
}

/// The medium in each direction from each lamp. It grows in steps, so that a varying count seldom makes a new one.
pub fn table(lamp_count: u32) -> Texture {
    let rows = lamp_count.div_ceil(TABLE_COLUMNS).next_power_of_two().min((MAX as u32).div_ceil(TABLE_COLUMNS));
    Texture::new("lamp_table", Owner::View, Dimension::D3, [TABLE_COLUMNS * TABLE_SIDE, rows * TABLE_SIDE, TABLE_RADII])
}

pub fn record_table(recording: &mut Recording, lamp_count: u32, seen: &Seen, excluding: bool) {
    let bindings = seen.bindings(&[Binding::WriteBuffer(LOCALS), Binding::Write(table(lamp_count))]);
    let pass = Pass::new("lamp surroundings", &TABLE_FILL, "main", &bindings);
    recording.dispatch(pass.with("DETAILED", seen.is_marched()).with("EXCLUDING", excluding), [lamp_count, 1, 1]);
}
