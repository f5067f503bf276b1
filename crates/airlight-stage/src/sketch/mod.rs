//! The `sketch` look: pencil and wash, whose wavering lines and paper grain stick to what is drawn.

use airlight::{PostSettings, ToneMap};
use airlight_surface::COHERENT_NOISE_WGSL;
use glam::Vec3;

use crate::gpu::Recorder;
use crate::gpu::group::{EXACT, Group};
use crate::gpu::kernels::Kernels;
use crate::light::{Light, Needs};
use crate::models::{ANCHOR_LOOKUP_WGSL, Models};
use crate::targets::Targets;

/// `picture` as a drawing, in which white is 1.
pub(crate) fn draw(
    recorder: &mut Recorder,
    kernels: &mut Kernels,
    light: &Light,
    models: &mut Models,
    picture: &wgpu::Texture,
    targets: &mut Targets,
) -> wgpu::Texture {
    let (viewpoint, device) = (&light.sight.viewpoint, recorder.device);
    let sheet = [
        viewpoint.position_m.as_vec3().extend(viewpoint.pixel_m),
        Vec3::ZERO.with_x(viewpoint.pixel_radians).extend(0.0),
    ];
    let (sheet, result) = (recorder.buffer(wgpu::BufferUsages::UNIFORM, &sheet), targets.after(device, picture));
    let own = Group::new(wgpu::ShaderStages::COMPUTE).uniform(&sheet).texture(EXACT, picture);
    let own = models.with_anchors(device, own.texture(EXACT, &targets.depth).target(&result, 0)).bind(device);
    let mut parts = light.wgsl(Needs::Light);
    parts.extend([
        light.sight.frame.format.wgsl(),
        ANCHOR_LOOKUP_WGSL,
        COHERENT_NOISE_WGSL,
        include_str!("sketch.wgsl"),
    ]);
    kernels.run(recorder, "sketch", &parts, &[None, Some(&own), Some(&light.bind(device, Needs::Light))], &result);
    result
}

/// Makes `post` show a drawing as it is.
pub(crate) fn show_plainly(post: &mut PostSettings, exposed_per_lux: f32) {
    post.ev100 = Some((-(1.2 * exposed_per_lux).log2()).clamp(-20.0, 40.0));
    (post.tone_map, post.compensation, post.contrast, post.night_vision) = (ToneMap::None, 0.0, 1.0, 0.0);
    (post.bloom, post.flare) = (None, None);
}
