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
    let view = |output| View { camera: moment.scene.camera.clone(), size: [9, 5], output, quality: None };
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
