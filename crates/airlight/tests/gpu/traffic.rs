//! The library's own count of its work, and that what is off does none.

use airlight::wgpu30::{Composite, Frame, PassTraffic, View, World};
use airlight::{Depth, Environment, Exclusion, Light};
use wgpu30::{self as wgpu, TextureFormat as Format};

use crate::harness::{Gpu, fog, perspective, texture_on, vacuum};

const SIZE: [u32; 2] = [24, 10];

fn murk() -> Environment {
    let mut environment = vacuum(20.0);
    environment.fog = Some(fog(0.01, 0.0));
    environment
}

fn draw(gpu: &Gpu, world: &mut World, view: &mut View, environment: &Environment) {
    let [color, depth, target] =
        [Format::Rgba16Float, Format::R32Float, Format::Rgba16Float].map(|format| texture_on(gpu, SIZE, format));
    let camera = perspective(2.0, 0.0, 0.0, 60.0);
    let frame = Frame::new(environment, &camera, Composite::new(&color, &depth, Depth::Linear).with_target(&target));
    gpu.submit(|encoder| gpu.renderer.render(encoder, world, view, &frame)).unwrap();
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
}

#[test]
fn plain_fog_reads_and_writes_each_pixel_once_whatever_was_on_before() {
    let gpu = Gpu::new(wgpu::Features::empty(), wgpu::Limits::defaults());
    let (mut world, mut view) = (World::new(&gpu.renderer), View::new(&gpu.renderer));
    let mut count = |environment: &Environment| -> Vec<PassTraffic> {
        draw(&gpu, &mut world, &mut view, environment);
        let traffic = gpu.renderer.start_counting();
        draw(&gpu, &mut world, &mut view, environment);
        gpu.renderer.stop_counting();
        traffic.passes()
    };
    let (plain, pixels) = (count(&murk()), u64::from(SIZE[0] * SIZE[1]));
    let found: Vec<_> = plain.iter().map(|pass| (pass.name, pass.samples, pass.bytes)).collect();
    assert_eq!(found, [("composite", 2 * pixels, (8 + 4 + 8) * pixels)]);

    let mut lit = murk();
    lit.lights.push(Light::new([0.0, 2.0, -10.0], [1.0; 3]));
    assert!(count(&lit).iter().map(|pass| pass.samples).sum::<u64>() > 4 * pixels);
    assert_eq!(count(&murk()), plain, "the lamp has gone");

    let (mut with_hull, mut hull) = (murk(), Exclusion::default());
    hull.removes = vec!["water".into()];
    with_hull.exclusions.push(hull);
    assert_eq!(count(&with_hull), plain, "there is no water to keep out");
}

#[test]
fn each_call_that_does_anything_can_be_timed_as_a_whole() {
    let gpu = Gpu::new(wgpu::Features::TIMESTAMP_QUERY, wgpu::Limits::defaults());
    let (mut world, mut view) = (World::new(&gpu.renderer), View::new(&gpu.renderer));
    for expected in [&["update", "prepare", "composite"][..], &["composite"]] {
        gpu.renderer.start_timing_calls(&gpu.queue).unwrap();
        draw(&gpu, &mut world, &mut view, &murk());
        let timings = gpu.submit(|encoder| gpu.renderer.finish_timing(encoder));
        gpu.wait_until(|| timings.passes().is_some());
        assert_eq!(timings.passes().unwrap().iter().map(|call| call.name).collect::<Vec<_>>(), expected);
    }
}
