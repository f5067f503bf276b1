//! Draws the shadow cascades, and hands them to surfaces and to the library.

use airlight::{Depth, ShadowMap, Space, wgpu30};
use airlight_io::ShadowFilter;
use bytemuck::Zeroable;
use glam::{DVec3, Mat3A, Mat4, Vec2, Vec3, Vec4};
use wgpu::{BufferUsages, TextureFormat as Format, TextureSampleType, TextureUsages as Usages};

use super::cascades::{self, Fit, MAX_CASCADES};
use crate::Frame;
use crate::cull::Verdict;
use crate::gpu::group::Group;
use crate::gpu::kernels::Kernels;
use crate::gpu::twin::twin;
use crate::gpu::{self, Recorder};
use crate::models::Models;
use crate::models::list::{List, Lookout};
use crate::targets::Z_FORMAT;
use crate::viewpoint::{Viewpoint, host_position};

twin! {
    struct Cascade in super::CASCADES_WGSL, cascade_matches_its_shader {
        center: Vec3,
        radius_m: f32,
        behind_m: f32,
        span_m: f32,
        texel_m: f32,
        texels: f32,
    }
}

twin! {
    struct Cascades in super::CASCADES_WGSL, cascades_match_their_shader {
        terrain_from_light: Mat3A,
        list: [Cascade; MAX_CASCADES],
        count: u32,
        distance_m: f32,
        padding: Vec2,
    }
}

#[derive(Debug)]
pub(crate) struct ShadowMaps {
    /// Reversed, with a layer for each cascade.
    depths: wgpu::Texture,
    moments: Option<wgpu::Texture>,
    fit: Fit,
    /// The same as the library takes it: in the host's axes and units, with the distance that it serves.
    described: (Vec<ShadowMap>, f32),
    /// What each layer holds, and the models' revision then.
    drawn: [Option<(cascades::Cascade, u64)>; MAX_CASCADES],
    kernels: Kernels,
}

