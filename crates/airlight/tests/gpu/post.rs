//! Exposure, tone mapping and dithering.

use airlight::wgpu30::{Post, Prepare, View};
use airlight::{PostSettings, ToneMap};
use glam::{Vec3, Vec4};
use wgpu30::TextureFormat;

use crate::harness::{
    GPU, Picture, Shot, assert_close, blank, clear_day, fill, panorama, perspective, read, with_world,
};

/// One view's frames through `post`.
struct Display {
    view: View,
    settings: PostSettings,
    format: TextureFormat,
    time: f64,
    pre_exposure: f32,
    coverage: bool,
}

impl Display {
    /// Automatic exposure and AgX, to linear floats.
    fn new() -> Self {
        let view = View::new(&GPU.renderer);
        Self {
            view,
            settings: PostSettings::default(),
            format: TextureFormat::Rgba32Float,
            time: 0.0,
            pre_exposure: 1.0,
            coverage: false,
        }
    }

    /// With the exposure at which a radiance of 1 is white.
    fn manual(tone_map: ToneMap) -> Self {
        let mut display = Self::new();
        display.settings.ev100 = Some((clear_day(0.0).space.lux_per_unit / 1.2).log2());
        display.settings.tone_map = tone_map;
        display
    }

    fn show(&mut self, picture: &Picture) -> Picture {
        let (source, target) = (blank(picture.size, TextureFormat::Rgba32Float), blank(picture.size, self.format));
        fill(&source, 0, |x, y, _| (picture.rgb(x, y) * self.pre_exposure).extend(picture.at(x, y).w));
        let (environment, camera) = (clear_day(30.0), panorama(2.0).with_pre_exposure(self.pre_exposure));
        let post = Post::new(&source, &target).with_settings(self.settings.clone()).with_coverage(self.coverage);
        with_world(&environment, |world| {
            GPU.submit(|encoder| {
                GPU.renderer.update(encoder, world, &environment, self.time)?;
                GPU.renderer.prepare(
                    encoder,
                    world,
                    &mut self.view,
                    &Prepare::new(&camera, picture.size).with_probe(false),
                )?;
                GPU.renderer.post(encoder, &mut self.view, &post)
            })
        })
        .unwrap();
        read(&target, 0)
    }

    fn show_grey(&mut self, radiance: f32) -> f32 {
        self.show(&Picture::from_fn([8, 8], |_, _| Vec3::splat(radiance).extend(1.0))).mean().y
    }
}

