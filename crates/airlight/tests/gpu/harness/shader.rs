//! A host's compute shader that calls the exported WGSL.

use airlight::wgpu30::{Prepare, Renderer, View};
use airlight::{HostBindings, PACK_DEPTH_WGSL, SOFT_PARTICLE_WGSL};
use glam::Vec3;
use wgpu30 as wgpu;

use super::plumbing::{
    STORAGE, bind, compute_entry, compute_pipeline, download, group_layout, pipeline_layout, storage,
};
use super::{GPU, Shot, with_world};

/// Names that a host might well declare. The exported WGSL must not clash with them.
const HOST_NAMES: &str = "
    const PI = 3.0; const SUN = 1; const frame = 2; const clamped = 3;
    struct Transport { x: f32 } struct Frame { x: f32 }
    fn light_transmittance() {} fn diffuse_irradiance() {}";

/// Diffuse irradiance from all lamps, as a host would sum it.
const LAMPLIGHT: &str = "
    fn lamplight(point: vec3f, normal: vec3f) -> vec3f {
        var sum = vec3f(0.0);
        for (var at = airlight_next_light(point, 0u); at != airlight_no_light; at = airlight_next_light(point, at + 1u)) {
            sum += airlight_light_irradiance(at, point) * max(dot(normal, airlight_light_direction(at, point)), 0.0);
        }
        return sum;
    }";

/// The value of `expression`, a `vec3f` in terms of `a` and `b`, for each pair of them, after preparing `shot`'s view.
///
/// The host takes bindings 0 and 1 of the library's group, the latter for a sampler named `host_sampler`.
pub fn evaluate(shot: &Shot, bindings: &HostBindings, expression: &str, inputs: &[[Vec3; 2]]) -> Vec<Vec3> {
    let group = bindings.group;
    let lamplight = if bindings.light { LAMPLIGHT } else { "" };
    let wgsl = format!(
        "{} {PACK_DEPTH_WGSL} {SOFT_PARTICLE_WGSL} {HOST_NAMES} {lamplight}
        @group({group}) @binding(0) var<storage, read_write> values: array<vec4f>;
        @group({group}) @binding(1) var host_sampler: sampler;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {{
            let a = values[2u * id.x].xyz;
            let b = values[2u * id.x + 1u].xyz;
            values[2u * id.x] = vec4f({expression}, 0.0);
        }}",
        bindings.wgsl()
    );
    let mut layout = Renderer::layout_entries(bindings, wgpu::ShaderStages::COMPUTE);
    layout.extend([
        compute_entry(0, STORAGE),
        compute_entry(1, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
    ]);
    let layout = group_layout(&layout);
    let layouts: Vec<_> = (0..=group).map(|index| (index == group).then_some(&layout)).collect();
    let pipeline = compute_pipeline(wgsl, Some(&pipeline_layout(&layouts)));

    let values = storage(&inputs.iter().flatten().map(|value| value.extend(0.0).to_array()).collect::<Vec<_>>());
    let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
    let sampler = GPU.device.create_sampler(&wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() });
    with_world(&shot.environment, |world| {
        let mut view = View::new(&GPU.renderer);
        // Bound before `prepare`, as a host does once at start-up.
        let mut entries = view.bind_group_entries(world, bindings);
        entries.push(wgpu::BindGroupEntry { binding: 0, resource: values.as_entire_binding() });
        entries.push(wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&sampler) });
        let bound = bind(&layout, &entries);
        let airlight::Environment { volumes, cloud_layers, lights, waters, .. } = &shot.environment;
        if bindings.transport && volumes.len() + cloud_layers.len() + lights.len() + waters.len() > 0 {
            // These reach the exported transport only once they have been drawn.
            shot.settle(world, &mut view);
        }
        GPU.submit(|encoder| {
            let mut prepare = Prepare::new(&shot.camera, shot.size)
                .with_probe(bindings.reflection)
                .with_quality(shot.quality.clone());
            (prepare.shadow_maps, prepare.occluders) = shot.geometry();
            GPU.renderer.prepare(encoder, world, &mut view, &prepare).unwrap();
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(group, &bound, &[]);
            pass.dispatch_workgroups(inputs.len() as u32, 1, 1);
        });
    });
    download(&values).into_iter().step_by(2).map(|value| value.truncate()).collect()
}
