use crate::{assert_near, fixtures::*, seeded};
use airlight_io::{ImageFile, Picture, ReadError, Selection};
use exr::{
    meta::attribute::Chromaticities,
    prelude::{AttributeValue, Blocks, ImageAttributes, IntegerBounds, Text, Vec2},
};
use png::{BitDepth, ColorType};
use proptest::prelude::*;

const RGB: [(&str, f32); 3] = [("R", 0.1), ("G", 0.2), ("B", 0.3)];

fn selection(layer: Option<&str>, depth_channel: Option<&str>) -> Selection {
    let mut selection = Selection::default();
    selection.layer = layer.map(String::from);
    selection.depth_channel = depth_channel.map(String::from);
    selection
}

/// The layer and the depth channel that are chosen from a file with these channels. A `*` stands for R, G and B.
fn chosen(names: &[&str], selection: &Selection) -> Result<String, ReadError> {
    let expanded = |name: &&str| ["R", "G", "B"].map(|leaf| name.replace('*', leaf));
    let mut names: Vec<String> = names.iter().flat_map(expanded).collect();
    names.dedup();
    let file = ImageFile::read(&exr_of(&names.iter().map(|name| (name.as_str(), 1.0)).collect::<Vec<_>>()))?;
    let (picture, depth) = file.color_and_depth(selection)?;
    Ok(format!("{} + {}", picture.layer.unwrap(), depth.channel))
}

fn color(bytes: &[u8]) -> Picture {
    ImageFile::read(bytes).unwrap().color(&Selection::default()).unwrap()
}

fn depth(bytes: &[u8]) -> Result<Vec<f32>, ReadError> {
    Ok(ImageFile::read(bytes)?.depth(&Selection::default())?.values)
}

#[test]
fn depth_is_found_with_the_colour_of_its_layer() {
    let cases: [(&[&str], &str); 7] = [
        (&["*", "A", "Z"], "RGB + Z"),
        (&["Y", "Z"], "RGB + Z"),
        (&["Composite.Combined.*", "V.Combined.*", "V.DiffCol.*", "V.Depth.Z"], "V.Combined + V.Depth.Z"),
        (
            &["A B.Combined.*", "A B.Depth.Z", "A B.Mist.Z", "A B.Normal.X", "A B.Normal.Z"],
            "A B.Combined + A B.Depth.Z",
        ),
        (&["*", "depth.Z", "P.X", "P.Y", "P.Z", "diffuse.*"], "RGB + depth.Z"),
        (&["Image.*", "Depth.V"], "Image + Depth.V"),
        (&["*", "VRayZDepth.*"], "RGB + VRayZDepth.R"),
    ];
    for (names, expected) in cases {
        assert_eq!(chosen(names, &Selection::default()).as_deref(), Ok(expected));
    }
}

#[test]
fn mist_and_normals_are_not_depth() {
    let error = chosen(&["V.Combined.*", "V.Mist.Z", "V.Normal.X", "V.Normal.Z"], &Selection::default()).unwrap_err();
    assert!(matches!(error, ReadError::NoDepth { channels } if channels.contains(&"V.Mist.Z".into())));
}

#[test]
fn two_view_layers_are_ambiguous_until_one_is_named() {
    let names = ["Far.Combined.*", "Far.Depth.Z", "Near.Combined.*", "Near.Depth.Z"];
    let candidates = vec!["Far.Depth.Z".into(), "Near.Depth.Z".into()];
    assert_eq!(chosen(&names, &Selection::default()), Err(ReadError::AmbiguousDepth { candidates }));
    for named in [selection(Some("Near"), None), selection(None, Some("Near.Depth.Z"))] {
        assert_eq!(chosen(&names, &named).unwrap(), "Near.Combined + Near.Depth.Z");
    }
    assert!(matches!(chosen(&names, &selection(Some("Mid"), None)), Err(ReadError::NotFound { .. })));
}

