//! What the host keeps from frame to frame.

use super::engine::Store;
use super::{Renderer, wgpu};
use crate::HostBindings;
use crate::frame::{ViewState, WorldState};
use crate::gpu::{Binding, Owner, Role};

/// One environment's lighting, shared by all views of it.
#[derive(Debug)]
pub struct World {
    pub(super) state: WorldState,
    pub(super) store: Store,
}

/// One camera's grids and history. Keep one for each eye, split screen or reflection.
#[derive(Debug)]
pub struct View {
    pub(super) state: ViewState,
    pub(super) store: Store,
    /// The shadow maps that `prepare` was given, which `composite` reads too.
    pub(super) maps: Vec<(Role, wgpu::Texture)>,
    sampler: wgpu::Sampler,
}

/// What hosts bind exists from the start and never changes, so their bind groups last.
fn store_with_exports(renderer: &Renderer, owner: Owner) -> Store {
    let mut store = Store::new(owner);
    for (_, binding) in HostBindings::new(0, 0).bindings() {
        store.resources.provide(&renderer.device, &binding);
    }
    store
}

impl World {
    /// A world that awaits its first `update`.
    pub fn new(renderer: &Renderer) -> Self {
        Self { state: WorldState::default(), store: store_with_exports(renderer, Owner::World) }
    }

    /// Makes the next `update` compute everything at once, as the first does. Call it if an encoder that the library
    /// recorded into was never submitted.
    pub fn reset(&mut self) {
        self.state = WorldState::default();
    }

    /// The GPU memory that it holds.
    pub fn gpu_bytes(&self) -> u64 {
        self.store.resources.bytes()
    }
}

impl View {
    /// A view that awaits its first `prepare`.
    pub fn new(renderer: &Renderer) -> Self {
        let store = store_with_exports(renderer, Owner::View);
        Self { state: ViewState::default(), store, maps: Vec::new(), sampler: renderer.sampler.clone() }
    }

    /// Forgets earlier frames. Call it before `prepare` after a cut, or if an encoder that the library recorded into
    /// was never submitted.
    pub fn reset(&mut self) {
        self.state = ViewState::default();
    }

    /// Whether more frames of the same scene would leave the picture as it is. Without clouds or thick volumes that is so
    /// at once, and with them within 64 frames.
    pub fn is_settled(&self) -> bool {
        self.state.is_settled()
    }

    /// The GPU memory that it holds.
    pub fn gpu_bytes(&self) -> u64 {
        self.store.resources.bytes()
    }

    /// The entries to add to the host's bind group, to match [`Renderer::layout_entries`]. They stay valid for as
    /// long as this view and `world` live, and hold this frame's data after `prepare`.
    pub fn bind_group_entries<'a>(
        &'a self,
        world: &'a World,
        bindings: &HostBindings,
    ) -> Vec<wgpu::BindGroupEntry<'a>> {
        let resources = |owner| if owner == Owner::World { &world.store.resources } else { &self.store.resources };
        let entry = |(index, binding)| {
            let resource = match binding {
                Binding::Uniform(buffer) | Binding::ReadBuffer(buffer) => {
                    resources(buffer.owner).buffer(&buffer).as_entire_binding()
                }
                Binding::Read(texture) => {
                    wgpu::BindingResource::TextureView(resources(texture.owner).texture(&texture))
                }
                _ => wgpu::BindingResource::Sampler(&self.sampler),
            };
            wgpu::BindGroupEntry { binding: index, resource }
        };
        bindings.bindings().into_iter().map(entry).collect()
    }
}
