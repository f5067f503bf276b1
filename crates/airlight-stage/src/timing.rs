//! GPU time of the stage's own passes, beside the library's.

use std::sync::{Arc, OnceLock};

use wgpu::BufferUsages as Usages;

/// Passes beyond this many in one measurement still run, but are not timed.
const MAX_PASSES: u32 = 128;

/// How long one of the stage's own passes took on the GPU.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PassTime {
    /// What it does. One name may come up several times.
    pub name: &'static str,
    /// In milliseconds.
    pub duration_ms: f64,
}

/// Pass times, which arrive once the encoder has been submitted, has run, and the device has been polled.
#[derive(Debug, Clone)]
pub struct Timings {
    library: airlight::wgpu30::Timings,
    stage: Arc<OnceLock<Vec<PassTime>>>,
}

impl Timings {
    /// The library's passes, in order.
    pub fn library(&self) -> Option<&[airlight::wgpu30::PassTime]> {
        self.library.passes()
    }

    /// The stage's own passes, in order.
    pub fn stage(&self) -> Option<&[PassTime]> {
        self.stage.get().map(Vec::as_slice)
    }

    pub(crate) fn new(
        library: airlight::wgpu30::Timings,
        timer: Option<Timer>,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Self {
        let stage = match timer.filter(|timer| !timer.names.is_empty()) {
            Some(timer) => timer.read_back(device, encoder),
            None => Arc::new(Vec::new().into()),
        };
        Self { library, stage }
    }
}

#[derive(Debug)]
pub(crate) struct Timer {
    queries: wgpu::QuerySet,
    ms_per_tick: f64,
    names: Vec<&'static str>,
}

impl Timer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let descriptor =
            wgpu::QuerySetDescriptor { label: Some("stage"), ty: wgpu::QueryType::Timestamp, count: 2 * MAX_PASSES };
        let ms_per_tick = f64::from(queue.get_timestamp_period()) * 1e-6;
        Self { queries: device.create_query_set(&descriptor), ms_per_tick, names: Vec::new() }
    }

    /// The query set, and the first of two queries for a pass.
    pub fn reserve(&mut self, name: &'static str) -> Option<(&wgpu::QuerySet, u32)> {
        let index = self.names.len() as u32;
        (index < MAX_PASSES).then(|| {
            self.names.push(name);
            (&self.queries, 2 * index)
        })
    }

    fn read_back(self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Arc<OnceLock<Vec<PassTime>>> {
        let count = 2 * self.names.len() as u32;
        let size = u64::from(count * wgpu::QUERY_SIZE);
        let [resolved, readable] = [Usages::QUERY_RESOLVE | Usages::COPY_SRC, Usages::MAP_READ | Usages::COPY_DST]
            .map(|usage| wgpu::BufferDescriptor {
                label: Some("stage timings"),
                size,
                usage,
                mapped_at_creation: false,
            })
            .map(|descriptor| device.create_buffer(&descriptor));
        encoder.resolve_query_set(&self.queries, 0..count, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, size);

        let times = Arc::new(OnceLock::new());
        let (slot, mapped) = (times.clone(), readable.clone());
        encoder.map_buffer_on_submit(&readable, wgpu::MapMode::Read, .., move |_| {
            slot.get_or_init(|| mapped.get_mapped_range(..).map(|bytes| self.times(&bytes)).unwrap_or_default());
        });
        times
    }

    fn times(&self, bytes: &[u8]) -> Vec<PassTime> {
        let time = |(&name, pair)| {
            let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(pair);
            PassTime { name, duration_ms: end.saturating_sub(start) as f64 * self.ms_per_tick }
        };
        self.names.iter().zip(bytes.chunks_exact(16)).map(time).collect()
    }
}
