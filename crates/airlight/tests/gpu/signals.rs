//! Tone mappers, HDR displays and anaglyphs.

use airlight::{Error, Signal, ToneMap};
use glam::{DMat3, DVec3, Vec3};
use wgpu30::TextureFormat::{self, Rgb10a2Unorm, Rgba8Unorm, Rgba8UnormSrgb, Rgba32Float};

use crate::harness::{Film, Picture, Shot, assert_at_most, assert_close, perspective, vacuum};

const CURVES: [ToneMap; 4] = [ToneMap::Agx, ToneMap::Aces, ToneMap::Neutral, ToneMap::Reinhard];

/// A row of `colors` at the exposure for which 1 is white, with that at 200 cd/m² and no dither.
fn shown(
    colors: &[Vec3],
    tone_map: ToneMap,
    signal: Signal,
    peak: f32,
    format: TextureFormat,
) -> Result<Picture, Error> {
    let shot = Shot::new(&vacuum(30.0), perspective(0.0, 0.0, 0.0, 60.0), [colors.len() as u32, 1]);
    let film = Film::new(|settings| {
        settings.ev100 = Some((shot.environment.space.lux_per_unit / 1.2).log2());
        (settings.tone_map, settings.dither, settings.paper_white, settings.peak_brightness) =
            (tone_map, false, 200.0, peak);
    });
    let shot = shot.with_depth(|_, _| 1.0).with_color(|x, _| colors[x as usize].extend(1.0));
    Film { signal, formats: [Rgba32Float, format], ..film }.try_on(&shot)
}

fn greys(values: impl IntoIterator<Item = f32>) -> Vec<Vec3> {
    values.into_iter().map(Vec3::splat).collect()
}

#[test]
fn pq_codes_are_those_of_st_2084() {
    // Nits, and the signal for them as ITU-R BT.2100 and BT.2408 give it.
    let table = [
        (0.0, 0.0),
        (0.1, 0.062337),
        (1.0, 0.149946),
        (100.0, 0.508078),
        (203.0, 0.580689),
        (1000.0, 0.751827),
        (1e4, 1.0),
    ];
    let colors = greys(table.map(|(nits, _)| nits / 200.0));
    let [exact, ten_bits] =
        [Rgba32Float, Rgb10a2Unorm].map(|format| shown(&colors, ToneMap::None, Signal::Pq, 1e4, format).unwrap());
    for (x, (nits, code)) in (0..).zip(table) {
        assert_at_most((exact.rgb(x, 0) - code).abs().max_element(), 5e-5, &format!("{nits} cd/m²"));
        assert_eq!((ten_bits.rgb(x, 0) * 1023.0).round(), Vec3::splat((code * 1023.0).round()), "{nits} cd/m²");
    }
}

#[test]
fn pq_and_scrgb_stand_for_the_same_light() {
    let xyz_from_rgb = |primaries: [[f64; 2]; 3]| {
        let [red, green, blue] = primaries.map(|[x, y]| DVec3::new(x, y, 1.0 - x - y));
        let directions = DMat3::from_cols(red, green, blue);
        directions * DMat3::from_diagonal(directions.inverse() * DVec3::new(0.3127, 0.329, 0.3583) / 0.329)
    };
    let narrow = xyz_from_rgb([[0.64, 0.33], [0.3, 0.6], [0.15, 0.06]]);
    let wide = xyz_from_rgb([[0.708, 0.292], [0.17, 0.797], [0.131, 0.046]]);
    let nits = |code: f64| {
        let root = code.powf(1.0 / 78.84375);
        1e4 * ((root - 0.8359375).max(0.0) / (18.8515625 - 18.6875 * root)).powf(1.0 / 0.159_301_757_812_5)
    };
    let colors = [Vec3::X, Vec3::new(0.1, 2.0, 0.3), Vec3::new(0.02, 0.05, 0.4), Vec3::new(40.0, 20.0, 5.0)];
    let [pq, linear] =
        [Signal::Pq, Signal::ScRgb].map(|signal| shown(&colors, ToneMap::Agx, signal, 1000.0, Rgba32Float).unwrap());
    for (x, _, code) in pq.colors() {
        let decoded = narrow.inverse() * wide * code.as_dvec3().map(nits);
        assert_close(decoded.as_vec3(), 80.0 * linear.rgb(x, 0), 1e-3, "cd/m²");
    }
    let clipped = shown(&greys([1.0, 100.0]), ToneMap::None, Signal::ScRgb, 1000.0, Rgba32Float).unwrap();
    assert_close(clipped.rgb(0, 0), Vec3::splat(200.0 / 80.0), 1e-4, "paper white");
    assert_close(clipped.rgb(1, 0), Vec3::splat(1000.0 / 80.0), 1e-4, "the peak");
}

#[test]
fn every_curve_rises_to_white_or_to_the_peak_and_hdr_changes_only_highlights() {
    let colors = greys((-24..=48).map(|step| 0.18 * (step as f32 / 4.0).exp2()));
    let mut others: Vec<Picture> = Vec::new();
    for curve in CURVES {
        let [plain, bright] =
            [Signal::Sdr, Signal::ScRgb].map(|signal| shown(&colors, curve, signal, 1000.0, Rgba32Float).unwrap());
        for (picture, top) in [(&plain, 1.0), (&bright, 1000.0 / 80.0)] {
            assert!(picture.pixels.windows(2).all(|pair| pair[1].y >= pair[0].y), "{curve:?} falls");
            assert!(
                picture.colors().all(|(.., color)| color.max_element() - color.min_element() < 0.002 * top),
                "{curve:?} tints"
            );
            assert_close(picture.rgb(72, 0), Vec3::splat(top), 0.01, &format!("{curve:?} at its top"));
        }
        assert_close(plain.rgb(24, 0), Vec3::splat(0.18), 0.25, &format!("{curve:?} at middle grey"));
        (0..30).for_each(|x| assert_close(bright.rgb(x, 0), plain.rgb(x, 0) * 2.5, 1e-4, "below the highlights"));
        assert!(others.iter().all(|other| other.worst_difference(&plain) > 0.03), "{curve:?} is like another");
        others.push(plain);
    }
}

#[test]
fn an_anaglyph_gives_red_to_the_left_eye_and_cyan_to_the_right() {
    let colors = greys([0.5, 0.5, 0.0, 0.5, 0.0, 0.5]);
    let picture = shown(&colors, ToneMap::None, Signal::Anaglyph, 1000.0, Rgba32Float).unwrap();
    assert_close(picture.rgb(0, 0), Vec3::splat(0.5), 0.002, "both eyes");
    assert_close(picture.rgb(1, 0), 0.5 * Vec3::X, 0.06, "the left alone");
    assert_close(picture.rgb(2, 0), Vec3::new(0.0, 0.5, 0.5), 0.15, "the right alone");
}

#[test]
fn a_target_that_cannot_hold_the_signal_is_refused() {
    for (signal, format) in [(Signal::ScRgb, Rgba8Unorm), (Signal::Motion, Rgb10a2Unorm), (Signal::Pq, Rgba8UnormSrgb)]
    {
        let error = shown(&greys([1.0]), ToneMap::Agx, signal, 1000.0, format).unwrap_err();
        assert!(matches!(error, Error::Texture { role: "target", .. }), "{error}");
    }
    assert!(shown(&greys([1.0; 3]), ToneMap::Agx, Signal::Anaglyph, 1000.0, Rgba8Unorm).is_err(), "an odd width");
}
