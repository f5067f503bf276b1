//! Boxes on level ground, cast by rays, and a culler whose GPU lags by a chosen number of frames.

use std::collections::VecDeque;
use std::sync::{LazyLock, Mutex};

use airlight::{Camera, Environment, Projection};
use airlight_io::Culling;
use glam::camera::rh::proj::directx::perspective;
use glam::{Mat3, Vec3, vec3};

use crate::Frame;
use crate::cull::{Culler, Verdict};
use crate::gpu::{self, Recorder};
use crate::terrain::noise::Noise;
use crate::viewpoint::Viewpoint;

pub const SIZE: [u32; 2] = [321, 179];

/// Used by one test at a time, or another's thread might still be running the callbacks that a poll found due.
static GPU: LazyLock<Mutex<(wgpu::Device, wgpu::Queue)>> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("a graphics adapter");
    Mutex::new(pollster::block_on(adapter.request_device(&Default::default())).unwrap())
});

#[derive(Clone, Copy)]
pub struct Pose {
    pub position: Vec3,
    pub azimuth_deg: f32,
    pub fov_deg: f32,
}

impl Pose {
    pub fn moved(self, step: Vec3, turn_deg: f32) -> Self {
        Self { position: self.position + step, azimuth_deg: self.azimuth_deg + turn_deg, ..self }
    }

    pub fn camera(&self) -> Camera {
        let lens = perspective(self.fov_deg.to_radians(), SIZE[0] as f32 / SIZE[1] as f32, 0.1, 1e4);
        let rotation = Mat3::from_rotation_y(-self.azimuth_deg.to_radians()).to_cols_array_2d();
        Camera::new(self.position.as_dvec3().into(), rotation, Projection::Matrix(lens.to_cols_array_2d()))
    }
}

pub struct Town(pub Vec<[Vec3; 2]>);

pub struct View {
    pose: Pose,
    depths_m: Vec<f32>,
    /// Whether any pixel shows each box.
    pub shown: Vec<bool>,
}

impl Town {
    /// Blocks of houses beside a street along Z, with crates and posts everywhere.
    pub fn new(seed: u64) -> Self {
        let luck = |index: i32, part: i32| Noise::new(seed).white(index, part);
        let standing = |foot: Vec3, size: Vec3| [foot - 0.5 * size.with_y(0.0), foot + size * vec3(0.5, 1.0, 0.5)];
        let houses = (0..48).map(|at| {
            let foot = vec3(22.0 * (at % 8) as f32 - 77.0, 0.0, -22.0 * (at / 8) as f32 - 24.0 - 4.0 * luck(at, 0));
            standing(foot, vec3(10.0, 6.0, 10.0) + 7.0 * vec3(luck(at, 1), luck(at, 2), luck(at, 3)))
        });
        let clutter = (48..300).map(|at| {
            let size = if at % 8 == 0 { vec3(0.3, 6.0, 0.3) } else { Vec3::splat(0.5 + 1.5 * luck(at, 2)) };
            standing(vec3(160.0 * luck(at, 0) - 80.0, 0.0, -140.0 * luck(at, 1) - 8.0), size)
        });
        Self(houses.chain(clutter).collect())
    }

    pub fn seen_from(&self, pose: Pose) -> View {
        let (rotation, [width, height]) = (Mat3::from_rotation_y(-pose.azimuth_deg.to_radians()), SIZE);
        let pixel = 2.0 * (0.5 * pose.fov_deg.to_radians()).tan() / height as f32;
        let mut view = View { pose, depths_m: vec![0.0; (width * height) as usize], shown: vec![false; self.0.len()] };
        for x in 0..width {
            // The camera is level, so the rays of a column cross the same boxes in plan.
            let level = rotation * vec3(pixel * (x as f32 + 0.5 - 0.5 * width as f32), 0.0, -1.0);
            let crossing = |bounds: &[Vec3; 2], way: Vec3, is_plan: bool| {
                let [a, b] = bounds.map(|corner| (corner - pose.position) / way);
                let [enter, leave] = [a.min(b), a.max(b)].map(|ends| if is_plan { ends.with_y(ends.x) } else { ends });
                (enter.max_element() <= leave.min_element() && leave.min_element() > 0.0).then_some(enter.max_element())
            };
            let crossed: Vec<_> =
                (0..self.0.len()).filter(|&at| crossing(&self.0[at], level, true).is_some()).collect();
            for y in 0..height {
                let way = level.with_y(pixel * (0.5 * height as f32 - y as f32 - 0.5));
                let ground = (way.y < 0.0).then(|| (-pose.position.y / way.y, None));
                let hits = crossed.iter().filter_map(|&at| Some((crossing(&self.0[at], way, false)?, Some(at))));
                let first = hits.chain(ground).filter(|hit| hit.0 > 0.0).min_by(|a, b| a.0.total_cmp(&b.0));
                let (depth_m, hit) = first.unwrap_or((0.0, None));
                view.depths_m[(y * width + x) as usize] = depth_m;
                hit.into_iter().for_each(|at| view.shown[at] = true);
            }
        }
        view
    }
}

pub struct Rig {
    pub culler: Culler,
    delay: usize,
    /// Frames that the GPU has yet to run. Waiting for one of them would never end.
    held: VecDeque<wgpu::CommandBuffer>,
}

impl Rig {
    pub fn new(delay: usize) -> Self {
        Self { culler: Culler::default(), delay, held: VecDeque::new() }
    }

    /// The verdict on each box. The host's unit is the centimetre.
    pub fn frame(&mut self, town: &Town, view: &View, moving: &[[Vec3; 2]]) -> Vec<Verdict> {
        let (device, queue) = &*GPU.lock().unwrap();
        let (mut environment, mut camera) = (Environment::default(), view.pose.camera());
        (environment.space.metres_per_unit, camera.position) = (0.01, camera.position.map(|metres| 100.0 * metres));
        let frame = Frame::new(&environment, &camera, SIZE);
        let viewpoint = Viewpoint::new(&frame, 4096).unwrap();
        let sieve = self.culler.sieve(&frame, &viewpoint, Culling::default());

        let format = wgpu::TextureFormat::R32Float;
        let depth = gpu::texture(device, "depth", [SIZE[0], SIZE[1], 1], 1, format, wgpu::TextureUsages::COPY_DST);
        let depths: Vec<_> = view.depths_m.iter().map(|metres| 100.0 * metres).collect();
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * SIZE[0]), rows_per_image: None };
        queue.write_texture(depth.as_image_copy(), bytemuck::cast_slice(&depths), layout, depth.size());
        let offsets = |bounds: &[Vec3; 2]| bounds.map(|corner| corner - view.pose.position);
        let (mut encoder, moving) = (device.create_command_encoder(&Default::default()), moving.iter().map(offsets));
        let mut recorder = Recorder { device, encoder: &mut encoder, timer: None };
        self.culler.capture(&mut recorder, &frame, &viewpoint, &depth, &moving.collect::<Vec<_>>());
        self.held.push_back(encoder.finish());
        if self.held.len() == self.delay {
            queue.submit(self.held.pop_front());
            device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        }
        town.0.iter().map(offsets).map(|[low, high]| sieve.judge(low, high)).collect()
    }
}
