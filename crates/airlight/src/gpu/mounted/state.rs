//! What the host keeps from frame to frame.

use super::engine::Store;
use super::resources::Resources;
use super::{Renderer, wgpu};
use crate::frame::{FirstEye, SHARED_TEXTURES, ViewState, WorldState};
use crate::gpu::{Binding, Owner, Role};
use crate::post::ADAPTED;
use crate::{Error, HostBindings};
use std::sync::{Arc, Mutex, PoisonError};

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
    /// Common to a first eye and the second.
    lent: Arc<Mutex<Option<(FirstEye, Resources)>>>,
    is_second_eye: bool,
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
        let mut store = store_with_exports(renderer, Owner::View);
        store.resources.provide(&renderer.device, &Binding::ReadBuffer(ADAPTED));
        let (state, maps, lent) = Default::default();
        Self { state, store, maps, sampler: renderer.sampler.clone(), lent, is_second_eye: false }
    }

    /// A view for the eye beside `first`, which takes that view's light in air and clouds, its shadows, shelter, caustics,
    /// sky probe and exposure, and works none of them out again.
    ///
    /// In each frame, call `prepare` and `post` for `first` before this one, with the same occluders and pre-exposure.
    /// The two cameras may be up to 10 m apart, and cannot be orthographic. Reset both views together.
    pub fn beside(renderer: &Renderer, first: &Self) -> Self {
        let mut view = Self { lent: first.lent.clone(), is_second_eye: true, ..Self::new(renderer) };
        view.store.resources.adopt(&first.shared_resources());
        view
    }

    fn shared_resources(&self) -> Resources {
        self.store.resources.part(&SHARED_TEXTURES, ADAPTED.name)
    }

    /// Follows each `prepare`.
    pub(super) fn lend_light(&self) {
        if !self.is_second_eye && Arc::strong_count(&self.lent) > 1 {
            let lent = self.state.as_first_eye().map(|eye| (eye, self.shared_resources()));
            *self.lent.lock().unwrap_or_else(PoisonError::into_inner) = lent;
        }
    }

    /// Precedes each `prepare`.
    pub(super) fn borrow_light(&mut self) -> Result<(), Error> {
        if self.is_second_eye {
            let lent = self.lent.lock().unwrap_or_else(PoisonError::into_inner);
            let (eye, resources) =
                lent.as_ref().ok_or(Error::OutOfOrder { call: "prepare(second eye)", first: "prepare(first eye)" })?;
            self.state.first_eye = Some(eye.clone());
            self.store.resources.adopt(resources);
        }
        Ok(())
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

    /// The GPU memory that it holds. What two eyes share counts for the first.
    pub fn gpu_bytes(&self) -> u64 {
        self.store.resources.bytes() - if self.is_second_eye { self.shared_resources().bytes() } else { 0 }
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
