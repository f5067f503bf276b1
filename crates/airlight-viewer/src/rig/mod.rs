//! The free camera. It works in the stage's terrain space: metres east, up and south of the scene's origin.

use crate::{document::Document, simulation::Moment};
use airlight_io::{CameraProjection, CameraSettings};
use airlight_stage::{host_position, terrain_position};
use glam::{DMat3, DVec2, DVec3};

/// How far above terrain the camera stays.
const CLEARANCE_M: f64 = 0.5;
const REACH_M: [f64; 2] = [0.05, 3e7];
/// Where the view meets nothing, it turns about a point this far away.
const OPEN_REACH_M: f64 = 500.0;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Mode {
    /// Turns about itself.
    #[default]
    Fly,
    /// Turns about what it looks at.
    Orbit,
}

/// One frame's input.
#[derive(Default, PartialEq)]
pub struct Gesture {
    /// Right and down, in heights of the picture.
    pub turn: DVec2,
    pub pan: DVec2,
    /// Right, up and forward, in seconds at the usual speed.
    pub travel_s: DVec3,
    /// The logarithm of how much closer to come.
    pub zoom: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    pub position_m: DVec3,
    pub azimuth_deg: f64,
    pub pitch_deg: f64,
    /// The distance to what it looks at.
    pub reach_m: f64,
    pub speed_m_per_s: f64,
    mode: Mode,
    ortho_scale: f64,
}

impl Pose {
    /// Where the scene's own camera is.
    pub fn of(moment: &Moment) -> Self {
        let (camera, space) = (&moment.scene.camera, &moment.scene.environment.space);
        let mut pose = Self {
            position_m: terrain_position(space, camera.camera(space, 1.0).position),
            azimuth_deg: camera.azimuth,
            pitch_deg: camera.pitch,
            reach_m: OPEN_REACH_M,
            speed_m_per_s: 0.0,
            mode: Mode::Orbit,
            ortho_scale: camera.ortho_scale,
        };
        pose.refocus(moment);
        let height_m = pose.position_m.y - moment.scenery.ground_m(pose.position_m.x, pose.position_m.z).unwrap_or(0.0);
        pose.speed_m_per_s = 0.5 * pose.reach_m.min(height_m.abs() + 10.0).max(0.1 * height_m);
        pose
    }

    /// Sets the reach to the models if they are ahead, or else to the ground in the middle of the picture.
    fn refocus(&mut self, moment: &Moment) {
        let to_models = moment
            .scenery
            .model_bounds_m()
            .map(|[low, high]| 0.5 * (DVec3::from(low) + DVec3::from(high)) - self.position_m);
        let models_m = to_models.filter(|offset| offset.angle_between(self.forward()) < 0.5).map(DVec3::length);
        let distances_m = std::iter::successors(Some(0.5), |metres| Some(metres * 1.02));
        let ground_m = distances_m.take_while(|metres| *metres < 2e4).find(|metres| {
            let point = self.position_m + self.forward() * *metres;
            moment.scenery.ground_m(point.x, point.z).is_some_and(|ground_m| point.y < ground_m)
        });
        self.reach_m = models_m.or(ground_m).unwrap_or(OPEN_REACH_M).clamp(REACH_M[0], REACH_M[1]);
    }

    fn forward(&self) -> DVec3 {
        -self.axes().z_axis
    }

    pub fn pivot_m(&self) -> DVec3 {
        self.position_m + self.forward() * self.reach_m
    }

    fn axes(&self) -> DMat3 {
        DMat3::from_rotation_y(-self.azimuth_deg.to_radians()) * DMat3::from_rotation_x(self.pitch_deg.to_radians())
    }

    pub fn follow(&mut self, gesture: &Gesture, mode: Mode, moment: &Moment) {
        if std::mem::replace(&mut self.mode, mode) != mode {
            self.refocus(moment);
        }
        let (pivot_m, fov_rad) = (self.pivot_m(), fov_rad(&moment.scene.camera));
        let turn_deg = gesture.turn * if mode == Mode::Orbit { 180.0 } else { 1.5 * fov_rad.to_degrees() };
        self.azimuth_deg = (self.azimuth_deg + turn_deg.x).rem_euclid(360.0);
        self.pitch_deg = (self.pitch_deg - turn_deg.y).clamp(-90.0, 90.0);
        if mode == Mode::Orbit {
            self.reach_m = (self.reach_m * (-gesture.zoom).exp()).clamp(REACH_M[0], REACH_M[1]);
            self.position_m = pivot_m - self.forward() * self.reach_m;
        } else {
            self.speed_m_per_s = (self.speed_m_per_s * gesture.zoom.exp()).clamp(0.01, 1e7);
        }
        if moment.scene.camera.projection == CameraProjection::Orthographic {
            self.ortho_scale = (self.ortho_scale * (-gesture.zoom).exp()).clamp(1e-3, 1e9);
        }
        let (axes, travel_m) = (self.axes(), gesture.travel_s * self.speed_m_per_s);
        let pan_m = gesture.pan * 2.0 * self.reach_m * (0.5 * fov_rad).tan();
        self.position_m += axes * DVec3::new(travel_m.x - pan_m.x, pan_m.y, -travel_m.z) + DVec3::Y * travel_m.y;
        self.stay_above_terrain(moment);
    }

