//! The order of a frame's passes.

use airlight::wgpu30::{Composite, Image, Particles, Prepare};
use airlight::{Depth, Environment};
use airlight_io::Look;
use glam::Vec3;

use super::{Stage, without_drift};
use crate::gpu::group::Bound;
use crate::gpu::{self, Recorder};
use crate::lens::Sight;
use crate::light::lamps::Lamps;
use crate::light::{Light, Local, backdrop};
use crate::models::list::{List, Lookout};
use crate::targets::{Targets, Z_FORMAT};
use crate::terrain::waterways::sea_level_m;
use crate::viewpoint::Viewpoint;
use crate::{Error, Frame, Output, Statistics, Surfaces, sketch};

/// What the passes after the opaque one need of it.
struct Opaque {
    list: List,
    z_buffer: wgpu::Texture,
    /// The models' G-buffer.
    matter: [wgpu::Texture; 2],
    land: Option<Bound>,
}

impl Stage {
    pub(super) fn record(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        targets: &mut Targets,
    ) -> Result<wgpu::Texture, Error> {
        let longest = self.device.limits().max_texture_dimension_2d;
        let steady = Viewpoint::new(frame, longest)?;
        let is_kept = matches!(frame.surfaces, Surfaces::Kept) && targets.drawn_for == Some(frame.output);
        let revision = self.models.revision;
        if !is_kept && self.models.advance(recorder, frame.environment, frame.time)? {
            self.culler.forget();
        }
        if revision != self.models.revision {
            self.temporal.disturb();
        }
        let environment = self.models.floating.environment(frame.environment);
        let frame = &Frame { environment: &environment, ..frame.clone() };
        let has_water = !environment.waters.is_empty();
        let lamps = Lamps::gather(frame.environment, &steady, self.models.lamps());
        self.update(recorder, &lamps.environment, frame.time)?;
        let shadow_triangles = self.shadows.update(recorder, frame, &steady, &lamps, &mut self.models);
        self.prepare(recorder, frame, &steady)?;

        // The library's camera has no jitter, so that the clouds' history stays sharp.
        let camera = match frame.surfaces {
            Surfaces::Jittered(camera) => camera.clone(),
            _ if frame.is_temporal() => self.temporal.jittered(frame),
            _ => frame.camera.clone(),
        };
        let drawn = Frame { camera: &camera, ..frame.clone() };
        let sight = Sight::new(recorder, drawn.clone(), Viewpoint::new(&drawn, longest)?);
        let local = (!self.models.is_empty()).then(|| Local::new(recorder, &sight, &self.models, &self.shadows));
        let mut opaque = None;
        if !is_kept {
            self.statistics = Statistics::default();
            opaque = self.draw_opaque(recorder, &sight, local.as_ref(), targets);
            self.statistics.shadow_triangles = shadow_triangles;
            self.statistics.lights = lamps.sources.len() as u64 + local.as_ref().map_or(0, |local| local.beam_count);
        }
        targets.drawn_for = (!frame.in_place && frame.output != Output::Motion).then_some(frame.output);

        let matter = opaque.as_ref().map(|opaque| &opaque.matter[1]);
        let needs_motion = frame.is_temporal() || frame.output == Output::Motion;
        let motion = needs_motion.then(|| self.temporal.find_motion(recorder, &sight, &steady, matter, targets));
        self.motion.clone_from(&motion);
        let output = match (frame.output, &motion) {
            (Output::Color, _) => airlight::Output::Color,
            (Output::Transmittance, _) => airlight::Output::Transmittance,
            (Output::Inscatter, _) => airlight::Output::Inscatter,
            (Output::Depth, _) if has_water => airlight::Output::Transmittance,
            (_, Some(motion)) => {
                self.temporal.show_motion(recorder, frame, motion, &targets.opaque);
                return Ok(targets.opaque.clone());
            }
            _ => {
                self.temporal.forget();
                return Ok(targets.opaque.clone());
            }
        };
        let (lit, depth) = (targets.opaque.clone(), targets.depth.clone());
        let mut picture = if frame.in_place { lit.clone() } else { targets.after(recorder.device, &lit) };
        let mut composite = Composite::new(&lit, &depth, Depth::Linear).with_output(output);
        composite.target = (!frame.in_place).then(|| Image::new(&picture));
        composite.motion = motion.as_ref().map(Image::new);
        let has_lamps = !lamps.sources.is_empty() || !frame.environment.lightning.is_empty();
        let is_relit = frame.output == Output::Color && (local.is_some() || has_lamps);
        // A sea above the planet's ground hides all of it.
        let is_flooded = sea_level_m(frame.environment).is_some_and(|level_m| level_m >= 0.0);
        let has_backdrop = is_relit && self.land.is_none() && frame.environment.sky.enabled && !is_flooded;
        let needs_water_depth = has_water && (has_backdrop || frame.output == Output::Depth);
        let water_depth = needs_water_depth.then(|| targets.copy_depth(recorder));
        if let Some(water_depth) = &water_depth {
            composite = composite.with_water_depth(water_depth);
        }
        self.renderer.composite(recorder.encoder, &self.world, &mut self.view, &composite)?;
        let nearest = water_depth.as_ref().unwrap_or(&depth);
        if frame.output == Output::Depth {
            self.temporal.forget();
            return Ok(targets.show_depth(recorder, &mut self.kernels, frame, nearest));
        }

        if is_relit {
            let local = local.as_ref().map(|local| (local, &self.shadows));
            let light = Light { sight: &sight, world: &self.world, view: &self.view, local };
            if has_backdrop {
                picture = backdrop::relight(recorder, &mut self.kernels, &light, [&picture, nearest], targets);
            }
            if let Some(Opaque { list, z_buffer, land, .. }) = &opaque {
                self.models.draw_veils(recorder, &light, land.as_ref(), list, z_buffer);
            }
            picture = self.models.overlay(recorder, &sight, picture, targets);
        }
        let is_sketch = frame.settings.look == Look::Sketch && frame.output == Output::Color;
        self.sketch_exposure = is_sketch.then(|| frame.exposed_per_lux());
        self.snow_stops = frame.environment.frost.as_ref().map_or(0.0, |frost| (2.4 * frost.snow).min(1.2));
        if is_sketch {
            let light = Light { sight: &sight, world: &self.world, view: &self.view, local: None };
            picture = sketch::draw(recorder, &mut self.kernels, &light, &mut self.models, &picture, targets);
        }
        let Some(motion) = motion else {
            self.temporal.forget();
            self.draw_particles(recorder, &picture, targets, output)?;
            return Ok(picture);
        };
        // History would wipe out drops and bolts, but smoke and mist need it where they meet jittered edges.
        let is_fleeting = frame.environment.precipitation.is_some() || !frame.environment.lightning.is_empty();
        if !is_fleeting {
            self.draw_particles(recorder, &picture, targets, output)?;
        }
        let picture = self.temporal.resolve(recorder, frame, [&picture, &motion], targets);
        if is_fleeting {
            self.draw_particles(recorder, &picture, targets, output)?;
        }
        Ok(picture)
    }

