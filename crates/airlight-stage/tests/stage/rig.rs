//! A device, cameras and terrains for the tests.

use std::sync::LazyLock;

use airlight::{Camera, Environment, Projection};
use airlight_io::{HeightMap, TerrainSettings};
use airlight_stage::{Frame, HdrFormat, Output, Stage, Terrain};
use glam::{Mat3, Mat4, Vec3, Vec4};
use proptest::test_runner::{Config, RngSeed};

pub const BACKGROUND_M: f32 = 1e10;

pub static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| open(wgpu::Features::empty()));

/// A device with WebGPU's default limits, and those of `wanted` that the adapter has.
pub fn open(wanted: wgpu::Features) -> (wgpu::Device, wgpu::Queue) {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
        .expect("these tests need a graphics adapter; `cargo xtask test` installs a software one");
    let descriptor = wgpu::DeviceDescriptor { required_features: wanted & adapter.features(), ..Default::default() };
    pollster::block_on(adapter.request_device(&descriptor)).unwrap()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Land from a function of column and row, with no trees and no snow.
pub fn bare_land([width, height]: [usize; 2], spacing_m: [f64; 2], height_m: impl Fn(usize, usize) -> f32) -> Terrain {
    let heights_m = (0..width * height).map(|index| height_m(index % width, index / width)).collect();
    let mut settings = TerrainSettings::default();
    (settings.tree_line, settings.snow_line) = (Some(-1e5), Some(1e5));
    Terrain::from_height_map(&HeightMap::new(width, height, heights_m, Some(spacing_m)).unwrap(), &settings).unwrap()
}

pub fn stage_with(terrain: Option<&Terrain>) -> Stage {
    let mut stage = Stage::new(&GPU.0).unwrap();
    stage.set_terrain(&GPU.1, terrain).unwrap();
    stage
}

pub fn vacuum() -> Environment {
    let mut environment = Environment::default();
    environment.sky.enabled = false;
    environment
}

/// For a square picture.
pub fn perspective(fov_deg: f32) -> Projection {
    let scale = (0.5 * fov_deg.to_radians()).tan().recip();
    Projection::Matrix(Mat4::from_cols(scale * Vec4::X, scale * Vec4::Y, Vec4::NEG_W, 0.1 * Vec4::Z).to_cols_array_2d())
}

pub fn orthographic([width, height]: [f32; 2]) -> Projection {
    Projection::Matrix(Mat4::from_diagonal(Vec4::new(2.0 / width, 2.0 / height, -1e-5, 1.0)).to_cols_array_2d())
}

pub fn camera(position: Vec3, azimuth_deg: f32, pitch_deg: f32, projection: Projection) -> Camera {
    let rotation = Mat3::from_rotation_y(-azimuth_deg.to_radians()) * Mat3::from_rotation_x(pitch_deg.to_radians());
    Camera::new(position.as_dvec3().into(), rotation.to_cols_array_2d(), projection)
}

pub fn depths(stage: &mut Stage, environment: &Environment, camera: &Camera, size: [u32; 2]) -> Vec<f32> {
    let frame = Frame::new(environment, camera, size).with_format(HdrFormat::Full).with_output(Output::Depth);
    pixels(stage, &frame).iter().map(|pixel| pixel.x).collect()
}

pub fn pixels(stage: &mut Stage, frame: &Frame) -> Vec<Vec3> {
    let (device, queue) = &*GPU;
    let mut encoder = device.create_command_encoder(&Default::default());
    let texture = stage.render(&mut encoder, frame).unwrap();
    let texel_bytes = texture.format().block_copy_size(None).unwrap();
    let row_bytes = (texture.width() * texel_bytes).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(row_bytes * texture.height()),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    queue.submit([encoder.finish()]);
    let (sender, receiver) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    receiver.recv().unwrap().unwrap();

    let decode = |texel: &[u8]| match frame.format {
        HdrFormat::Half => Vec3::from(bytemuck::pod_read_unaligned::<[half::f16; 3]>(&texel[..6]).map(f32::from)),
        _ => bytemuck::pod_read_unaligned(&texel[..12]),
    };
    let bytes = buffer.get_mapped_range(..).unwrap();
    let rows = bytes.chunks(row_bytes as usize);
    rows.flat_map(|row| row.chunks(texel_bytes as usize).take(frame.size[0] as usize).map(decode)).collect()
}