    /// Steps back from the models, or else from the terrain or the volumes, until all of them show.
    pub fn frame(&mut self, moment: &Moment) -> bool {
        let Some((centre_m, radius_m)) = subject(moment) else { return false };
        self.pitch_deg = -15.0;
        self.reach_m = (radius_m / (0.5 * fov_rad(&moment.scene.camera)).sin()).clamp(REACH_M[0], REACH_M[1]);
        (self.speed_m_per_s, self.mode) = (0.3 * self.reach_m, Mode::Orbit);
        self.position_m = centre_m - self.forward() * self.reach_m;
        self.stay_above_terrain(moment);
        true
    }

    fn stay_above_terrain(&mut self, moment: &Moment) {
        let scenery = &moment.scenery;
        if let Some(ground_m) = scenery.terrain().and_then(|_| scenery.ground_m(self.position_m.x, self.position_m.z)) {
            self.position_m.y = self.position_m.y.max(ground_m + CLEARANCE_M);
        }
    }

    /// The scene's lens, from here.
    pub fn camera(&self, moment: &Moment) -> CameraSettings {
        let mut camera = moment.scene.camera.clone();
        camera.position = Some(host_position(&moment.scene.environment.space, self.position_m));
        (camera.azimuth, camera.pitch, camera.ortho_scale) = (self.azimuth_deg, self.pitch_deg, self.ortho_scale);
        camera
    }

    /// Makes this the scene's camera. One that is keyframed gets a key.
    pub fn keep(&self, document: &mut Document, moment: &Moment) {
        let (camera, space) = (self.camera(moment), &moment.scene.environment.space);
        let rounded = |value: f64, steps: f64| (value * steps).round() / steps;
        let steps_per_unit = 10f64.powf((1e3 * space.metres_per_unit).log10().ceil().max(0.0));
        let position = camera.position.unwrap_or_default().map(|units| rounded(units, steps_per_unit));
        document.unset("camera.transform");
        (0..document.count("model")).for_each(|index| document.unset(&format!("model.{index}.camera")));
        let mut set = |key, value: toml::Value| document.set_at(key, &value, moment.time_s);
        set("camera.position", position.to_vec().into());
        // The turn nearest to the scene's own, so that a key does not send the camera the long way round.
        let turns = ((moment.scene.camera.azimuth - camera.azimuth) / 360.0).round();
        set("camera.azimuth", rounded(camera.azimuth + 360.0 * turns, 100.0).into());
        set("camera.pitch", rounded(camera.pitch, 100.0).into());
        if camera.roll != 0.0 {
            set("camera.roll", rounded(camera.roll, 100.0).into());
        }
        if camera.projection == CameraProjection::Orthographic {
            set("camera.ortho_scale", rounded(camera.ortho_scale, 1e3).into());
        }
    }
}

/// The centre and the radius of what there is to look at.
fn subject(moment: &Moment) -> Option<(DVec3, f64)> {
    if let Some([low, high]) = moment.scenery.model_bounds_m().map(|corners| corners.map(DVec3::from)) {
        return Some((0.5 * (low + high), 0.55 * low.distance(high)));
    }
    let environment = &moment.scene.environment;
    if let Some(terrain) = moment.scenery.terrain() {
        let radii_m = std::iter::successors(Some(1.0), |metres| Some(metres * 1.1));
        let radius_m = radii_m.take_while(|&metres| metres < 8e3 && terrain.height_m(metres, 0.0).is_some()).last()?;
        return Some((DVec3::Y * f64::from(terrain.height_m(0.0, 0.0)?), radius_m));
    }
    let volume = environment.volumes.last()?;
    let diagonal_m = volume.edges.map_or(volume.size.into(), |edges| edges.map(DVec3::from).into_iter().sum::<DVec3>());
    Some((terrain_position(&environment.space, volume.center), 0.55 * diagonal_m.length()))
}

/// Vertical, and only roughly so for a lens that is given by its focal length.
fn fov_rad(camera: &CameraSettings) -> f64 {
    let of_lens = camera.focal_length.map(|focal_mm| 2.0 * (0.5 * camera.sensor_height / focal_mm).atan());
    of_lens.unwrap_or(camera.fov.unwrap_or(60.0).to_radians())
}

#[cfg(test)]
mod tests;
