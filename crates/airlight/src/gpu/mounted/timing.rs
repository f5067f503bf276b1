//! GPU time of each pass or call, read back without waiting.

use super::{mapped_range, wgpu};
use std::sync::{Arc, OnceLock};

/// Passes beyond this many in one measurement still run, but are not timed.
const MAX_PASSES: u32 = 256;

/// When one pass ran on the GPU.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PassTime {
    /// The call that recorded it: `update`, `prepare`, `composite` or `post`.
    pub call: &'static str,
    /// What it does, or for a whole call that call. Names may change between releases, and one name may come up several times.
    pub name: &'static str,
    /// Milliseconds after the first pass began.
    pub start_ms: f64,
    /// How long it took, in milliseconds.
    pub duration_ms: f64,
}

/// Pass times on their way back from the GPU.
#[derive(Debug, Clone)]
pub struct Timings(Arc<OnceLock<Vec<PassTime>>>);

impl Timings {
    /// The passes in order, once the encoder has been submitted, has run, and the device has been polled.
    pub fn passes(&self) -> Option<&[PassTime]> {
        self.0.get().map(Vec::as_slice)
    }
}

#[derive(Debug)]
pub struct Timer {
    queries: wgpu::QuerySet,
    ms_per_tick: f64,
    passes: Vec<(&'static str, &'static str)>,
    /// In place of passes.
    pub times_calls: bool,
}

impl Timer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, times_calls: bool) -> Self {
        let descriptor =
            wgpu::QuerySetDescriptor { label: Some("airlight"), ty: wgpu::QueryType::Timestamp, count: 2 * MAX_PASSES };
        let ms_per_tick = f64::from(queue.get_timestamp_period()) * 1e-6;
        Self { queries: device.create_query_set(&descriptor), ms_per_tick, passes: Vec::new(), times_calls }
    }

    /// The first of two queries.
    fn reserve(&mut self, call: &'static str, name: &'static str) -> Option<u32> {
        let index = self.passes.len() as u32;
        (index < MAX_PASSES).then(|| {
            self.passes.push((call, name));
            2 * index
        })
    }

    /// The query set and the first of two queries for a pass.
    pub fn begin_pass(&mut self, call: &'static str, name: &'static str) -> Option<(wgpu::QuerySet, u32)> {
        let first = if self.times_calls { None } else { self.reserve(call, name) }?;
        Some((self.queries.clone(), first))
    }

    /// Gives the query that it has stamped. The next is for the call's end.
    pub fn begin_call(&mut self, encoder: &mut wgpu::CommandEncoder, call: &'static str) -> Option<u32> {
        let first = if self.times_calls { self.reserve(call, call) } else { None }?;
        self.stamp(encoder, first);
        Some(first)
    }

    /// By an empty pass, since a timestamp outside one needs another feature.
    pub fn stamp(&self, encoder: &mut wgpu::CommandEncoder, query: u32) {
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(query),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
    }

    pub fn finish(timer: Option<Self>, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Timings {
        let Some(timer) = timer.filter(|timer| !timer.passes.is_empty()) else {
            return Timings(Arc::new(Vec::new().into()));
        };
        let count = 2 * timer.passes.len() as u32;
        let size = u64::from(count * wgpu::QUERY_SIZE);
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("timings"),
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        let resolved = buffer(wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
        let readable = buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        encoder.resolve_query_set(&timer.queries, 0..count, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, size);

        let timings = Timings(Arc::default());
        let (slot, mapped) = (timings.0.clone(), readable.clone());
        encoder.map_buffer_on_submit(&readable, wgpu::MapMode::Read, .., move |outcome| {
            let bytes = outcome.ok().and_then(|()| mapped_range(&mapped));
            // A lost device gives an empty list.
            slot.get_or_init(|| bytes.map(|bytes| timer.read(&bytes)).unwrap_or_default());
        });
        timings
    }

    fn read(&self, bytes: &[u8]) -> Vec<PassTime> {
        let ticks: Vec<u64> = bytes.chunks_exact(8).map(bytemuck::pod_read_unaligned).collect();
        let ms = |from: u64, to: u64| to.saturating_sub(from) as f64 * self.ms_per_tick;
        let time = |(&(call, name), pair): (&(&'static str, &'static str), &[u64])| PassTime {
            call,
            name,
            start_ms: ms(ticks[0], pair[0]),
            duration_ms: ms(pair[0], pair[1]),
        };
        self.passes.iter().zip(ticks.chunks_exact(2)).map(time).collect()
    }
}
