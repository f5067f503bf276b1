//! A cast on the GPU, as it stands now, as it stood a frame ago, and at rest.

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
    /// Upright and with nothing playing, once it has been asked for.
    rest: Option<(Vec<Stance>, Posture)>,
    /// Whether the next frame follows on from this one.
    pub(super) follows: bool,
}

#[derive(Debug)]
pub(super) struct Posture {
    pub instances: wgpu::Buffer,
    /// By shape and primitive.
    pub deformed: HashMap<(u32, usize), wgpu::Buffer>,
}

impl Posture {
    fn new(recorder: &Recorder, cast: &Cast) -> Self {
        let mut deformed = HashMap::new();
        for (id, shape) in (0..).zip(&cast.shapes) {
            let bent = shape.deformed.iter().enumerate().filter_map(|(at, bent)| Some((at, bent.as_ref()?)));
            deformed.extend(bent.map(|(at, bent)| ((id, at), Geometry::deformed(recorder.device, bent))));
        }
        // A binding cannot be empty.
        let instances = if cast.instances.is_empty() { &[bytemuck::Zeroable::zeroed()] } else { &cast.instances[..] };
        Self { instances: recorder.buffer(wgpu::BufferUsages::STORAGE, instances), deformed }
    }
}

impl Troupe {
    /// `before` is the troupe that it replaces.
    pub(super) fn new(recorder: &Recorder, cast: Arc<Cast>, stances: Vec<Stance>, before: Option<Self>) -> Self {
        let is_same_company = |before: &Self| {
            before.cast.items.len() == cast.items.len()
                && before.stances.iter().map(|stance| &stance.asset).eq(stances.iter().map(|stance| &stance.asset))
        };
        let (last, rest) = before.filter(is_same_company).map(|before| (before.now, before.rest)).unzip();
        Self { now: Posture::new(recorder, &cast), cast, stances, last, rest: rest.flatten(), follows: true }
    }

    pub(super) fn find_rest(&mut self, recorder: &Recorder) {
        let resting: Vec<_> = self.stances.iter().map(Stance::at_rest).collect();
        if self.rest.as_ref().is_none_or(|(known, _)| *known != resting) {
            let cast = Cast::of_models(&resting);
            self.rest = (cast.items.len() == self.cast.items.len()).then(|| (resting, Posture::new(recorder, &cast)));
        }
    }

    /// The posture that a pass compares the present one with.
    pub(super) fn other(&self, at_rest: bool) -> Option<&Posture> {
        if at_rest { self.rest.as_ref().map(|rest| &rest.1) } else { self.last.as_ref() }
    }

    pub(super) fn gpu_bytes(&self) -> u64 {
        let postures = [&self.now].into_iter().chain(&self.last).chain(self.other(true));
        postures.flat_map(|posture| posture.deformed.values().chain([&posture.instances])).map(wgpu::Buffer::size).sum()
    }
}