impl ShadowMaps {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            depths: depths(device, 1, 1),
            moments: None,
            fit: Fit::default(),
            described: Default::default(),
            drawn: [None; MAX_CASCADES],
            kernels: Kernels::default(),
        }
    }

    pub fn reset(&mut self) {
        self.drawn = [None; MAX_CASCADES];
    }

    /// Redraws the cascades that have moved, or whose casters have, and gives the triangles that took.
    pub fn update(&mut self, recorder: &mut Recorder, frame: &Frame, view: &Viewpoint, models: &mut Models) -> u64 {
        let (settings, device) = (&frame.settings, recorder.device);
        let is_wanted = settings.shadows != ShadowFilter::Off && frame.output.has_shadows();
        let Some(bounds_m) = models.bounds_m().filter(|_| is_wanted) else {
            (self.fit, self.described) = Default::default();
            if self.depths.width() > 1 && (models.is_empty() || settings.shadows == ShadowFilter::Off) {
                (self.depths, self.moments) = (depths(device, 1, 1), None);
            }
            return 0;
        };
        let toward_light =
            view.terrain_from_host * Vec3::from(frame.environment.key_light_direction(frame.camera.position));
        let texels = settings.shadow_resolution;
        self.fit = Fit::new(view, toward_light.into(), bounds_m, texels, settings.shadow_distance);
        self.described = self.describe(view, &frame.environment.space);
        let (layers, has_moments) = (self.fit.cascades.len() as u32, settings.shadows == ShadowFilter::Variance);
        let has_room = self.depths.width() == texels && self.depths.depth_or_array_layers() >= layers;
        if !has_room || self.moments.is_some() != has_moments {
            let size = [texels.div_ceil(2), texels.div_ceil(2), layers];
            self.depths = depths(device, texels, layers);
            self.moments = has_moments
                .then(|| gpu::texture(device, "moments", size, 1, Format::Rg32Uint, Usages::STORAGE_BINDING));
            self.reset();
        }

        let mut triangles = 0;
        for (layer, &cascade) in (0..).zip(&self.fit.cascades) {
            let wanted = Some((cascade, models.revision));
            if std::mem::replace(&mut self.drawn[layer as usize], wanted) == wanted {
                continue;
            }
            let (face, texel_m) = (cascade.face(), 2.0 * cascade.radius_m / texels as f32);
            let (light_from_terrain, origin_m) =
                (Mat3A::from(cascade.terrain_from_light.transpose().as_mat3()), cascade.center_m);
            let most_m = Vec3::new(cascade.radius_m, cascade.radius_m, cascade.span_m - cascade.behind_m);
            let least_m = -Vec3::new(cascade.radius_m, cascade.radius_m, cascade.behind_m);
            let judge = |low: Vec3, high: Vec3| {
                let (middle, half) =
                    (light_from_terrain * low.midpoint(high), light_from_terrain.abs() * (0.5 * (high - low)));
                let is_outside = (middle - half).cmpgt(most_m).any() || (middle + half).cmplt(least_m).any();
                if is_outside { Verdict::Outside } else { Verdict::Visible }
            };
            let lookout = Lookout { origin_m, judge: &judge, pixel_m: texel_m, pixel_radians: 0.0, remoteness: None };
            let (list, target) = (List::new(&models.troupes(), &lookout), gpu::layer_view(&self.depths, layer));
            models.draw_shadows(recorder, "shadow cascades", &list, (&face, origin_m), target.clone());
            triangles += list.statistics.triangles;
            if let Some(moments) = &self.moments {
                let scale = recorder.buffer(BufferUsages::UNIFORM, &[Vec4::splat(cascade.span_m / texel_m)]);
                let group = Group::new(wgpu::ShaderStages::COMPUTE).view(TextureSampleType::Depth, &target);
                let group = group.uniform(&scale).target(moments, layer).bind(device);
                self.kernels.run(recorder, "shadow moments", &[include_str!("moments.wgsl")], &[Some(&group)], moments);
            }
        }
        triangles
    }

    pub fn for_library(&self) -> Option<wgpu30::ShadowMaps<'_>> {
        let (maps, distance) = &self.described;
        (!maps.is_empty()).then(|| wgpu30::ShadowMaps::new(&self.depths, maps, *distance))
    }

    fn describe(&self, view: &Viewpoint, space: &Space) -> (Vec<ShadowMap>, f32) {
        let terrain_from_host = Mat4::from_mat3(view.terrain_from_host * space.metres_per_unit as f32);
        let map = |(layer, cascade): (u32, &cascades::Cascade)| {
            ShadowMap::new((cascade.face().clip_from_offset * terrain_from_host).to_cols_array_2d(), Depth::Reversed)
                .with_origin(host_position(space, cascade.center_m))
                .with_layer(layer)
        };
        let distance = (self.fit.distance_m / space.metres_per_unit).min(1e12);
        ((0..).zip(&self.fit.cascades).map(map).collect(), distance as f32)
    }

    pub fn uniform(&self, recorder: &Recorder, camera_m: DVec3) -> wgpu::Buffer {
        let (texels, count) = (self.depths.width() as f32, self.fit.cascades.len() as u32);
        let mut uniform = Cascades { count, distance_m: (self.fit.distance_m as f32).max(1.0), ..Zeroable::zeroed() };
        for (slot, cascade) in uniform.list.iter_mut().zip(&self.fit.cascades) {
            let cascades::Cascade { terrain_from_light, center_m, radius_m, behind_m, span_m } = *cascade;
            let (center, texel_m) = ((center_m - camera_m).as_vec3(), 2.0 * radius_m / texels);
            *slot = Cascade { center, radius_m, behind_m, span_m, texel_m, texels };
            uniform.terrain_from_light = terrain_from_light.as_mat3().into();
        }
        recorder.buffer(BufferUsages::UNIFORM, &[uniform])
    }

    /// The filter, whose bindings [`add_to`](Self::add_to) fills.
    pub fn wgsl(&self) -> &'static str {
        if self.moments.is_some() { include_str!("variance.wgsl") } else { include_str!("pcf.wgsl") }
    }

    pub fn add_to<'a>(&'a self, group: Group<'a>) -> Group<'a> {
        match &self.moments {
            Some(moments) => group.array(TextureSampleType::Uint, moments),
            None => group.array(TextureSampleType::Depth, &self.depths),
        }
    }

    pub fn gpu_bytes(&self) -> u64 {
        gpu::bytes([&self.depths].into_iter().chain(&self.moments))
    }
}

fn depths(device: &wgpu::Device, texels: u32, layers: u32) -> wgpu::Texture {
    gpu::texture(device, "cascades", [texels, texels, layers], 1, Z_FORMAT, Usages::RENDER_ATTACHMENT)
}
