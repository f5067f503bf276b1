//! Gives a scene the models that it names, each read once, and the camera that one of them may hold.

use super::{
    CameraProjection, CameraSettings, Choice, ModelHandle, ModelSettings, Scene, SceneFile, SensorFit,
    error::Fault,
    key::Key,
    pose::{Pose, level_from_world},
};
use crate::model::{Lens, Model};
use glam::{DMat4, DVec3, Mat4};
use std::{
    collections::HashMap,
    sync::{Arc, PoisonError},
};

impl SceneFile {
    pub(super) fn attach_models(&self, scene: &mut Scene, time_s: f64) -> Result<(), Fault> {
        let mut wanted: Vec<(_, _, &mut ModelHandle)> = Vec::new();
        for (index, settings) in scene.models.iter_mut().enumerate() {
            let table = format!("model.{index}");
            wanted.push((self.model_source(&table, settings), table, &mut settings.model));
        }
        for (index, scatter) in scene.scatters.iter_mut().enumerate() {
            let (table, Some(path)) = (format!("scatter.{index}"), scatter.path.clone()) else { continue };
            let source = self.model_source(&table, &ModelSettings { path, ..ModelSettings::default() });
            wanted.push((source, table, &mut scatter.model));
        }

        let mut shelf = self.shelf.models.lock().unwrap_or_else(PoisonError::into_inner);
        // A keyframed path may run through more models than memory holds.
        *shelf = wanted.iter().filter_map(|(source, ..)| shelf.remove_entry(source)).collect::<HashMap<_, _>>();
        for (source, table, handle) in wanted {
            if !shelf.contains_key(&source) {
                shelf.insert(source.clone(), Arc::new(self.read_model(&table, &source)?));
            }
            *handle = shelf[&source].clone().into();
        }

        let mut camera_key = None;
        for (index, settings) in scene.models.iter().enumerate() {
            let Some(model) = settings.model.get() else { continue };
            let key = |field: &str| Key::new(&format!("model.{index}.{field}"));
            if !matches!(settings.animation, Choice::Any(_)) {
                let names: Vec<_> = model.animations.iter().map(|animation| &*animation.name).collect();
                settings.animation.require(&names, key("animation"))?;
            }
            if settings.camera != Choice::Any(false) {
                if let Some(other) = camera_key.replace(key("camera")) {
                    return Err(Fault::conflict(key("camera"), &other));
                }
                if settings.on_ground {
                    return Err(Fault::bad_value(key("camera"), "cannot be used with `on_ground`; give the height"));
                }
                scene.camera = self.camera_of(scene, index, model, time_s)?;
            }
        }
        Ok(())
    }

    /// The chosen camera of the scene's model `index`. A lens or a projection in `[camera]` wins over its own.
    fn camera_of(&self, scene: &Scene, index: usize, model: &Model, time_s: f64) -> Result<CameraSettings, Fault> {
        let (settings, space) = (&scene.models[index], &scene.environment.space);
        let key = Key::new(&format!("model.{index}.camera"));
        let cameras: Vec<_> =
            model.nodes.iter().enumerate().filter_map(|(at, node)| Some((at, node.camera?))).collect();
        let names: Vec<_> = cameras.iter().map(|&(node, _)| &*model.nodes[node].name).collect();
        let (node, lens) = cameras[settings.camera.require(&names, key.clone())?];

        let model_from_view = model.pose(&settings.playing(model, time_s)).model_from_node[node];
        let world_from_level = DMat4::from_translation(space.origin.into())
            * DMat4::from_mat3(level_from_world(space).transpose() / space.metres_per_unit);
        let mut world_from_view = world_from_level
            * DMat4::from_cols_array_2d(&settings.level_from_model(space))
            * Mat4::from_cols_array_2d(&model_from_view).as_dmat4();
        // In a mirrored model the camera keeps its gaze and its up.
        world_from_view.x_axis *= world_from_view.determinant().signum();
        let pose = Pose::from_rows(world_from_view.transpose().to_cols_array_2d(), space)
            .map_err(|_| Fault::bad_value(key, "is a camera whose transform flattens the view"))?;

        let own = &scene.camera;
        let mut camera = CameraSettings { tilts_panorama: true, ..own.clone() };
        (camera.position, camera.azimuth) = (Some(pose.position), pose.azimuth_deg);
        (camera.pitch, camera.roll) = (pose.pitch_deg, pose.roll_deg);
        match lens {
            Lens::Perspective { fov_rad } if own.fov.or(own.focal_length).is_none() => {
                camera.fov = Some(f64::from(fov_rad).to_degrees().clamp(0.01, 179.0));
            }
            Lens::Orthographic { height_m } if !self.gives("camera.projection") => {
                let units_per_m = DVec3::from(settings.scale).abs().max_element() / space.metres_per_unit;
                (camera.projection, camera.sensor_fit) = (CameraProjection::Orthographic, SensorFit::Vertical);
                camera.ortho_scale = (f64::from(height_m) * units_per_m).clamp(1e-3, 1e9);
            }
            _ => {}
        }
        camera.validate().map(|()| camera)
    }
}