fn srgb_code(linear: f32) -> f32 {
    255.0 * if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

#[test]
fn manual_exposure_follows_the_exposure_value_whatever_the_pre_exposure() {
    let mut display = Display::manual(ToneMap::None);
    for (compensation, pre_exposure, expected) in
        [(0.0, 1.0, 0.2), (1.0, 1.0, 0.4), (-2.0, 512.0, 0.05), (5.0, 0.01, 1.0)]
    {
        (display.settings.compensation, display.pre_exposure) = (compensation, pre_exposure);
        assert!((display.show_grey(0.2) / expected - 1.0).abs() < 0.001, "{compensation} stops");
    }
}

#[test]
fn automatic_exposure_evens_out_daylight_and_leaves_night_dim_but_visible() {
    let [noon, overcast, moonlit] = [0.1, 0.01, 2e-7].map(|radiance| Display::new().show_grey(radiance));
    assert!((0.1..0.45).contains(&noon) && (0.6..=1.01).contains(&(overcast / noon)), "{noon}, {overcast}");
    assert!(moonlit < 0.7 * noon && srgb_code(moonlit) > 15.0, "{moonlit}");
}

#[test]
fn the_suns_disc_does_not_darken_the_picture() {
    let plain = Picture::from_fn([32, 32], |_, _| Vec4::splat(0.05));
    let with_sun = Picture::from_fn([32, 32], |x, y| Vec4::splat(if x / 2 == 8 && y / 2 == 8 { 14e3 } else { 0.05 }));
    assert_close(
        Display::new().show(&with_sun).rgb(0, 0),
        Display::new().show(&plain).rgb(0, 0),
        0.1,
        "beside the sun",
    );
}

#[test]
fn automatic_exposure_adapts_over_time_and_at_once_after_a_reset() {
    let settled = Display::new().show_grey(0.01);
    let mut display = Display::new();
    display.show_grey(0.1);
    let shown = [0.02, 0.3, 0.6, 1.2, 2.0, 3.0, 4.0, 5.0].map(|time| {
        display.time = time;
        display.show_grey(0.01)
    });
    assert!(
        shown.is_sorted() && shown[0] < 0.5 * settled && (shown[7] / settled - 1.0).abs() < 0.02,
        "{shown:?} toward {settled}"
    );

    display.time += 0.02;
    display.view.reset();
    assert_eq!(display.show_grey(0.1), Display::new().show_grey(0.1));
}

#[test]
fn a_change_of_pre_exposure_is_not_seen() {
    let mut display = Display::new();
    let before = display.show_grey(0.03);
    (display.time, display.pre_exposure) = (0.02, 64.0);
    assert!((display.show_grey(0.03) / before - 1.0).abs() < 0.005);
}

#[test]
fn agx_keeps_greys_grey_and_takes_colours_smoothly_to_white() {
    let hues = [Vec3::ONE, Vec3::new(1.0, 0.02, 0.02), Vec3::new(0.05, 0.2, 1.0)];
    // Quarter stops, with middle grey in column 48.
    let ramps =
        Picture::from_fn([112, 3], |x, y| (hues[y as usize] * 0.18 * (x as f32 / 4.0 - 12.0).exp2()).extend(1.0));
    let shown = Display::manual(ToneMap::Agx).show(&ramps);
    assert!(shown.colors().all(|(.., color)| color.min_element() >= 0.0 && color.max_element() <= 1.0));
    assert!((0.15..0.25).contains(&shown.rgb(48, 0).y), "middle grey is {}", shown.rgb(48, 0));
    for y in 0..3 {
        let brightness: Vec<f32> = (0..112).map(|x| shown.rgb(x, y).element_sum() / 3.0).collect();
        assert!(brightness.windows(2).all(|pair| (-1e-3..0.06).contains(&(pair[1] - pair[0]))), "{brightness:?}");
        assert!(brightness[0] < 0.002 && shown.rgb(111, y).min_element() > 0.95, "{brightness:?}");
    }
    assert!((0..112).map(|x| shown.rgb(x, 0)).all(|grey| grey.max_element() - grey.min_element() < 0.002));
}

#[test]
fn a_dithered_dusk_ramp_averages_to_the_float_picture() {
    let dusk = Shot::new(&clear_day(-3.0), perspective(2.0, 90.0, 25.0, 30.0), [64, 64]).render();
    let float = Display::new().show(&dusk);
    let codes = |picture: &Picture, code: fn(f32) -> f32| {
        Picture::from_fn(picture.size, |x, y| picture.rgb(x, y).map(code).extend(1.0))
    };
    for (format, code) in [
        (TextureFormat::Rgba8Unorm, (|value| 255.0 * value) as fn(f32) -> f32),
        (TextureFormat::Bgra8UnormSrgb, |value| srgb_code(value).round()),
    ] {
        let errors = codes(&Display { format, ..Display::new() }.show(&dusk), code).minus(&codes(&float, srgb_code));
        assert!(errors.colors().all(|(.., error)| error.abs().max_element() < 2.0), "{format:?} is noisy");
        // A row is nearly one colour, so without dither it would be off by up to half a code.
        for y in 0..64 {
            let error = errors.crop([0, y], [64, 1]).mean();
            assert!(error.abs().max_element() < 0.25, "{format:?}: row {y} is off by {error} codes");
        }
    }
}

#[test]
fn without_dither_a_flat_colour_stays_flat() {
    let mut display = Display { format: TextureFormat::Rgba8Unorm, ..Display::manual(ToneMap::None) };
    display.settings.dither = false;
    let shown = display.show(&Picture::from_fn([8, 8], |_, _| Vec4::splat(0.2)));
    assert!(shown.colors().all(|(.., color)| (color * 255.0).round() == Vec3::splat(srgb_code(0.2).round())));
}

#[test]
fn coverage_comes_out_as_straight_alpha() {
    let premultiplied = Picture::from_fn([5, 1], |x, _| Vec4::new(0.6, 0.3, 0.1, 1.0) * x as f32 / 4.0);
    let shown = Display { coverage: true, ..Display::manual(ToneMap::Agx) }.show(&premultiplied);
    assert!(shown.is_finite() && (0..5).all(|x| shown.at(x, 0).w == x as f32 / 4.0));
    (1..4).for_each(|x| assert_close(shown.rgb(x, 0), shown.rgb(4, 0), 0.001, "straight colour"));
}
