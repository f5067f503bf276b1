//! Compute passes over a picture, whose pipelines are made on first use.

use std::collections::HashMap;

use super::Recorder;
use super::group::{Bound, pipeline_layout};

/// As in every shader that is run here.
const WORKGROUP_SIDE: u32 = 8;

/// Pipelines by the addresses of their source's parts.
#[derive(Debug, Default)]
pub(crate) struct Kernels(HashMap<Vec<usize>, wgpu::ComputePipeline>);

impl Kernels {
    /// Runs the shader that `parts` add up to, once for each texel of `target`.
    pub fn run(
        &mut self,
        recorder: &mut Recorder,
        name: &'static str,
        parts: &[&'static str],
        groups: &[Option<&Bound>],
        target: &wgpu::Texture,
    ) {
        let device = recorder.device;
        let pipeline = self.0.entry(parts.iter().map(|part| part.as_ptr().addr()).collect()).or_insert_with(|| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&pipeline_layout(device, groups)),
                module: &super::shader(device, name, parts),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        });
        let mut pass = recorder.compute_pass(name);
        pass.set_pipeline(pipeline);
        for (index, bound) in (0..).zip(groups) {
            pass.set_bind_group(index, bound.map(|bound| &bound.group), &[]);
        }
        pass.dispatch_workgroups(target.width().div_ceil(WORKGROUP_SIDE), target.height().div_ceil(WORKGROUP_SIDE), 1);
    }
}
