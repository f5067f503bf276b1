//! The passes that draw and light models.

use airlight_io::Look;
use wgpu::{ShaderStages, TextureSampleType, TextureUsages as Usages};

use super::list::List;
use super::raster::{Face, Job, MATTER_FORMAT, Purpose, VEIL_FORMAT};
use super::{ANCHOR_LOOKUP_WGSL, MATERIAL_WGSL, MATTER_WGSL, MESH_WGSL, Models, RESPONSE_WGSL};
use crate::gpu::group::{Bound, EXACT, Group};
use crate::gpu::{self, Recorder};
use crate::land::OVER_WGSL;
use crate::lens::{LENS_WGSL, Sight};
use crate::light::{Light, Needs};
use crate::targets::{TARGETS_WGSL, Targets};
use crate::{Surfaces, viewpoint};

static FRAGMENT_WGSL: &str = include_str!("fragment.wgsl");

impl Models {
    /// Fills one layer of a shadow map.
    pub fn draw_shadows(
        &mut self,
        recorder: &mut Recorder,
        name: &'static str,
        list: &List,
        (face, origin_m): (&viewpoint::Face, glam::DVec3),
        z_buffer: wgpu::TextureView,
    ) {
        let job = Job {
            name,
            purpose: Purpose::Shadow,
            parts: &[&[MESH_WGSL, include_str!("caster.wgsl")], MATERIAL_WGSL].concat(),
            land: None,
            light: None,
            face: Face::new(face, origin_m),
            colors: &[],
            z_buffer,
            clears_z: true,
        };
        self.run(recorder, &job, list);
    }

    /// Gives the G-buffer. With `clears_z` false, what `z_buffer` holds hides the models.
    pub fn rasterise(
        &mut self,
        recorder: &mut Recorder,
        sight: &Sight,
        list: &List,
        z_buffer: &wgpu::Texture,
        clears_z: bool,
    ) -> [wgpu::Texture; 2] {
        let matter = self.matter.each_mut().map(|slot| sight.face_target(recorder.device, slot, MATTER_FORMAT));
        for (layer, face) in faces(sight) {
            let job = Job {
                name: "model raster",
                purpose: Purpose::Opaque,
                parts: &[&[MESH_WGSL, MATTER_WGSL, FRAGMENT_WGSL, include_str!("opaque.wgsl")], MATERIAL_WGSL].concat(),
                land: None,
                light: None,
                face,
                colors: &matter.each_ref().map(|texture| gpu::layer_view(texture, layer)),
                z_buffer: gpu::layer_view(z_buffer, layer),
                clears_z,
            };
            self.run(recorder, &job, list);
        }
        self.draw_anchors(recorder, sight, list, z_buffer);
        matter
    }

    /// Only if something sticks to the models. Props never move, and need none.
    fn draw_anchors(&mut self, recorder: &mut Recorder, sight: &Sight, list: &List, z_buffer: &wgpu::Texture) {
        let sticks = sight.frame.environment.frost.is_some() || sight.frame.settings.look == Look::Sketch;
        if !sticks || self.troupes[1..].iter().all(Option::is_none) {
            self.anchors = Default::default();
            return;
        }
        self.troupes[1..].iter_mut().flatten().for_each(|troupe| troupe.find_rest(recorder));
        let anchors = self.anchors.each_mut().map(|slot| sight.face_target(recorder.device, slot, MATTER_FORMAT));
        for (layer, face) in faces(sight) {
            let job = Job {
                name: "model anchors",
                purpose: Purpose::Anchors,
                parts: &[MESH_WGSL, MATTER_WGSL, include_str!("anchors.wgsl")],
                land: None,
                light: None,
                face,
                colors: &anchors.each_ref().map(|texture| gpu::layer_view(texture, layer)),
                z_buffer: gpu::layer_view(z_buffer, layer),
                clears_z: false,
            };
            self.run(recorder, &job, list);
        }
    }

