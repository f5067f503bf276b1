//! A cast on the GPU, as it stands now and as it stood a frame ago.

use std::collections::HashMap;
use std::sync::Arc;

use super::geometry::Geometry;
use crate::gpu::Recorder;
use crate::scenery::cast::{Cast, Stance};

#[derive(Debug)]
pub(crate) struct Troupe {
    pub cast: Arc<Cast>,
    /// What it was made from, unless it is props.
    pub(super) stances: Vec<Stance>,
    pub(super) now: Posture,
    /// `None` if it has not moved.
    pub(super) last: Option<Posture>,
    /// Whether the next frame follows on from this one.
    pub(super) follows: bool,
}

#[derive(Debug)]
pub(super) struct Posture {
    pub instances: wgpu::Buffer,
    /// By shape and primitive.
    pub deformed: HashMap<(u32, usize), wgpu::Buffer>,
}

impl Troupe {
    /// `before` is the troupe that it replaces.
    pub(super) fn new(recorder: &Recorder, cast: Arc<Cast>, stances: Vec<Stance>, before: Option<Self>) -> Self {
        let mut deformed = HashMap::new();
        for (id, shape) in (0..).zip(&cast.shapes) {
            let bent = shape.deformed.iter().enumerate().filter_map(|(at, bent)| Some((at, bent.as_ref()?)));
            deformed.extend(bent.map(|(at, bent)| ((id, at), Geometry::deformed(recorder.device, bent))));
        }
        // A binding cannot be empty.
        let instances = if cast.instances.is_empty() { &[bytemuck::Zeroable::zeroed()] } else { &cast.instances[..] };
        let instances = recorder.buffer(wgpu::BufferUsages::STORAGE, instances);
        let is_same_company = |before: &Self| {
            before.cast.items.len() == cast.items.len()
                && before.stances.iter().map(|stance| &stance.asset).eq(stances.iter().map(|stance| &stance.asset))
        };
        let last = before.filter(is_same_company).map(|before| before.now);
        Self { cast, stances, now: Posture { instances, deformed }, last, follows: true }
    }

    pub(super) fn gpu_bytes(&self) -> u64 {
        let postures = [&self.now].into_iter().chain(&self.last);
        postures.flat_map(|posture| posture.deformed.values().chain([&posture.instances])).map(wgpu::Buffer::size).sum()
    }
}
