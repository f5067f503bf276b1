//! Models and props on the GPU.
//!
//! Opaque surfaces are rasterised into a G-buffer and lit by compute, so each pixel is lit once however much foliage
//! lies behind it. Blended ones are lit as they are drawn, into a layer that goes over the finished atmosphere.

mod geometry;
pub(crate) mod list;
mod passes;
mod raster;
mod shelf;
pub(crate) mod troupe;

use std::sync::Arc;

use airlight::Environment;
use glam::{DVec3, Vec3};

use self::raster::Raster;
use self::shelf::Shelf;
use self::troupe::Troupe;
use crate::floating::Floating;
use crate::gpu::kernels::Kernels;
use crate::gpu::{self, Recorder};
use crate::scenery::Actor;
use crate::scenery::cast::{self, Cast, Lamp, Stance};
use crate::{Error, Scenery};

pub(crate) static MESH_WGSL: &str = include_str!("mesh.wgsl");
pub(crate) static MATTER_WGSL: &str = include_str!("matter.wgsl");
pub(crate) static RESPONSE_WGSL: &str = include_str!("response.wgsl");
pub(crate) static ANCHOR_LOOKUP_WGSL: &str = include_str!("anchor_lookup.wgsl");
#[cfg(feature = "ptex")]
static MATERIAL_WGSL: &[&str] =
    &[include_str!("material.wgsl"), include_str!("per_face.wgsl"), airlight_surface::ptex::FACE_SAMPLE_WGSL];
#[cfg(not(feature = "ptex"))]
static MATERIAL_WGSL: &[&str] = &[include_str!("material.wgsl"), include_str!("without_per_face.wgsl")];

#[derive(Debug, Default)]
pub(crate) struct Models {
    props: Option<Arc<Cast>>,
    actors: Arc<[Actor]>,
    pub floating: Floating,
    shelf: Shelf,
    /// Props, models at rest, and models that float or play an animation. Each is rebuilt only when it changes.
    troupes: [Option<Troupe>; 3],
    /// Counts the changes to any of them.
    pub revision: u64,
    /// Counts those that are not an animation's.
    pub steady_revision: u64,
    raster: Raster,
    kernels: Kernels,
    /// The G-buffer.
    matter: [Option<wgpu::Texture>; 2],
    anchors: [Option<wgpu::Texture>; 2],
    blank_anchors: Option<wgpu::Texture>,
    veils: Option<wgpu::Texture>,
}

impl Models {
    /// Gives whether anything differs.
    pub fn set(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, scenery: &Scenery) -> Result<bool, Error> {
        let [old, new] = [&self.props, &scenery.props].map(|props| props.as_ref().map(Arc::as_ptr));
        if old == new && *self.actors == *scenery.actors {
            self.floating.site = scenery.site.clone();
            return Ok(false);
        }
        let shapes = scenery.props.iter().flat_map(|cast| &cast.shapes);
        let assets = shapes.map(|shape| &shape.asset).chain(scenery.actors.iter().map(|actor| &actor.asset));
        self.shelf.hold(device, queue, &assets.collect::<Vec<_>>())?;
        self.floating.site = scenery.site.clone();
        self.troupes[0].take_if(|_| old != new);
        (self.props, self.actors) = (scenery.props.clone(), scenery.actors.clone());
        self.revision += 1;
        self.steady_revision += 1;
        Ok(true)
    }

    /// Poses everything for a new frame. Gives whether a model at rest has changed.
    pub fn advance(&mut self, recorder: &Recorder, environment: &Environment, time_s: f64) -> Result<bool, Error> {
        let [props, still, playing] = &mut self.troupes;
        if let Some(cast) = self.props.as_ref().filter(|_| props.is_none()) {
            *props = Some(Troupe::new(recorder, cast.clone(), Vec::new(), None));
        }
        let stances = self.actors.iter().map(|actor| actor.stance(time_s));
        let (resting, mut moving): (_, Vec<_>) =
            stances.partition(|stance| stance.playing.is_empty() && stance.buoyancy.is_none());
        self.floating.carry(&mut moving, environment, time_s)?;
        let changes = [restage(recorder, still, resting), restage(recorder, playing, moving)];
        self.revision += u64::from(changes.contains(&true));
        self.steady_revision += u64::from(changes[0]);
        if self.is_empty() {
            (self.matter, self.anchors, self.veils) = Default::default();
        }
        Ok(changes[0])
    }

    /// Makes the next frame's poses those that it started from, too.
    pub fn cut(&mut self) {
        self.troupes[1..].iter_mut().flatten().for_each(|troupe| troupe.follows = false);
    }

    pub fn troupes(&self) -> Vec<&Troupe> {
        self.troupes.iter().flatten().collect()
    }

    pub fn lamps(&self) -> impl Iterator<Item = &Lamp> {
        self.troupes.iter().flatten().flat_map(|troupe| &troupe.cast.lamps)
    }

    pub fn is_empty(&self) -> bool {
        self.troupes.iter().all(Option::is_none)
    }

    pub fn bounds_m(&self) -> Option<[DVec3; 2]> {
        cast::around(self.troupes.iter().flatten().filter_map(|troupe| troupe.cast.bounds_m))
    }

    /// The boxes around models that float or play an animation, as offsets.
    pub fn moving(&self, camera_m: DVec3) -> Vec<[Vec3; 2]> {
        let figures_m = self.troupes[2].iter().flat_map(|troupe| &troupe.cast.figures_m);
        figures_m.map(|corners| corners.map(|corner| (corner - camera_m).as_vec3())).collect()
    }

    pub fn gpu_bytes(&self) -> u64 {
        let troupes: u64 = self.troupes.iter().flatten().map(Troupe::gpu_bytes).sum();
        troupes
            + self.shelf.gpu_bytes()
            + gpu::bytes(self.matter.iter().chain(&self.anchors).flatten().chain(&self.veils))
    }
}

/// Gives whether the troupe has changed.
fn restage(recorder: &Recorder, slot: &mut Option<Troupe>, stances: Vec<Stance>) -> bool {
    match slot {
        None if stances.is_empty() => false,
        Some(troupe) if troupe.stances == stances => {
            (troupe.last, troupe.follows) = (None, true);
            false
        }
        _ => {
            let before = slot.take().filter(|before| before.follows);
            *slot = (!stances.is_empty())
                .then(|| Troupe::new(recorder, Arc::new(Cast::of_models(&stances)), stances, before));
            true
        }
    }
}
