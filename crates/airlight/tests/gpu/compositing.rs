//! How the atmosphere is joined to the host's picture.

use airlight::Background;
use airlight::wgpu30::{Composite, View};
use glam::{Vec3, Vec4};
use wgpu30::TextureFormat;

use crate::harness::{GPU, Picture, Shot, assert_close, blank, clear_day, fill, misty_day, perspective, read, texture};

/// A few roundings to half floats.
const HALF_PRECISION: f32 = 0.003;

fn scenery() -> Shot {
    Shot::new(&misty_day(20.0), perspective(80.0, 10.0, 5.0, 60.0), [17, 11]).with_scenery(20e3)
}

#[test]
fn exported_passes_recombine_over_any_plate() {
    let shot = scenery();
    let (dimmed, added) = (shot.transmittance(), shot.inscatter());
    let bright = shot.clone().with_color(|x, y| Vec4::new(x as f32, 0.0, 30.0 / (1 + y) as f32, 1.0));
    for plate in [shot, bright] {
        // The sky takes the place of whatever colour the background had.
        let surface = |x, y| if plate.depth.at(x, y).x > 0.0 { plate.color.at(x, y) } else { Vec4::ZERO };
        let recombined = Picture::from_fn(plate.size, |x, y| surface(x, y) * dimmed.at(x, y) + added.at(x, y));
        recombined.assert_matches(&plate.render(), 0.001, "recombined");
    }
}

#[test]
fn blending_in_place_agrees_with_compute_and_leaves_alpha_alone() {
    let shot = scenery();
    let shot = shot.clone().with_color(|x, y| shot.color.rgb(x, y).extend(0.25));
    let [color, depth] = shot.textures(TextureFormat::Rgba16Float, TextureFormat::R32Float);
    shot.draw(&mut View::new(&GPU.renderer), Composite::new(&color, &depth, shot.depth_kind)).unwrap();
    let (blended, computed) = (read(&color, 0), shot.render());
    blended.assert_matches(&computed, HALF_PRECISION, "blended");
    assert!(blended.pixels.iter().chain(&computed.pixels).all(|pixel| pixel.w == 0.25));
}

#[test]
fn blending_keeps_transmittance_coloured() {
    let shot = Shot::new(&clear_day(30.0), perspective(2.0, 200.0, 1.0, 1.0), [2, 2])
        .with_depth(|_, _| 50e3)
        .with_color(|_, _| Vec4::splat(1000.0));
    let [color, depth] = shot.textures(TextureFormat::Rgba16Float, TextureFormat::R32Float);
    shot.draw(&mut View::new(&GPU.renderer), Composite::new(&color, &depth, shot.depth_kind)).unwrap();
    let expected = shot.traced_transmittance().mean();
    assert!(expected.x > 2.0 * expected.z);
    assert_close(read(&color, 0).mean() / 1000.0, expected, 0.005, "white at 50 km");
}

#[test]
fn drawing_into_a_second_texture_agrees_with_compute() {
    let shot = scenery();
    let [color, depth] = shot.textures(TextureFormat::Rgba16Float, TextureFormat::R32Float);
    // This format cannot be written by compute.
    let target = blank(shot.size, TextureFormat::Rgb10a2Unorm);
    shot.draw(&mut View::new(&GPU.renderer), Composite::new(&color, &depth, shot.depth_kind).with_target(&target))
        .unwrap();
    let (drawn, computed) = (read(&target, 0), shot.render());
    assert!(drawn.colors().all(|(x, y, found)| found.abs_diff_eq(computed.rgb(x, y).min(Vec3::ONE), 0.002)));
}

#[test]
fn multisampled_edges_are_the_mean_of_separately_fogged_samples() {
    // Dark wires at 2 m cover from none to all of a pixel's samples. Behind them are hills and sky.
    let behind = scenery();
    let samples = [0, 1, 2, 3].map(|sample| {
        let wire = move |x: u32| sample < x % 5;
        behind
            .clone()
            .with_depth(|x, y| if wire(x) { 2.0 } else { behind.depth.at(x, y).x })
            .with_color(|x, y| if wire(x) { Vec4::W } else { behind.color.at(x, y) })
    });
    let [color, depth] =
        [TextureFormat::Rgba16Float, TextureFormat::Depth32Float].map(|format| texture(behind.size, format, 4, 1));
    fill(&color, 0, |x, y, sample| samples[sample as usize].color.at(x, y));
    // A depth format holds 0 to 1, so the host's unit is made 100 km.
    fill(&depth, 0, |x, y, sample| samples[sample as usize].depth.at(x, y) / 1e5);
    let mut scaled = behind.clone();
    (scaled.environment.space.metres_per_unit, scaled.camera.position[1]) = (1e5, behind.camera.position[1] / 1e5);
    scaled.draw(&mut View::new(&GPU.renderer), Composite::new(&color, &depth, behind.depth_kind)).unwrap();

    let apart = samples.map(|shot| shot.render());
    let mean = Picture::from_fn(behind.size, |x, y| apart.iter().map(|picture| picture.at(x, y)).sum::<Vec4>() / 4.0);
    read(&color, 0).assert_matches(&mean, 0.02, "4x MSAA");
}