#[test]
fn stereo_parts_pair_by_view_and_pass_through() {
    let view = |name: &str, view: &str, channels: &[(&str, f32)]| {
        let mut part = part(channels);
        (part.attributes.layer_name, part.attributes.view_name) = (Some(name.into()), Some(view.into()));
        part
    };
    let parts = vec![
        view("rgba_right", "right", &RGB),
        view("depth_left", "left", &[("Z", 1.0)]),
        view("rgba_left", "left", &RGB),
        view("depth_right", "right", &[("Z", 2.0)]),
    ];
    let file = ImageFile::read(&exr_with(ImageAttributes::with_size((4, 2)), parts)).unwrap();
    assert_eq!(file.color_and_depth(&Selection::default()).unwrap().1.values[0], 2.0);
    let (mut left, depth) = file.color_and_depth(&selection(Some("rgba_left"), None)).unwrap();
    assert_eq!(depth.values[0], 1.0);

    left.pixels.fill([9.0; 4]);
    let parts = read_exr(&file.into_exr_with(&left).unwrap()).layer_data;
    assert_eq!((parts.len(), parts[0].attributes.layer_name.clone()), (4, Some("rgba_left".into())));
    assert_eq!((channel(&parts[0], "R")[0], channel(&parts[1], "R")[0]), (9.0, 0.1));
}

#[test]
fn every_mark_of_the_background_becomes_infinity() {
    for mark in [1e10, f32::INFINITY, f32::MAX, 65504.0, 0.0, f32::NAN] {
        assert_eq!(depth(&exr_of(&[("Z", mark)])).unwrap()[0], f32::INFINITY, "{mark}");
    }
    assert_eq!(depth(&exr_of(&[("Z", 80_000.0)])).unwrap()[0], 80_000.0);
    assert_eq!(depth(&grey_16_png([3, 1], &[0, 4664, 65535])).unwrap(), [f32::INFINITY, 4664.0, f32::INFINITY]);
}

#[test]
fn a_depth_file_may_repeat_itself_in_rgb() {
    assert_eq!(depth(&exr_of(&[("R", 5.0), ("G", 5.0), ("B", 5.0), ("A", 1.0)])).unwrap()[0], 5.0);
    assert_eq!(depth(&exr_of(&[("V", 6.0)])).unwrap()[0], 6.0);
    assert!(matches!(depth(&exr_of(&RGB)), Err(ReadError::AmbiguousDepth { .. })));
}

#[test]
fn png_colour_is_decoded_and_premultiplied() {
    let first = |color_type, depth, data: &[u8]| color(&png_of([1, 1], color_type, depth, data)).pixels[0];
    assert_near(first(ColorType::Rgb, BitDepth::Eight, &[188, 0, 255]), [0.5029, 0.0, 1.0, 1.0], 1e-4);
    assert_near(first(ColorType::Rgba, BitDepth::Eight, &[188, 0, 255, 51]), [0.1006, 0.0, 0.2, 0.2], 1e-4);
    assert_near(first(ColorType::Indexed, BitDepth::Eight, &[1]), [0.0, 0.2, 0.0, 0.2], 1e-4);
    assert_near(
        first(ColorType::GrayscaleAlpha, BitDepth::Sixteen, &[188, 188, 51, 51]),
        [0.1006, 0.1006, 0.1006, 0.2],
        1e-4,
    );
    assert_near(first(ColorType::Grayscale, BitDepth::One, &[0x80]), [1.0; 4], 1e-6);
}

#[test]
fn other_layers_and_metadata_pass_through() {
    let mut source = part(&[("R", 7.0), ("V.Combined.R", 0.1), ("V.Combined.G", 0.2), ("V.Combined.B", 0.3)]);
    source.attributes.owner = Some("studio".into());
    source.attributes.other.insert("shot".into(), AttributeValue::I32(12));
    let file = ImageFile::read(&exr_with(ImageAttributes::with_size((4, 2)), vec![source])).unwrap();
    let mut picture = file.color(&Selection::default()).unwrap();
    picture.pixels.fill([4.0, 5.0, 6.0, 1.0]);

    let written = &read_exr(&file.into_exr_with(&picture).unwrap()).layer_data[0];
    assert_eq!(["R", "B", "V.Combined.G", "input.R"].map(|name| channel(written, name)[0]), [4.0, 6.0, 0.2, 7.0]);
    assert_eq!(written.attributes.owner, Some("studio".into()));
    assert_eq!(written.attributes.other[&Text::from("shot")], AttributeValue::I32(12));
}

