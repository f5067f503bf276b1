//! Filler work between frames. A GPU that waits for the CPU lowers its clock, and its passes then seem slower.

use crate::gpu::Gpu;
use anyhow::Result;
use std::time::{Duration, Instant};

const WORKGROUPS: u32 = 512;
/// As in the shader.
const WORKGROUP_SIZE: u32 = 128;
/// Longer than the CPU takes to record a frame.
const DURATION: Duration = Duration::from_millis(5);
const CALIBRATION: Duration = Duration::from_millis(500);

pub struct Ballast {
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
    dispatches: u32,
}

impl Ballast {
    /// Sizes the work to the GPU, which also brings its clock up.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("ballast"),
            layout: None,
            module: &gpu.device.create_shader_module(wgpu::include_wgsl!("ballast.wgsl")),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let orbits = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("ballast"),
            size: u64::from(WORKGROUPS * WORKGROUP_SIZE) * size_of::<f32>() as u64,
            usage: wgpu::BufferUsages::STORAGE,
            mapped_at_creation: false,
        });
        let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("ballast"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: orbits.as_entire_binding() }],
        });

        let mut ballast = Self { pipeline, bind_group, dispatches: 1 };
        let calibration = Instant::now();
        while calibration.elapsed() < CALIBRATION {
            let start = Instant::now();
            gpu.run(ballast.record(gpu))?;
            let wanted = f64::from(ballast.dispatches) * DURATION.div_duration_f64(start.elapsed());
            ballast.dispatches = (wanted.ceil() as u32).clamp(1, 4 * ballast.dispatches);
        }
        Ok(ballast)
    }

    pub fn record(&self, gpu: &Gpu) -> wgpu::CommandEncoder {
        let mut encoder = gpu.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        (0..self.dispatches).for_each(|_| pass.dispatch_workgroups(WORKGROUPS, 1, 1));
        drop(pass);
        encoder
    }
}