    /// Adds what `anchor_lookup.wgsl` reads to a group 1.
    pub fn with_anchors<'a>(&mut self, device: &wgpu::Device, group: Group<'a>) -> Group<'a> {
        let blank = self
            .blank_anchors
            .get_or_insert_with(|| gpu::texture(device, "no anchors", [1; 3], 1, MATTER_FORMAT, Usages::empty()));
        let add = |group: Group<'a>, anchors: &Option<_>| {
            group.array(TextureSampleType::Uint, anchors.as_ref().unwrap_or(blank))
        };
        self.anchors.iter().fold(group.skip_to(4), add)
    }

    /// Writes the opaque picture and its depth wherever `matter` shows a model.
    pub fn shade(
        &mut self,
        recorder: &mut Recorder,
        light: &Light,
        land: Option<&Bound>,
        matter: &[wgpu::Texture; 2],
        targets: &Targets,
    ) {
        let own = matter.iter().fold(targets.group(), |group, layer| group.array(TextureSampleType::Uint, layer));
        let own = self.with_anchors(recorder.device, own);
        let (own, lit) = (own.bind(recorder.device), light.bind(recorder.device, Needs::Reflection));
        let mut parts = lighting_wgsl(light, Needs::Reflection, land);
        parts.extend([light.sight.frame.format.wgsl(), TARGETS_WGSL, ANCHOR_LOOKUP_WGSL, include_str!("shade.wgsl")]);
        self.kernels.run(recorder, "model shading", &parts, &[land, Some(&own), Some(&lit)], &targets.opaque);
    }

    /// Draws the layer of blended surfaces. It must follow the library's `composite`, to get clouds before them.
    pub fn draw_veils(
        &mut self,
        recorder: &mut Recorder,
        light: &Light,
        land: Option<&Bound>,
        list: &List,
        z_buffer: &wgpu::Texture,
    ) {
        if list.blended.is_empty() {
            self.veils = None;
            return;
        }
        let veils = light.sight.face_target(recorder.device, &mut self.veils, VEIL_FORMAT);
        let lit = light.bind(recorder.device, Needs::Transport);
        let mut parts = lighting_wgsl(light, Needs::Transport, land);
        parts.extend([MESH_WGSL, FRAGMENT_WGSL, include_str!("blended.wgsl")].iter().chain(MATERIAL_WGSL));
        for (layer, face) in faces(light.sight) {
            let job = Job {
                name: "blended models",
                purpose: Purpose::Blended,
                parts: &parts,
                land,
                light: Some(&lit),
                face,
                colors: &[gpu::layer_view(&veils, layer)],
                z_buffer: gpu::layer_view(z_buffer, layer),
                clears_z: false,
            };
            self.run(recorder, &job, list);
        }
    }

    /// `picture` behind the blended surfaces that were last drawn.
    pub fn overlay(
        &mut self,
        recorder: &mut Recorder,
        sight: &Sight,
        picture: wgpu::Texture,
        targets: &mut Targets,
    ) -> wgpu::Texture {
        let Some(veils) = &self.veils else { return picture };
        let (device, result) = (recorder.device, targets.after(recorder.device, &picture));
        let own = Group::new(ShaderStages::COMPUTE).texture(EXACT, &picture).array(EXACT, veils).target(&result, 0);
        let parts = [sight.frame.format.wgsl(), LENS_WGSL, include_str!("overlay.wgsl")];
        let groups = [None, Some(&own.bind(device)), Some(&sight.lens_group().bind(device))];
        self.kernels.run(recorder, "blended overlay", &parts, &groups, &result);
        result
    }

    fn run(&mut self, recorder: &mut Recorder, job: &Job, list: &List) {
        self.raster.draw(recorder, job, list, &self.troupes.iter().flatten().collect::<Vec<_>>(), &self.shelf);
    }
}

fn faces<'a>(sight: &'a Sight) -> impl Iterator<Item = (u32, Face)> + 'a {
    let Sight { frame, viewpoint, .. } = sight;
    // Jittered frames are averaged, which filters textures a second time.
    let is_jittered = frame.is_temporal() || matches!(frame.surfaces, Surfaces::Jittered(_));
    (0..).zip(viewpoint.faces.iter().map(move |face| {
        let mut face = Face::new(face, viewpoint.position_m);
        (face.radiance_per_nit, face.mip_bias) = (frame.exposed_per_lux(), if is_jittered { -1.0 } else { 0.0 });
        face
    }))
}

fn lighting_wgsl(light: &Light, needs: Needs, land: Option<&Bound>) -> Vec<&'static str> {
    let mut parts = light.wgsl(needs);
    parts.extend(if land.is_some() { &OVER_WGSL[..] } else { &[include_str!("landless.wgsl")] });
    parts.extend([RESPONSE_WGSL, include_str!("land_light.wgsl"), include_str!("lighting.wgsl")]);
    parts
}