#[test]
fn aces_colour_is_worked_in_rec709_and_saved_as_it_came() {
    let (red, green, blue, white) = (Vec2(0.713, 0.293), Vec2(0.165, 0.83), Vec2(0.128, 0.044), Vec2(0.32168, 0.33767));
    let aces_cg = Some(Chromaticities { red, green, blue, white });
    let attributes = ImageAttributes { chromaticities: aces_cg, ..ImageAttributes::with_size((4, 2)) };
    let file = ImageFile::read(&exr_with(attributes, vec![part(&[("R", 1.0), ("G", 0.0), ("B", 0.0)])])).unwrap();
    let picture = file.color(&Selection::default()).unwrap();
    assert_near(picture.pixels[0], [1.7051, -0.1303, -0.0240, 1.0], 1e-3);

    let written = read_exr(&file.into_exr_with(&picture).unwrap());
    assert_eq!(written.attributes.chromaticities, aces_cg);
    assert_near(["R", "G", "B"].map(|name| channel(&written.layer_data[0], name)[0]), [1.0, 0.0, 0.0], 1e-5);
}

#[test]
fn deep_data_and_huge_sizes_are_refused_by_name() {
    let mut deep = exr_of(&RGB);
    deep[5] |= 0x08;
    assert_eq!(ImageFile::read(&deep).err(), Some(ReadError::DeepData));
    let huge = exr_with(ImageAttributes::with_size((900_000, 900_000)), vec![part(&RGB)]);
    assert_eq!(ImageFile::read(&huge).err(), Some(ReadError::Size { width: 900_000, height: 900_000 }));
    assert!(matches!(ImageFile::read(&grey_16_png([20_000, 1], &[0; 20_000])), Err(ReadError::Size { .. })));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_tiled_data_window_lands_in_the_display_window(data in (-6..8, -4..6), display in (-3..3, -3..3)) {
        let mut cropped = part(&[("R", 1.0), ("G", 1.0), ("B", 1.0), ("Z", 5.0)]);
        cropped.attributes.layer_position = data.into();
        cropped.encoding.blocks = Blocks::Tiles(Vec2(3, 3));
        let window = IntegerBounds::new(display, (5, 4));
        let file = ImageFile::read(&exr_with(ImageAttributes::new(window), vec![cropped])).unwrap();
        let (picture, depth) = file.color_and_depth(&Selection::default()).unwrap();
        let written = read_exr(&file.into_exr_with(&picture).unwrap());
        prop_assert_eq!(written.layer_data[0].absolute_bounds(), window);
        for at in 0..20 {
            let (x, y) = (at as i32 % 5 + display.0 - data.0, at as i32 / 5 + display.1 - data.1);
            let inside = (0..4).contains(&x) && (0..2).contains(&y);
            prop_assert_eq!(picture.pixels[at], [f32::from(inside); 4]);
            prop_assert_eq!(depth.values[at], if inside { 5.0 } else { f32::INFINITY });
            prop_assert_eq!(channel(&written.layer_data[0], "Z")[at], 5.0 * f32::from(inside));
        }
    }

    #[test]
    fn a_png_goes_through_linear_light_unchanged(data in prop::collection::vec(1..=255_u8, 256)) {
        let eight = color(&png_of([8, 8], ColorType::Rgba, BitDepth::Eight, &data));
        prop_assert_eq!(&color(&eight.to_png().unwrap()), &eight);
        let sixteen = color(&png_of([8, 4], ColorType::Rgba, BitDepth::Sixteen, &data));
        prop_assert_eq!(&color(&sixteen.to_png_16().unwrap()), &sixteen);
    }
}
