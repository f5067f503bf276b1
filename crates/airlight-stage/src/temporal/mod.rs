//! What ties a frame to the one before: motion vectors, and temporal anti-aliasing.

pub(crate) mod jitter;

use airlight::Camera;
use glam::{DVec3, Mat4, Vec2};
use wgpu::{BufferUsages, ShaderStages, TextureFormat as Format, TextureSampleType, TextureUsages as Usages};

use crate::Frame;
use crate::gpu::group::{EXACT, FILTERED, Group};
use crate::gpu::kernels::Kernels;
use crate::gpu::twin::twin;
use crate::gpu::{self, Recorder};
use crate::lens::{LENS_WGSL, Sight};
use crate::models::MATTER_WGSL;
use crate::targets::Targets;
use crate::viewpoint::Viewpoint;

static MOTION_WGSL: &str = include_str!("motion.wgsl");
/// Jitter repeats after this many frames, and history reaches about as far back.
const FRAMES: u32 = 16;

twin! {
    struct Poses in [LENS_WGSL, MATTER_WGSL, MOTION_WGSL].concat(), poses_match_their_shader {
        now: Mat4,
        last: Mat4,
        has_models: u32,
        padding: [u32; 3],
    }
}

/// A camera without its jitter.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Pose {
    position_m: DVec3,
    seen_from_offset: Mat4,
    is_panorama: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Temporal {
    last_pose: Option<Pose>,
    last_pre_exposure: f32,
    /// Frames in the history, and those of them since anything moved.
    age: u32,
    rest: u32,
    motion: Option<wgpu::Texture>,
    /// The last frame's, and this one's.
    histories: [Option<wgpu::Texture>; 2],
    stand_ins: Option<(wgpu::Sampler, wgpu::Texture)>,
    kernels: Kernels,
}

impl Temporal {
    pub fn forget(&mut self) {
        (self.last_pose, self.age, self.rest) = (None, 0, 0);
    }

    /// For a change that the history will catch up with.
    pub fn disturb(&mut self) {
        self.rest = 0;
    }

    pub fn is_settled(&self) -> bool {
        self.age == 0 || self.rest >= 2 * FRAMES
    }

    pub fn jittered(&self, frame: &Frame) -> Camera {
        jitter::shifted(frame.camera, frame.size, jitter::offsets(FRAMES)[(self.age * 7 % FRAMES) as usize])
    }

    /// Gives the motion vectors. `steady` has no jitter, and `matter` is the second layer of the models' G-buffer.
    pub fn find_motion(
        &mut self,
        recorder: &mut Recorder,
        sight: &Sight,
        steady: &Viewpoint,
        matter: Option<&wgpu::Texture>,
        targets: &Targets,
    ) -> wgpu::Texture {
        let (device, is_panorama) = (recorder.device, steady.is_panorama());
        let view_from_terrain = Mat4::from_mat3(steady.terrain_from_view.inverse());
        let seen_from_offset = if is_panorama { view_from_terrain } else { steady.faces[0].clip_from_offset };
        let now = Pose { position_m: steady.position_m, seen_from_offset, is_panorama };
        let last = self.last_pose.replace(now).filter(|last| last.is_panorama == is_panorama).unwrap_or(now);
        self.rest *= u32::from(last == now);
        let last = last.seen_from_offset * Mat4::from_translation((now.position_m - last.position_m).as_vec3());
        let poses = Poses { now: seen_from_offset, last, has_models: matter.is_some().into(), padding: [0; 3] };

        let ([width, height], usage) = (sight.frame.size, Usages::STORAGE_BINDING | Usages::RENDER_ATTACHMENT);
        let motion = gpu::keep(device, &mut self.motion, [width, height, 1], Format::Rgba16Float, usage);
        let (_, no_matter) = self.stand_ins.get_or_insert_with(|| stand_ins(device));
        let own = Group::new(ShaderStages::COMPUTE).uniform(&recorder.buffer(BufferUsages::UNIFORM, &[poses]));
        let own = own.texture(EXACT, &targets.depth).array(TextureSampleType::Uint, matter.unwrap_or(no_matter));
        let groups = [None, Some(&own.target(&motion, 0).bind(device)), Some(&sight.lens_group().bind(device))];
        self.kernels.run(recorder, "motion vectors", &[LENS_WGSL, MATTER_WGSL, MOTION_WGSL], &groups, &motion);
        motion
    }

    pub fn show_motion(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        motion: &wgpu::Texture,
        result: &wgpu::Texture,
    ) {
        let own = Group::new(ShaderStages::COMPUTE).texture(EXACT, motion).target(result, 0).bind(recorder.device);
        let parts = [frame.format.wgsl(), include_str!("show_motion.wgsl")];
        self.kernels.run(recorder, "motion picture", &parts, &[Some(&own)], result);
        self.age = 0;
    }

    /// Blends `picture` with the frames before it.
    pub fn resolve(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        [picture, motion]: [&wgpu::Texture; 2],
        targets: &mut Targets,
    ) -> wgpu::Texture {
        let (device, [width, height]) = (recorder.device, frame.size);
        self.histories.swap(0, 1);
        let keep = |slot| gpu::keep(device, slot, [width, height, 1], Format::Rgba16Float, Usages::STORAGE_BINDING);
        let ([history, next], result) = (self.histories.each_mut().map(keep), targets.after(device, picture));
        let pre_exposure = frame.camera.pre_exposure;
        let gain = if self.age == 0 { 0.0 } else { pre_exposure / self.last_pre_exposure };
        let blend = recorder.buffer(BufferUsages::UNIFORM, &[Vec2::new(1.0 / (self.age + 1).min(FRAMES) as f32, gain)]);
        let (sampler, _) = self.stand_ins.get_or_insert_with(|| stand_ins(device));
        let own = Group::new(ShaderStages::COMPUTE).uniform(&blend);
        let own = [picture, &targets.depth, motion].into_iter().fold(own, |group, input| group.texture(EXACT, input));
        let own = own.texture(FILTERED, &history).sampler(wgpu::SamplerBindingType::Filtering, sampler);
        let own = own.target(&next, 0).target(&result, 0).bind(device);
        let parts = [frame.format.wgsl(), include_str!("resolve.wgsl")];
        self.kernels.run(recorder, "anti-aliasing", &parts, &[Some(&own)], &result);
        // Past the first round only the place in the round matters.
        self.age = if self.age == 2 * FRAMES - 1 { FRAMES } else { self.age + 1 };
        (self.rest, self.last_pre_exposure) = (self.rest.saturating_add(1), pre_exposure);
        result
    }

    pub fn gpu_bytes(&self) -> u64 {
        gpu::bytes(self.histories.iter().flatten().chain(&self.motion))
    }
}

fn stand_ins(device: &wgpu::Device) -> (wgpu::Sampler, wgpu::Texture) {
    let linear = wgpu::FilterMode::Linear;
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: linear,
        min_filter: linear,
        ..Default::default()
    });
    (sampler, gpu::texture(device, "no models", [1; 3], 1, Format::Rgba32Uint, Usages::empty()))
}
