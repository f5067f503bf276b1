//! What models add to the library's light: shadow cascades, lamps, and occluders of the sky.

pub(crate) mod backdrop;
mod cascades;
pub(crate) mod lamps;
pub(crate) mod occluders;
pub(crate) mod shadow_maps;

use std::sync::LazyLock;

use airlight::HostBindings;
use airlight::wgpu30::{Renderer, View, World};
use wgpu::ShaderStages;

use self::shadow_maps::ShadowMaps;
use crate::gpu::group::{Bound, Group};
use crate::lens::{self, LENS_WGSL, Sight};

static CASCADES_WGSL: &str = include_str!("cascades.wgsl");
static LAMPS_WGSL: &str = include_str!("lamps.wgsl");
const STAGES: ShaderStages = ShaderStages::COMPUTE.union(ShaderStages::FRAGMENT);

/// How much of the library's WGSL a shader uses. Each includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Needs {
    Light,
    Reflection,
    Transport,
}

impl Needs {
    fn bindings(self) -> HostBindings {
        HostBindings::new(2, 0).with_reflection(self >= Self::Reflection).with_transport(self >= Self::Transport)
    }

    fn wgsl(self) -> &'static str {
        static WGSL: [LazyLock<String>; 3] = [
            LazyLock::new(|| Needs::Light.bindings().wgsl()),
            LazyLock::new(|| Needs::Reflection.bindings().wgsl()),
            LazyLock::new(|| Needs::Transport.bindings().wgsl()),
        ];
        &WGSL[self as usize]
    }
}

/// All the light of one frame: group 2 of every shader that lights a surface.
pub(crate) struct Light<'a> {
    pub sight: &'a Sight<'a>,
    pub world: &'a World,
    pub view: &'a View,
    /// `None` if the terrain is alone.
    pub local: Option<(&'a Local, &'a ShadowMaps)>,
}

pub(crate) struct Local {
    pub cascades: wgpu::Buffer,
    pub lamps: wgpu::Buffer,
    pub lamp_count: u64,
}

impl Light<'_> {
    pub fn wgsl(&self, needs: Needs) -> Vec<&'static str> {
        let mut parts = vec![needs.wgsl(), LENS_WGSL];
        match self.local {
            Some((_, maps)) => parts.extend([CASCADES_WGSL, maps.wgsl(), LAMPS_WGSL, include_str!("local.wgsl")]),
            None => parts.push(include_str!("alone.wgsl")),
        }
        parts
    }

    pub fn bind(&self, device: &wgpu::Device, needs: Needs) -> Bound {
        let bindings = needs.bindings();
        let entries = self.view.bind_group_entries(self.world, &bindings);
        let group = Group::new(STAGES).lent(Renderer::layout_entries(&bindings, STAGES), entries);
        let group = group.skip_to(lens::BINDING).uniform(&self.sight.lens);
        match self.local {
            Some((local, maps)) => maps.add_to(group.storage(&local.lamps).uniform(&local.cascades)).bind(device),
            None => group.bind(device),
        }
    }
}
