//! Bad input is refused by name or survived, and never reaches wgpu's validation.

use airlight::wgpu30::{Composite, Frame, Image, Post, Prepare, Renderer, View, World};
use airlight::{Depth, Error, Projection};
use glam::Vec4;
use wgpu30::{self as wgpu, TextureFormat as Format, TextureFormatFeatureFlags};

use crate::harness::{GPU, Gpu, Picture, Shot, blank, misty_day, perspective, read, texture, with_world};

fn scenery() -> Shot {
    Shot::new(&misty_day(20.0), perspective(30.0, 0.0, 5.0, 60.0), [8, 8]).with_scenery(3000.0)
}

#[test]
fn every_format_and_sample_count_renders_or_names_a_remedy() {
    let usable = [Format::Rgba8Unorm, Format::Bgra8UnormSrgb, Format::Rgb10a2Unorm, Format::Rgba16Float];
    let others = [
        Format::Rgba32Float,
        Format::Rg11b10Ufloat,
        Format::Rgba8Snorm,
        Format::Rgb9e5Ufloat,
        Format::R8Unorm,
        Format::Rg16Float,
        Format::Rgba8Uint,
        Format::Depth32Float,
    ];
    let (shot, mut view) = (scenery(), View::new(&GPU.renderer));
    for (format, samples) in usable.into_iter().chain(others).flat_map(|format| [(format, 1), (format, 4)]) {
        let abilities = format.guaranteed_format_features(wgpu::Features::empty());
        let multisampled = abilities.flags.contains(TextureFormatFeatureFlags::MULTISAMPLE_X4)
            && abilities.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT);
        if samples > 1 && !multisampled {
            continue;
        }
        let [color, depth] =
            [Format::Rgba16Float, Format::Depth32Float].map(|format| texture(shot.size, format, samples, 1));
        for call in ["in place", "second texture", "post"] {
            let target = texture(shot.size, format, samples, 1);
            let outcome = match call {
                "in place" => shot.draw(&mut view, Composite::new(&target, &depth, Depth::Reversed)),
                "second texture" => {
                    shot.draw(&mut view, Composite::new(&color, &depth, Depth::Reversed).with_target(&target))
                }
                _ => shot.draw(&mut view, Composite::new(&color, &depth, Depth::Reversed)).and_then(|()| {
                    GPU.submit(|encoder| GPU.renderer.post(encoder, &mut view, &Post::new(&color, &target)))
                }),
            };
            let what = format!("{call}, {format:?}, {samples} samples");
            match outcome {
                Ok(()) => assert!(read(&target, 0).mean().min_element() > 0.005, "{what}: nothing was drawn"),
                Err(Error::Texture { remedy, .. }) => {
                    let needed = usable.contains(&format) && (samples == 1 || call == "in place");
                    assert!(!needed && !remedy.is_empty(), "{what} was refused: {remedy}");
                }
                Err(other) => panic!("{what}: {other}"),
            }
        }
    }
}

#[test]
fn mismatched_textures_are_refused() {
    let (shot, mut view) = (scenery(), View::new(&GPU.renderer));
    let [color, depth] = shot.textures(Format::Rgba16Float, Format::R32Float);
    let (small, multisampled) = (blank([4, 8], Format::Rgba16Float), texture(shot.size, Format::Depth32Float, 4, 1));
    let plain = || Composite::new(&color, &depth, Depth::Linear);
    for composite in [
        Composite::new(&small, &depth, Depth::Linear),
        Composite::new(&color, &multisampled, Depth::Reversed),
        Composite::new(&color, &color, Depth::Linear),
        Composite::new(&color, &depth, Depth::Packed { far: 100.0 }),
        Composite::new(Image::new(&color).with_layer(1), &depth, Depth::Linear),
        Composite::new(Image::new(&color).with_viewport([1, 0], shot.size), &depth, Depth::Linear),
        plain().with_target(&small),
        plain().with_target(&color),
    ] {
        let outcome = shot.draw(&mut view, composite.clone());
        assert!(matches!(outcome, Err(Error::Texture { .. })), "{outcome:?} for {composite:?}");
    }
    assert_eq!(read(&color, 0), read(&shot.textures(Format::Rgba16Float, Format::R32Float)[0], 0));
    assert_eq!(shot.render_in(&mut view), shot.render());
}