#[test]
fn the_sky_goes_behind_partial_coverage() {
    let solid = scenery().with_depth(|_, _| 600.0);
    let coverage = |x| x as f32 / 16.0;
    let partial = Shot { coverage: true, ..solid.clone().with_color(|x, y| solid.color.at(x, y) * coverage(x)) };
    let (found, surface, sky) = (partial.render(), solid.render(), solid.clone().with_depth(|_, _| 0.0).render());
    found.assert_matches(
        &Picture::from_fn(solid.size, |x, y| sky.at(x, y).lerp(surface.at(x, y), coverage(x))),
        0.002,
        "mixed",
    );
    assert!(found.pixels.iter().all(|pixel| (pixel.w - 1.0).abs() < 1e-5), "the sky is opaque");
}

#[test]
fn a_kept_background_gets_fog_but_no_more_air() {
    let mut shot = Shot { background: Background::Keep, ..scenery() };
    let mut fog_alone = shot.clone().with_depth(|_, _| 1e5);
    fog_alone.environment.sky.enabled = false;
    let sky_rows = |picture: Picture| picture.crop([0, 0], [17, 2]);
    sky_rows(shot.transmittance()).assert_matches(&sky_rows(fog_alone.traced_transmittance()), 0.002, "in fog");

    shot.environment.fog = None;
    let replaced = Shot { background: Background::Sky, ..shot.clone() }.render();
    let expected = |x, y| if shot.depth.at(x, y).x > 0.0 { replaced.at(x, y) } else { shot.color.at(x, y) };
    shot.render().assert_matches(&Picture::from_fn(shot.size, expected), 1e-5, "in clear air");
}

#[test]
fn a_transparent_film_laid_over_a_backdrop_equals_fogging_them_together() {
    let (backdrop, coverage) = (Vec4::new(0.3, 0.1, 0.2, 1.0), |x| x as f32 / 16.0);
    let solid = Shot { background: Background::Keep, ..scenery().with_depth(|_, _| 600.0) };
    let (surface, behind) = (solid.render(), solid.clone().with_depth(|_, _| 0.0).with_color(|_, _| backdrop).render());
    let film = Shot { coverage: true, ..solid.clone().with_color(|x, y| solid.color.at(x, y) * coverage(x)) }.render();
    let over = Picture::from_fn(solid.size, |x, y| film.at(x, y) + backdrop * (1.0 - film.at(x, y).w));
    let expected = Picture::from_fn(solid.size, |x, y| behind.at(x, y).lerp(surface.at(x, y), coverage(x)));
    over.assert_matches(&expected, 0.002, "over");
}

#[test]
fn a_vacuum_changes_no_surface() {
    let mut shot = scenery().with_depth(|_, _| 5000.0);
    (shot.environment.sky.enabled, shot.environment.fog) = (false, None);
    shot.render().assert_matches(&shot.color, 1e-6, "vacuum");
    assert_eq!(shot.with_depth(|_, _| 0.0).render().mean(), Vec3::ZERO);
}

#[test]
fn an_overlay_fogs_only_its_own_pixels() {
    let shot = Shot { background: Background::Leave, ..scenery() };
    let fogged = scenery().render();
    let own = |x, y| if shot.depth.at(x, y).x > 0.0 { fogged.at(x, y) } else { shot.color.at(x, y) };
    let expected = Picture::from_fn(shot.size, own);
    shot.render().assert_matches(&expected, 1e-5, "computed");
    let [color, depth] = shot.textures(TextureFormat::Rgba16Float, TextureFormat::R32Float);
    shot.draw(&mut View::new(&GPU.renderer), Composite::new(&color, &depth, shot.depth_kind)).unwrap();
    read(&color, 0).assert_matches(&expected, HALF_PRECISION, "blended");
}
