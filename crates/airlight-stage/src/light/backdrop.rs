//! Lets models stand on the planet's ground where there is no terrain, without giving that ground a depth.

use airlight::WorldShape;
use glam::{DVec3, Vec3};

use super::{Light, Needs};
use crate::gpu::Recorder;
use crate::gpu::group::{EXACT, Group};
use crate::gpu::kernels::Kernels;
use crate::lens::Sight;
use crate::targets::Targets;

/// `picture`, which has its atmosphere, with lamplight and the models' shadows on its ground, which shows where `depth` is 0.
pub(crate) fn relight(
    recorder: &mut Recorder,
    kernels: &mut Kernels,
    light: &Light,
    [picture, depth]: [&wgpu::Texture; 2],
    targets: &mut Targets,
) -> wgpu::Texture {
    let (Sight { frame, viewpoint, .. }, device) = (light.sight, recorder.device);
    let radius_m = f64::from(frame.environment.sky.planet_radius);
    let is_round = frame.environment.space.shape == WorldShape::Round;
    let from_center_m = viewpoint.position_m * if is_round { DVec3::ONE } else { DVec3::Y } + radius_m * DVec3::Y;
    let ground = from_center_m.normalize_or(DVec3::Y).extend(from_center_m.length() - radius_m).as_vec4();
    let backdrop = recorder
        .buffer(wgpu::BufferUsages::UNIFORM, &[ground, Vec3::from(frame.environment.ground_albedo()).extend(0.0)]);

    let result = targets.after(device, picture);
    let own = Group::new(wgpu::ShaderStages::COMPUTE).uniform(&backdrop).texture(EXACT, picture);
    let own = own.texture(EXACT, depth).target(&result, 0).bind(device);
    let mut parts = light.wgsl(Needs::Transport);
    parts.extend([frame.format.wgsl(), include_str!("backdrop.wgsl")]);
    kernels.run(
        recorder,
        "ground shadows",
        &parts,
        &[None, Some(&own), Some(&light.bind(device, Needs::Transport))],
        &result,
    );
    result
}