#[test]
fn bad_values_are_refused_by_their_key() {
    type Spoil = fn(&mut Shot);
    let cases: [(&str, Spoil); 7] = [
        ("sun.elevation", |shot| shot.environment.sun.elevation = f32::NAN),
        ("fog.extinction", |shot| shot.environment.fog.as_mut().unwrap().extinction = -1.0),
        ("sky.aerosol.g", |shot| shot.environment.sky.aerosol.g = 1.0),
        ("camera.position", |shot| shot.camera.position[0] = f64::INFINITY),
        ("camera.pre_exposure", |shot| shot.camera.pre_exposure = 0.0),
        ("camera.world_from_view", |shot| shot.camera.world_from_view = [[0.0; 3]; 3]),
        ("camera.projection", |shot| shot.camera.projection = Projection::Matrix([[0.0; 4]; 4])),
    ];
    let (good, mut view) = (scenery(), View::new(&GPU.renderer));
    let [color, depth] = good.textures(Format::Rgba16Float, Format::R32Float);
    for (expected, spoil) in cases {
        let mut shot = good.clone();
        spoil(&mut shot);
        let frame = Frame::new(&shot.environment, &shot.camera, Composite::new(&color, &depth, shot.depth_kind));
        let outcome = with_world(&good.environment, |world| {
            GPU.submit(|encoder| GPU.renderer.render(encoder, world, &mut view, &frame))
        });
        assert!(
            matches!(&outcome, Err(Error::Invalid { key, .. }) if key.starts_with(expected)),
            "{expected}: {outcome:?}"
        );
    }
    assert_eq!(good.render_in(&mut view), good.render());
}

#[test]
fn calls_out_of_order_are_refused() {
    let (shot, world, mut view) = (scenery(), World::new(&GPU.renderer), View::new(&GPU.renderer));
    let [color, depth] = shot.textures(Format::Rgba16Float, Format::R32Float);
    GPU.submit(|encoder| {
        let prepared = GPU.renderer.prepare(encoder, &world, &mut view, &Prepare::new(&shot.camera, shot.size));
        assert!(matches!(prepared, Err(Error::OutOfOrder { first: "update", .. })), "{prepared:?}");
        let composited =
            GPU.renderer.composite(encoder, &world, &mut view, &Composite::new(&color, &depth, shot.depth_kind));
        assert!(matches!(composited, Err(Error::OutOfOrder { first: "prepare", .. })), "{composited:?}");
    });
}

#[test]
fn a_device_without_compute_is_refused() {
    let (device, _) = Gpu::open(wgpu::Features::empty(), wgpu::Limits::downlevel_webgl2_defaults());
    assert!(matches!(Renderer::new(&device), Err(Error::Unsupported { .. })));
}

/// Runs `frames` frames through composite and post at 60 a second, and gives the last of each.
fn play(shot: &Shot, view: &mut View, frames: std::ops::Range<u32>) -> [Picture; 2] {
    let [color, depth] = shot.textures(Format::Rgba32Float, Format::R32Float);
    let [lit, shown] = [Format::Rgba16Float, Format::Rgba32Float].map(|format| blank(shot.size, format));
    let frame =
        Frame::new(&shot.environment, &shot.camera, Composite::new(&color, &depth, shot.depth_kind).with_target(&lit))
            .with_post(&shown);
    with_world(&shot.environment, |world| {
        GPU.submit(|encoder| {
            for index in frames {
                GPU.renderer.render(encoder, world, view, &frame.clone().with_time(f64::from(index) / 60.0)).unwrap();
            }
        });
    });
    [read(&lit, 0), read(&shown, 0)]
}

fn poisoned(shot: &Shot) -> Shot {
    let poison = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, f32::MAX, 1e-30, 100.0, 0.0];
    shot.clone().with_depth(|x, _| poison[x as usize]).with_color(|_, y| Vec4::splat(poison[y as usize]))
}

#[test]
fn a_poisoned_frame_stays_finite_and_is_gone_two_frames_later() {
    let (shot, mut view) = (scenery(), View::new(&GPU.renderer));
    let clean = play(&shot, &mut view, 0..2);
    for picture in play(&poisoned(&shot), &mut view, 2..3) {
        assert!(picture.is_finite(), "{picture:?}");
    }
    let all_nan = shot.clone().with_depth(|_, _| f32::NAN).with_color(|_, _| Vec4::NAN);
    assert!(play(&all_nan, &mut view, 3..4).iter().all(|picture| picture.is_finite()));
    let [lit, shown] = play(&shot, &mut view, 4..6);
    assert_eq!(lit, clean[0]);
    // Automatic exposure has had two odd frames to adapt to.
    shown.assert_matches(&clean[1], 0.1, "tone-mapped");
}

#[test]
fn ten_thousand_frames_leave_no_drift_and_no_growth() {
    let (mut shot, mut view) = (scenery(), View::new(&GPU.renderer));
    let (first, bytes) = (play(&shot, &mut view, 0..1), view.gpu_bytes());
    for lap in 1..=20 {
        shot.camera = perspective(30.0 + 100.0 * f64::from(lap % 10), 36.0 * f64::from(lap % 10), 5.0, 60.0);
        play(&poisoned(&shot), &mut view, 500 * lap - 499..500 * lap - 498);
        assert!(play(&shot, &mut view, 500 * lap - 498..500 * lap).iter().all(|picture| picture.is_finite()));
    }
    for (last, first) in play(&shot, &mut view, 10_000..10_001).iter().zip(&first) {
        last.assert_matches(first, 0.001, "back at the start");
    }
    assert_eq!(view.gpu_bytes(), bytes);
}
