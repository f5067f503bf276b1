//! Particles reach every kind of target.

use airlight::wgpu30::{Composite, Image, Particles, View};
use airlight::{Depth, Error};
use glam::Vec4;
use wgpu30::TextureFormat::{Depth32Float, R32Float, Rgba16Float, Rgba32Float};
use wgpu30::{TextureDescriptor, TextureUsages};

use super::{alone, ball, northward};
use crate::harness::{GPU, Shot, assert_close, blank, fill, read, texture, with_world};

fn before_a_wall() -> Shot {
    let shot = northward(&alone([ball(20.0, 6.0)]), 40.0, 8).with_depth(|_, _| 40.0);
    shot.with_color(|_, _| Vec4::new(0.02, 0.05, 0.1, 1.0))
}

#[test]
fn blending_into_a_viewport_gives_the_same_picture_and_leaves_the_rest() {
    let (shot, origin) = (before_a_wall(), [3, 2]);
    let expected = shot.render();
    let [color, depth] = shot.textures(Rgba32Float, R32Float);
    for format in [Rgba16Float, Rgba32Float] {
        let target = blank([12; 2], format);
        let viewport = Image::new(&target).with_viewport(origin, shot.size);
        let composite = Composite::new(&color, &depth, Depth::Radial).with_target(viewport);
        shot.draw(&mut View::new(&GPU.renderer), composite).unwrap();
        let found = read(&target, 0);
        found.crop(origin, shot.size).assert_matches(&expected, 0.005, "in a viewport");
        assert_close(found.mean() * 144.0, expected.mean() * 64.0, 0.005, "all light is in the viewport");
        assert_eq!(found.at(7, 6).w, 1.0);
    }
}

#[test]
fn a_large_float_picture_is_merged_whole_by_compute_or_by_drawing() {
    let small = before_a_wall();
    // More pixels than are merged at a time. The particle lies across the seam.
    let shot = northward(&small.environment, 40.0, 900).with_depth(|_, _| 40.0).with_color(|_, _| small.color.at(0, 0));
    let [color, depth] = shot.textures(Rgba32Float, R32Float);
    let drawn = GPU.device.create_texture(&TextureDescriptor {
        label: None,
        size: color.size(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: color.dimension(),
        format: Rgba32Float,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    shot.draw(&mut View::new(&GPU.renderer), Composite::new(&color, &depth, Depth::Radial).with_target(&drawn))
        .unwrap();
    let stored = shot.render();
    read(&drawn, 0).assert_matches(&stored, 1e-4, "drawn and stored");
    assert!((1..900).all(|y| (stored.rgb(450, y) - stored.rgb(450, y - 1)).length() < 0.002), "a seam shows");
    assert!((stored.rgb(450, 600) - stored.rgb(0, 0)).length() > 0.02, "the particle does not show");
}

#[test]
fn each_sample_has_its_own_depth_whether_or_not_the_colour_is_resolved() {
    let shot = before_a_wall();
    let expected = 0.75 * shot.render().mean() + 0.25 * shot.color.mean();
    let depth = texture(shot.size, Depth32Float, 4, 1);
    fill(&depth, 0, |_, _, sample| Vec4::splat(0.1 / if sample == 0 { 5.0 } else { 40.0 }));
    for target in [None, Some(blank(shot.size, Rgba32Float))] {
        let color = texture(shot.size, Rgba16Float, 4, 1);
        fill(&color, 0, |x, y, _| shot.color.at(x, y));
        let mut composite = Composite::new(&color, &depth, Depth::Reversed);
        composite.target = target.as_ref().map(Image::new);
        shot.draw(&mut View::new(&GPU.renderer), composite).unwrap();
        assert_close(
            read(target.as_ref().unwrap_or(&color), 0).mean(),
            expected,
            0.005,
            "one sample in four is hidden",
        );
    }
}

#[test]
fn the_picture_is_colour_times_transmittance_plus_inscatter_and_coverage_grows() {
    let shot = before_a_wall();
    let (picture, left) = (shot.render(), shot.transmittance());
    let parts = shot.color.mean() * left.mean() + shot.inscatter().mean();
    assert_close(parts, picture.mean(), 0.002, "the picture from its parts");

    let film = Shot { coverage: true, ..shot.with_depth(|_, _| 0.0).with_color(|_, _| Vec4::ZERO) }.render();
    assert!(left.at(2, 3).x < 0.9 && (film.at(2, 3).w + left.at(2, 3).x - 1.0).abs() < 0.002, "{}", film.at(2, 3));
}

#[test]
fn a_call_that_cannot_be_drawn_is_refused_and_one_with_no_particles_takes_nothing() {
    let shot = northward(&alone([]), 40.0, 8);
    let [color, depth] = shot.textures(Rgba16Float, R32Float);
    let small = blank([4; 2], Rgba16Float);
    with_world(&shot.environment, |world| {
        let mut view = View::new(&GPU.renderer);
        let call = |world: &_, view: &mut View, color, kind| {
            GPU.submit(|encoder| GPU.renderer.particles(encoder, world, view, &Particles::new(color, &depth, kind)))
        };
        assert!(matches!(call(world, &mut view, &color, Depth::Radial), Err(Error::OutOfOrder { .. })));
        shot.play(world, &mut view);
        for (color, kind, cause) in [
            (&small, Depth::Radial, "viewport"),
            (&depth, Depth::Radial, "R32Float"),
            (&color, Depth::Standard, "Reversed"),
            (&color, Depth::Packed { far: 1.0 }, "Rgba8Unorm"),
        ] {
            let message = call(world, &mut view, color, kind).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
        let bytes = view.gpu_bytes();
        call(world, &mut view, &color, Depth::Radial).unwrap();
        assert_eq!(view.gpu_bytes(), bytes);
    });
}
