//! Draws the shadow maps of the point and spot lights that matter most, and hands them to surfaces and to the library.

use airlight::{Depth, Light, ShadowMap, wgpu30};
use airlight_io::ShadowFilter;
use bytemuck::Zeroable;
use glam::{DVec3, Mat4, Vec2, Vec3};
use wgpu::{TextureSampleType, TextureUsages};

use super::lamp_views::{self, LampView, MAX_VIEWS};
use super::lamps::Lamps;
use crate::Frame;
use crate::cull::Verdict;
use crate::gpu::group::Group;
use crate::gpu::twin::twin;
use crate::gpu::{self, Recorder};
use crate::models::Models;
use crate::models::list::{List, Lookout};
use crate::targets::Z_FORMAT;
use crate::viewpoint::{Viewpoint, host_position};

twin! {
    struct LampMap in super::LAMP_MAPS_WGSL, lamp_map_matches_its_shader {
        clip_from_light: Mat4,
        offset: Vec3,
        layer: u32,
        texel_radians: f32,
        is_cube: u32,
        padding: Vec2,
    }
}

twin! {
    struct LampMaps in super::LAMP_MAPS_WGSL, lamp_maps_match_their_shader {
        list: [LampMap; MAX_VIEWS],
        firsts: [u32; Light::MAX],
    }
}

/// What a layer holds: a view, the revision of what stands still, and that of all if something moves within it.
type Content = (LampView, u64, Option<u64>);

#[derive(Debug)]
pub(crate) struct Atlas {
    /// Reversed, with a map on each layer. A map keeps its layer for as long as it is wanted.
    depths: wgpu::Texture,
    sampler: wgpu::Sampler,
    layers: Vec<Option<Content>>,
    /// Each with its light's index. Those of one light are together.
    maps: Vec<(usize, ShadowMap)>,
    /// One for each of `maps`.
    views: Vec<LampView>,
}

impl Atlas {
    pub fn new(device: &wgpu::Device) -> Self {
        let (linear, compare) = (wgpu::FilterMode::Linear, Some(wgpu::CompareFunction::GreaterEqual));
        let sampler = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, compare, ..Default::default() };
        let (depths, sampler) = (depths(device, 1, 1), device.create_sampler(&sampler));
        Self { depths, sampler, layers: Vec::new(), maps: Vec::new(), views: Vec::new() }
    }

    pub fn reset(&mut self) {
        self.layers.fill(None);
    }

    /// Redraws the maps whose light or casters have moved, and gives the triangles that took.
    pub fn update(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        view: &Viewpoint,
        lamps: &Lamps,
        models: &mut Models,
    ) -> u64 {
        (self.maps, self.views) = Default::default();
        let is_asked_for = lamps.environment.lights.iter().any(|light| light.shadows);
        if !is_asked_for || models.is_empty() || frame.settings.shadows == ShadowFilter::Off {
            if !std::mem::take(&mut self.layers).is_empty() {
                self.depths = depths(recorder.device, 1, 1);
            }
            return 0;
        }
        let texels = (frame.settings.shadow_resolution / 4).max(128);
        let wanted = if frame.output.is_light() { lamp_views::choose(lamps, view, texels) } else { Vec::new() };
        if !wanted.is_empty() && (self.depths.width() != texels || self.layers.len() < wanted.len()) {
            self.layers = vec![None; wanted.len().next_multiple_of(6)];
            self.depths = depths(recorder.device, texels, self.layers.len() as u32);
        }
        let content = |&(_, lamp): &(usize, LampView)| {
            let is_stirred = models.moving(lamp.position_m).iter().any(|&[low, high]| lamp.may_see(low, high));
            Some((lamp, models.steady_revision, is_stirred.then_some(models.revision)))
        };
        let contents: Vec<_> = wanted.iter().map(content).collect();

        let (space, mut triangles) = (&frame.environment.space, 0);
        let terrain_from_host = Mat4::from_mat3(view.terrain_from_host * space.metres_per_unit as f32);
        for (&(index, lamp), content) in wanted.iter().zip(&contents) {
            let held = self.layers.iter().position(|held| held == content);
            let free = || self.layers.iter().position(|held| !contents.contains(held));
            let Some(layer) = held.or_else(free) else { break };
            if std::mem::replace(&mut self.layers[layer], *content) != *content {
                triangles += self.draw(recorder, &lamp, layer as u32, models);
            }
            let map =
                ShadowMap::new((lamp.face().clip_from_offset * terrain_from_host).to_cols_array_2d(), Depth::Reversed);
            self.maps.push((index, map.with_origin(host_position(space, lamp.position_m)).with_layer(layer as u32)));
            self.views.push(lamp);
        }
        triangles
    }

    fn draw(&self, recorder: &mut Recorder, lamp: &LampView, layer: u32, models: &mut Models) -> u64 {
        let judge = |low, high| if lamp.may_see(low, high) { Verdict::Visible } else { Verdict::Outside };
        // Finer than its texels call for, or a coarse caster would shadow the fine surface that the camera sees.
        let (origin_m, pixel_radians) = (lamp.position_m, 0.25 * self.texel_radians(lamp));
        let lookout = Lookout { origin_m, judge: &judge, pixel_m: 0.0, pixel_radians, remoteness: None };
        let (list, target) = (List::new(&models.troupes(), &lookout), gpu::layer_view(&self.depths, layer));
        models.draw_shadows(recorder, "light shadows", &list, (&lamp.face(), origin_m), target);
        list.statistics.triangles
    }

    fn texel_radians(&self, lamp: &LampView) -> f32 {
        2.0 * lamp.spread / self.depths.width() as f32
    }

    pub fn for_library(&self) -> Option<wgpu30::LightShadows<'_>> {
        (!self.maps.is_empty()).then(|| wgpu30::LightShadows::new(&self.depths, &self.maps))
    }

    pub fn buffer(&self, recorder: &Recorder, camera_m: DVec3) -> wgpu::Buffer {
        let mut maps = LampMaps::zeroed();
        for (place, ((index, map), lamp)) in self.maps.iter().zip(&self.views).enumerate().rev() {
            maps.firsts[*index] = place as u32 + 1;
            maps.list[place] = LampMap {
                clip_from_light: lamp.face().clip_from_offset,
                offset: (lamp.position_m - camera_m).as_vec3(),
                layer: map.layer,
                texel_radians: self.texel_radians(lamp),
                is_cube: lamp.is_cube.into(),
                padding: Vec2::ZERO,
            };
        }
        recorder.buffer(wgpu::BufferUsages::STORAGE, &[maps])
    }

    pub fn add_to<'a>(&'a self, group: Group<'a>) -> Group<'a> {
        group.array(TextureSampleType::Depth, &self.depths).sampler(wgpu::SamplerBindingType::Comparison, &self.sampler)
    }

    pub fn gpu_bytes(&self) -> u64 {
        gpu::bytes([&self.depths])
    }
}

fn depths(device: &wgpu::Device, texels: u32, layers: u32) -> wgpu::Texture {
    gpu::texture(device, "light shadows", [texels, texels, layers], 1, Z_FORMAT, TextureUsages::RENDER_ATTACHMENT)
}
