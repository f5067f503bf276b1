//! What models add to the library's light: lamps, shadow maps, and occluders of the sky.

pub(crate) mod backdrop;
mod beams;
mod cascades;
mod lamp_maps;
mod lamp_views;
pub(crate) mod lamps;
pub(crate) mod occluders;
mod shadow_maps;
pub(crate) mod shadows;

use std::sync::OnceLock;

use airlight::HostBindings;
use airlight::wgpu30::{Renderer, View, World};
use wgpu::ShaderStages;

use self::shadows::Shadows;
use crate::gpu::Recorder;
use crate::gpu::group::{Bound, Group};
use crate::lens::{self, LENS_WGSL, Sight};
use crate::models::{MATTER_WGSL, Models};

static CASCADES_WGSL: &str = include_str!("cascades.wgsl");
static BEAMS_WGSL: &str = include_str!("beams.wgsl");
static LAMP_MAPS_WGSL: &str = include_str!("lamp_maps.wgsl");
const STAGES: ShaderStages = ShaderStages::COMPUTE.union(ShaderStages::FRAGMENT);

/// How much of the library's WGSL a shader uses. Each includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Needs {
    Light,
    Reflection,
    Transport,
}

impl Needs {
    fn bindings(self, frost: bool) -> HostBindings {
        let bindings = HostBindings::new(2, 0).with_frost(frost);
        bindings.with_reflection(frost || self >= Self::Reflection).with_transport(self >= Self::Transport)
    }

    fn wgsl(self, frost: bool) -> &'static str {
        static WGSL: [[OnceLock<String>; 2]; 3] = [const { [const { OnceLock::new() }; 2] }; 3];
        WGSL[self as usize][usize::from(frost)].get_or_init(|| self.bindings(frost).wgsl())
    }
}

/// All the light of one frame: group 2 of every shader that lights a surface.
pub(crate) struct Light<'a> {
    pub sight: &'a Sight<'a>,
    pub world: &'a World,
    pub view: &'a View,
    /// `None` if there are no models.
    pub local: Option<(&'a Local, &'a Shadows)>,
}

/// The buffers that only frames with models need.
pub(crate) struct Local {
    beams: wgpu::Buffer,
    lamp_maps: wgpu::Buffer,
    cascades: wgpu::Buffer,
    pub beam_count: u64,
}

impl Local {
    pub fn new(recorder: &Recorder, sight: &Sight, models: &Models, shadows: &Shadows) -> Self {
        let ((beams, beam_count), camera_m) =
            (beams::uniform(recorder, &sight.frame, models), sight.viewpoint.position_m);
        let (lamp_maps, cascades) =
            (shadows.lamps.buffer(recorder, camera_m), shadows.cascades.uniform(recorder, camera_m));
        Self { beams, lamp_maps, cascades, beam_count }
    }
}

impl Light<'_> {
    fn is_frosted(&self) -> bool {
        self.sight.frame.environment.frost.is_some()
    }

    pub fn wgsl(&self, needs: Needs) -> Vec<&'static str> {
        let weather = if self.is_frosted() { include_str!("frosted.wgsl") } else { include_str!("bare.wgsl") };
        let mut parts =
            vec![needs.wgsl(self.is_frosted()), LENS_WGSL, MATTER_WGSL, weather, include_str!("lamps.wgsl")];
        match self.local {
            Some((_, shadows)) => parts.extend([
                BEAMS_WGSL,
                LAMP_MAPS_WGSL,
                CASCADES_WGSL,
                shadows.cascades.wgsl(),
                include_str!("local.wgsl"),
            ]),
            None => parts.push(include_str!("alone.wgsl")),
        }
        parts
    }

    pub fn bind(&self, device: &wgpu::Device, needs: Needs) -> Bound {
        let bindings = needs.bindings(self.is_frosted());
        let entries = self.view.bind_group_entries(self.world, &bindings);
        let group = Group::new(STAGES).lent(Renderer::layout_entries(&bindings, STAGES), entries);
        let group = group.skip_to(lens::BINDING).uniform(&self.sight.lens);
        match self.local {
            Some((local, shadows)) => {
                let group = shadows.lamps.add_to(group.uniform(&local.beams).storage(&local.lamp_maps));
                shadows.cascades.add_to(group.uniform(&local.cascades)).bind(device)
            }
            None => group.bind(device),
        }
    }
}
