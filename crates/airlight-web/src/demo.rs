//! What the page's script calls.

use crate::{controls::Control, flight, governor::Governor, screen::Screen};
use airlight::{Quality, wgpu30::Post};
use airlight_io::{AntiAliasing, Preset, Scene, SceneFile};
use airlight_stage::{Frame, Scenery, Stage, Terrain};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen]
pub fn preset_names() -> Vec<String> {
    Preset::ALL.iter().map(|preset| preset.name.into()).collect()
}

#[wasm_bindgen]
pub struct Demo {
    screen: Screen,
    stage: Stage,
    scene: Scene,
    scenery: Scenery,
    shares: [Option<f32>; Control::ALL.len()],
    governor: Governor,
}

#[wasm_bindgen]
impl Demo {
    /// `on_failure` gets a message when the GPU reports an error or is lost.
    pub async fn open(canvas: HtmlCanvasElement, on_failure: Function) -> Result<Demo, JsError> {
        let screen = Screen::open(canvas).await?;
        FAILURE.set(Some(on_failure));
        screen.device.on_uncaptured_error(std::sync::Arc::new(|error| match error {
            wgpu::Error::OutOfMemory { .. } => fail("the GPU is out of memory. A smaller window needs less."),
            error => fail(&error.to_string()),
        }));
        screen.device.set_device_lost_callback(|_, message| fail(&format!("the GPU was lost. {message}")));
        std::panic::set_hook(Box::new(|panic| fail(&panic.to_string())));
        let (stage, scene) = (Stage::new(&screen.device)?, SceneFile::parse("", b"")?.at(0.0)?);
        Ok(Self {
            screen,
            stage,
            scene,
            scenery: Scenery::default(),
            shares: Default::default(),
            governor: Governor::default(),
        })
    }

    /// Lets go of all controls, and gives the preset's summary. Terrain takes some seconds to make.
    pub fn show(&mut self, name: &str) -> Result<String, JsError> {
        let preset = Preset::find(name).ok_or(JsError::new("there is no such preset"))?;
        let scene = SceneFile::parse(preset.name, preset.toml.as_bytes())?.at(0.0)?;
        self.scenery = self.scenery.updated(&scene, Terrain::procedural)?;
        self.stage.set_scenery(&self.screen.queue, &self.scenery)?;
        self.stage.reset();
        self.governor.forget();
        (self.scene, self.shares) = (scene, Default::default());
        Ok(preset.summary().into())
    }

    /// Where the preset has a control, from 0 to 1.
    pub fn read(&self, control: &str) -> Option<f32> {
        Some(Control::named(control)?.read(&self.scene.environment))
    }

    pub fn set(&mut self, control: &str, share: f32) {
        Control::named(control).into_iter().for_each(|control| self.shares[control as usize] = Some(share));
    }

    pub fn pose(&self) -> Vec<f64> {
        flight::pose_of(&self.scene.camera).into()
    }

    /// Anything but five finite numbers is ignored.
    pub fn set_pose(&mut self, pose: &[f64]) {
        let pose = flight::Pose::try_from(pose).ok().filter(|pose| pose.iter().all(|number| number.is_finite()));
        pose.into_iter().for_each(|pose| flight::place(&mut self.scene.camera, pose));
    }

    /// By shares of the picture's height.
    pub fn turn(&mut self, right: f64, up: f64) {
        let (mut pose, fov) = (flight::pose_of(&self.scene.camera), self.scene.camera.fov.unwrap_or(60.0));
        (pose[3], pose[4]) = (pose[3] + fov * right, pose[4] + fov * up);
        self.set_pose(&pose);
    }

    pub fn fly(&mut self, right: f64, rise: f64, ahead: f64) {
        flight::fly(&mut self.scene.camera, &self.scenery, [right, rise, ahead]);
    }

    pub fn quality(&self) -> String {
        format!("{:?}", self.governor.level()).to_lowercase()
    }

    pub fn observe(&mut self, frame_ms: f64) {
        self.governor.observe(frame_ms);
    }

    /// The canvas covers `width` by `height` of the display's pixels. The promise is kept when the GPU has finished.
    pub fn draw(&mut self, time_s: f64, width: f64, height: f64) -> Result<Promise, JsError> {
        let size = self.governor.size([width, height]);
        let Some(target) = self.screen.frame(size) else { return Ok(Promise::resolve(&JsValue::NULL)) };
        let (mut weather, mut post) = (self.scene.environment.clone(), self.scene.post.clone().unwrap_or_default());
        for (control, share) in Control::ALL.into_iter().zip(self.shares) {
            share.inspect(|share| control.apply(*share, &mut weather));
        }
        // A preset's own exposure suits its own hour.
        post.ev100 = post.ev100.filter(|_| self.shares[Control::Time as usize].is_none());
        let camera = self.scene.camera.camera(&weather.space, f64::from(size[0]) / f64::from(size[1]));
        let camera = camera.clone().with_pre_exposure(weather.pre_exposure(camera.position));
        let mut frame = Frame::new(&weather, &camera, size).with_time(time_s).with_settings(self.scene.stage.clone());
        (frame.quality, frame.settings.anti_aliasing) =
            (Quality::new(self.governor.level()), Some(AntiAliasing::Temporal));

        let mut encoder = self.screen.device.create_command_encoder(&Default::default());
        let radiance = self.stage.render(&mut encoder, &frame)?;
        self.stage.post(&mut encoder, Post::new(&radiance, &target.texture).with_settings(post))?;
        self.screen.queue.submit([encoder.finish()]);
        self.screen.queue.present(target);
        self.screen.queue.on_submitted_work_done(|| call(&FINISHED, ""));
        Ok(Promise::new(&mut |resolve, _| FINISHED.set(Some(resolve))))
    }
}

type Callback = std::cell::RefCell<Option<Function>>;

// wgpu's callbacks must be `Send`, and a script's functions are not.
thread_local! {
    static FAILURE: Callback = const { Callback::new(None) };
    static FINISHED: Callback = const { Callback::new(None) };
}

fn call(callback: &'static std::thread::LocalKey<Callback>, message: &str) {
    callback.take().map(|function| function.call1(&JsValue::NULL, &message.into()));
}

fn fail(message: &str) {
    call(&FAILURE, message);
}