    fn draw_particles(
        &mut self,
        recorder: &mut Recorder,
        picture: &wgpu::Texture,
        targets: &Targets,
        output: airlight::Output,
    ) -> Result<(), Error> {
        let particles = Particles::new(picture, &targets.depth, Depth::Linear).with_output(output);
        Ok(self.renderer.particles(recorder.encoder, &self.world, &mut self.view, &particles)?)
    }

    fn update(&mut self, recorder: &mut Recorder, environment: &Environment, time_s: f64) -> Result<(), Error> {
        if self.forgets_drift {
            self.renderer.update(recorder.encoder, &mut self.world, &without_drift(environment), time_s)?;
            self.forgets_drift = false;
        }
        Ok(self.renderer.update(recorder.encoder, &mut self.world, environment, time_s)?)
    }

    /// Hands the library the camera, and the shadows and occluders of the models.
    fn prepare(&mut self, recorder: &mut Recorder, frame: &Frame, steady: &Viewpoint) -> Result<(), Error> {
        let space = &frame.environment.space;
        let reflects = frame.output == Output::Color && (!self.models.is_empty() || frame.environment.frost.is_some());
        let mut prepare =
            Prepare::new(frame.camera, frame.size).with_probe(reflects).with_quality(frame.quality.clone());
        prepare.shadow_maps = self.shadows.cascades.for_library();
        prepare.light_shadows = self.shadows.lamps.for_library();
        if frame.settings.occlusion && (frame.output.is_light() || frame.output == Output::Occlusion) {
            prepare.occluders = self.nearby.occluders(&self.models, steady, space);
        }
        Ok(self.renderer.prepare(recorder.encoder, &self.world, &mut self.view, &prepare)?)
    }

    /// Fills the opaque picture and its depth. Gives `None` if there are no models.
    fn draw_opaque(
        &mut self,
        recorder: &mut Recorder,
        sight: &Sight,
        local: Option<&Local>,
        targets: &mut Targets,
    ) -> Option<Opaque> {
        let (Sight { frame, viewpoint, .. }, device) = (sight, recorder.device);
        if self.land.is_none() {
            targets.clear(recorder, frame.background());
        }
        let Some(local) = local else {
            let land = self.land.as_mut()?;
            let ([width, height], usage) = (viewpoint.face_size, wgpu::TextureUsages::RENDER_ATTACHMENT);
            let z_buffer = gpu::keep(device, &mut targets.z_buffer, [width, height, 1], Z_FORMAT, usage);
            let drawn = land.rasterise(recorder, sight, &z_buffer);
            let light = Light { sight, world: &self.world, view: &self.view, local: None };
            land.shade(recorder, &light, &drawn, None, targets);
            return None;
        };

        let list = self.cull(sight);
        let z_buffer = sight.face_target(device, &mut targets.z_buffer, Z_FORMAT);
        let drawn = self.land.as_mut().map(|land| land.rasterise(recorder, sight, &z_buffer));
        let matter = self.models.rasterise(recorder, sight, &list, &z_buffer, drawn.is_none());

        let light = Light { sight, world: &self.world, view: &self.view, local: Some((local, &self.shadows)) };
        let land = self.land.as_mut().zip(drawn).map(|(land, drawn)| {
            land.shade(recorder, &light, &drawn, Some(&matter[0]), targets);
            land.bind_for_models(device, &drawn)
        });
        self.models.shade(recorder, &light, land.as_ref(), &matter, targets);

        if frame.settings.culling.occlusion {
            self.culler.capture(recorder, frame, viewpoint, &targets.depth, &self.models.moving(viewpoint.position_m));
        }
        self.statistics = list.statistics;
        Some(Opaque { list, z_buffer, matter, land })
    }

    fn cull(&mut self, Sight { frame, viewpoint, .. }: &Sight) -> List {
        let sieve = self.culler.sieve(frame, viewpoint, frame.settings.culling);
        let forward = viewpoint.is_orthographic().then(|| viewpoint.faces[0].forward);
        let lookout = Lookout {
            origin_m: viewpoint.position_m,
            judge: &|low, high| sieve.judge(low, high),
            pixel_m: viewpoint.pixel_m,
            pixel_radians: viewpoint.pixel_radians,
            remoteness: Some(&|offset: Vec3| forward.map_or(offset.length(), |forward| offset.dot(forward))),
        };
        List::new(&self.models.troupes(), &lookout)
    }
}
