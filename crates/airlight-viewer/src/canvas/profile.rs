//! GPU time of each pass, averaged over the last frames and read back without waiting.

use airlight_stage::{Stage, Timings};
use std::collections::VecDeque;

const FRAMES_AVERAGED: usize = 30;
const MAX_IN_FLIGHT: usize = 4;

/// The call or the part that a pass belongs to, its name, and its milliseconds.
pub type Row = (&'static str, &'static str, f64);

pub struct Profile {
    device: wgpu::Device,
    pub is_on: bool,
    in_flight: VecDeque<Timings>,
    frames: VecDeque<Vec<Row>>,
}

impl Profile {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), is_on: false, in_flight: VecDeque::new(), frames: VecDeque::new() }
    }

    pub fn is_supported(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    /// Says whether this frame is timed.
    pub(super) fn begin(&self, stage: &mut Stage, queue: &wgpu::Queue) -> bool {
        self.is_on && self.in_flight.len() < MAX_IN_FLIGHT && stage.start_timing(queue).is_ok()
    }

    pub(super) fn end(&mut self, stage: &mut Stage, encoder: &mut wgpu::CommandEncoder) {
        self.in_flight.push_back(stage.finish_timing(encoder));
    }

    /// Takes in the times that have arrived, and says whether more are to come.
    pub fn collect(&mut self) -> bool {
        if !self.in_flight.is_empty() {
            let _ = self.device.poll(wgpu::PollType::Poll);
        }
        while let Some((library, own)) = self.in_flight.front().and_then(|times| times.library().zip(times.stage())) {
            let library = library.iter().map(|pass| (pass.call, pass.name, pass.duration_ms));
            let own = own.iter().map(|pass| ("stage", pass.name, pass.duration_ms));
            self.frames.push_front(library.chain(own).collect());
            self.frames.truncate(FRAMES_AVERAGED);
            self.in_flight.pop_front();
        }
        !self.in_flight.is_empty()
    }

    /// Each pass's mean time in a frame, which counts the frames that skip it.
    pub fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::<Row>::new();
        for &(part, name, ms) in self.frames.iter().flatten() {
            let share_ms = ms / self.frames.len() as f64;
            match rows.iter_mut().find(|row| (row.0, row.1) == (part, name)) {
                Some(row) => row.2 += share_ms,
                None => rows.push((part, name, share_ms)),
            }
        }
        rows
    }
}
