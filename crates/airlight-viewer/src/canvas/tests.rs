use super::*;
use crate::{simulation::tests::world, ui::toolbar::OUTPUTS};
use std::time::Instant;

pub fn device() -> (wgpu::Device, wgpu::Queue) {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("a graphics adapter");
    pollster::block_on(adapter.request_device(&crate::window::device_descriptor(&adapter))).unwrap()
}

#[test]
fn every_view_is_drawn_and_timed_and_a_settled_picture_is_left_alone() {
    let (device, queue) = device();
    let mut canvas = Canvas::new(&device, &queue).unwrap();
    // In a vacuum all light gets through.
    let moment = world("sky.enabled = false").snapshot(Instant::now()).to;
    let view =
        |output| View { camera: moment.scene.camera.clone(), size: [9, 5], output, quality: None, headroom: None };
    canvas.profile.is_on = true;
    for (output, ..) in OUTPUTS {
        canvas.draw(&moment, &view(output));
        assert_eq!(canvas.problem, None);
        match output {
            Output::Transmittance => assert_eq!(canvas.codes().unwrap(), [[255; 4]; 45]),
            Output::Depth => assert_eq!(canvas.codes().unwrap(), [[0, 0, 0, 255]; 45]),
            _ => {}
        }
    }
    while canvas.profile.collect() {}
    assert_eq!(canvas.profile.rows().iter().any(|row| row.0 == "composite"), canvas.profile.is_supported());

    (0..=SETTLING_FRAMES[1]).for_each(|_| canvas.draw(&moment, &view(Output::Color)));
    assert_eq!(canvas.frames_unchanged, SETTLING_FRAMES[0]);
}

/// The green of each texel of an `Rgba16Float` texture.
pub fn greens(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Vec<f32> {
    let bytes = read_back(device, queue, texture).unwrap();
    bytes.chunks_exact(8).map(|texel| half::f16::from_le_bytes([texel[2], texel[3]]).to_f32()).collect()
}

#[test]
fn an_hdr_display_gets_the_sun_at_the_lower_of_its_own_peak_and_the_scenes() {
    let (device, queue) = device();
    let mut canvas = Canvas::new(&device, &queue).unwrap();
    let scene = "sky.enabled = false\ncamera = { azimuth = 90, pitch = 30 }\npost = { ev100 = 12, paper_white = 250 }";
    let moment = world(scene).snapshot(Instant::now()).to;
    for (headroom, expected) in [(2.0, 2.0), (f32::INFINITY, 4.0)] {
        let camera = moment.scene.camera.clone();
        canvas.draw(
            &moment,
            &View { camera, size: [9, 5], output: Output::Color, quality: None, headroom: Some(headroom) },
        );
        let sun = greens(&device, &queue, &canvas.texture)[22];
        assert!((sun - expected).abs() < 0.02, "{sun}");
    }
}
