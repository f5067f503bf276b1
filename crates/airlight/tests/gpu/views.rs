//! Several views of one world, and views of part of a texture.

use airlight::wgpu30::{Composite, Frame, Image, Prepare, View};
use glam::Vec4;
use wgpu30::TextureFormat;

use crate::harness::{GPU, Picture, Shot, blank, fill, misty_day, panorama, perspective, read, texture, with_world};

#[test]
fn views_in_one_encoder_equal_each_view_alone() {
    let environment = misty_day(12.0);
    let shots = [
        (perspective(2.0, 0.0, 5.0, 60.0), [24, 16]),
        (perspective(900.0, 140.0, -20.0, 30.0).with_pre_exposure(8.0), [9, 31]),
        (panorama(40e3), [20, 10]),
        (perspective(2.0, 3.0, 5.0, 60.0), [1, 1]),
    ]
    .map(|(camera, size)| Shot::new(&environment, camera, size).with_scenery(5000.0));
    let alone = shots.each_ref().map(Shot::render_afresh);
    let inputs = shots.each_ref().map(|shot| shot.textures(TextureFormat::Rgba32Float, TextureFormat::R32Float));
    let mut views = [(); 4].map(|()| View::new(&GPU.renderer));

    for (prepared, composited) in [([0, 1, 2, 3], [2, 0, 3, 1]), ([3, 1, 0, 2], [0, 1, 2, 3])] {
        let targets = shots.each_ref().map(|shot| blank(shot.size, TextureFormat::Rgba32Float));
        with_world(&environment, |world| {
            GPU.submit(|encoder| {
                for i in prepared {
                    let prepare = Prepare::new(&shots[i].camera, shots[i].size).with_probe(false);
                    GPU.renderer.prepare(encoder, world, &mut views[i], &prepare).unwrap();
                }
                for i in composited {
                    let composite =
                        Composite::new(&inputs[i][0], &inputs[i][1], shots[i].depth_kind).with_target(&targets[i]);
                    GPU.renderer.composite(encoder, world, &mut views[i], &composite).unwrap();
                }
            });
        });
        assert_eq!(targets.each_ref().map(|target| read(target, 0)), alone);
    }
}

#[test]
fn one_view_can_serve_two_cameras_in_one_encoder() {
    let environment = misty_day(12.0);
    let shots = [2.0, 700.0]
        .map(|height| Shot::new(&environment, perspective(height, height, 0.0, 50.0), [8, 8]).with_scenery(900.0));
    let [color, depth] = shots[0].textures(TextureFormat::Rgba32Float, TextureFormat::R32Float);
    let targets = [(); 2].map(|()| blank([8, 8], TextureFormat::Rgba32Float));
    let mut view = View::new(&GPU.renderer);
    with_world(&environment, |world| {
        GPU.submit(|encoder| {
            for (shot, target) in shots.iter().zip(&targets) {
                let composite = Composite::new(&color, &depth, shot.depth_kind).with_target(target);
                let frame = Frame::new(&environment, &shot.camera, composite);
                GPU.renderer.render(encoder, world, &mut view, &frame).unwrap();
            }
        });
    });
    for (shot, target) in shots.iter().zip(&targets) {
        read(target, 0).assert_matches(&shot.render_afresh(), 0.001, "shared view");
    }
}

#[test]
fn a_viewport_of_an_array_layer_is_drawn_and_nothing_else() {
    let shot = Shot::new(&misty_day(12.0), perspective(50.0, 0.0, 5.0, 60.0), [13, 9]).with_scenery(5000.0);
    let (whole, origin, marker) = ([32, 24], [11, 6], Vec4::splat(0.5));
    let inside =
        |x: u32, y: u32| Some((x.checked_sub(origin[0])?, y.checked_sub(origin[1])?)).filter(|&(x, y)| x < 13 && y < 9);
    let placed =
        |picture: &Picture| Picture::from_fn(whole, |x, y| inside(x, y).map_or(marker, |(x, y)| picture.at(x, y)));
    let array = |format, content: &Picture| {
        let array = texture(whole, format, 1, 3);
        (0..3).for_each(|layer| fill(&array, layer, |x, y, _| if layer == 1 { content.at(x, y) } else { marker }));
        array
    };
    let (expected, untouched) = (placed(&shot.render()), Picture::from_fn(whole, |_, _| marker));

    for in_place in [true, false] {
        let color = array(TextureFormat::Rgba16Float, &placed(&shot.color));
        let depth = array(TextureFormat::R32Float, &placed(&shot.depth));
        let second = array(TextureFormat::Rgba16Float, &untouched);
        let part = |texture| Image::new(texture).with_layer(1).with_viewport(origin, shot.size);
        let mut composite = Composite::new(part(&color), part(&depth), shot.depth_kind);
        composite.target = (!in_place).then(|| part(&second));
        shot.draw(&mut View::new(&GPU.renderer), composite).unwrap();

        let written = if in_place { &color } else { &second };
        read(written, 1).assert_matches(&expected, 0.003, &format!("in place: {in_place}"));
        assert!([0, 2].iter().all(|&layer| read(written, layer) == untouched));
    }
}
