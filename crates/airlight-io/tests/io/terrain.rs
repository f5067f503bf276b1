use crate::{assert_near, fixtures::*, seeded};
use airlight_io::{HeightMap, ReadError};
use proptest::prelude::*;
use std::path::Path;
use tiff::{encoder::colortype, tags::Tag};

fn read(name: &str, bytes: &[u8]) -> Result<HeightMap, ReadError> {
    HeightMap::read(Path::new(name), bytes)
}

fn small_geotiff(tags: GeoTags) -> HeightMap {
    read("dem.tif", &geotiff::<colortype::GrayI16>([2, 2], &[100, 200, 300, -400], tags)).unwrap()
}

#[test]
fn projected_geotiff_gives_heights_and_spacing() {
    let map = small_geotiff(GeoTags { reals: &[(Tag::ModelPixelScaleTag, &[30.0, 20.0, 0.0])], ..GeoTags::default() });
    assert_eq!(map.heights_m, [100.0, 200.0, 300.0, -400.0]);
    assert_eq!(map.spacing_m, Some([30.0, 20.0]));
    assert_eq!(map.range_m(), [-400.0, 300.0]);
}

#[test]
fn degrees_become_metres_at_the_maps_latitude() {
    let reals: &[(_, &[f64])] =
        &[(Tag::ModelPixelScaleTag, &[1e-3, 1e-3, 0.0]), (Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 10.0, 60.0, 0.0])];
    let map = small_geotiff(GeoTags { reals, keys: &[(1024, 2)], ..GeoTags::default() });
    // At 60 degrees, a degree of longitude is 55,800 m and one of latitude 111,412 m.
    assert_near(map.spacing_m.unwrap(), [55.800, 111.412], 0.01);
}

#[test]
fn web_mercator_is_shrunk_to_true_metres() {
    let at_60_north = [0.0, 0.0, 0.0, 0.0, 8_399_738.0, 0.0];
    let reals: &[(_, &[f64])] = &[(Tag::ModelPixelScaleTag, &[10.0, 10.0, 0.0]), (Tag::ModelTiepointTag, &at_60_north)];
    let map = small_geotiff(GeoTags { reals, keys: &[(1024, 1), (3072, 3857)], ..GeoTags::default() });
    assert_near(map.spacing_m.unwrap(), [5.0, 5.0], 0.001);
}

#[test]
fn feet_become_metres() {
    let reals: &[(_, &[f64])] = &[(Tag::ModelPixelScaleTag, &[10.0, 10.0, 0.0])];
    let map = small_geotiff(GeoTags { reals, keys: &[(3076, 9003), (4099, 9002)], ..GeoTags::default() });
    assert_near(map.spacing_m.unwrap(), [3.048, 3.048], 1e-4);
    assert_near([map.heights_m[0]], [30.48], 1e-4);
}

#[test]
fn gdal_scale_and_offset_are_applied() {
    let metadata = r#"<Item name="OFFSET" role="offset">5</Item><Item name="SCALE" role="scale">0.1</Item>"#;
    let map = small_geotiff(GeoTags { texts: &[(Tag::Unknown(42112), metadata)], ..GeoTags::default() });
    assert_eq!(map.heights_m, [15.0, 25.0, 35.0, -35.0]);
}

#[test]
fn a_map_stored_from_the_south_is_turned_over() {
    let matrix = [5.0, 0.0, 0.0, 0.0, 0.0, 7.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];
    let map = small_geotiff(GeoTags { reals: &[(Tag::ModelTransformationTag, &matrix)], ..GeoTags::default() });
    assert_eq!(map.heights_m, [300.0, -400.0, 100.0, 200.0]);
    assert_eq!(map.spacing_m, Some([5.0, 7.0]));
}

#[test]
fn no_data_nan_and_fillers_are_voids() {
    let samples = [7.0, -9999.0, f32::NAN, 7.0, f32::MIN, 7.0];
    let tags = GeoTags { texts: &[(Tag::GdalNodata, "-9999")], ..GeoTags::default() };
    let map = read("dem.tif", &geotiff::<colortype::Gray32Float>([3, 2], &samples, tags)).unwrap();
    assert_eq!((map.heights_m, map.voids_filled, map.spacing_m), (vec![7.0; 6], 3, None));
}

#[test]
fn srtm_is_big_endian_and_placed_by_its_name() {
    let bytes: Vec<u8> = [300, 300, i16::MIN, 300].iter().flat_map(|metres| metres.to_be_bytes()).collect();
    let map = read("tiles/s61e010.SRTMGL1.HGT", &bytes).unwrap();
    assert_eq!((map.heights_m, map.voids_filled), (vec![300.0; 4], 1));
    assert_near(map.spacing_m.unwrap(), [54_956.0, 111_421.0], 5.0);
    assert_eq!(read("renamed.hgt", &bytes).unwrap().spacing_m, None);
    assert!(matches!(read("N44W072.hgt", &bytes[..6]), Err(ReadError::Undecodable { .. })));
}

#[test]
fn png_values_are_metres() {
    let map = read("hills.png", &grey_16_png([2, 2], &[0, 258, 4000, 65535])).unwrap();
    assert_eq!(map.heights_m, [0.0, 258.0, 4000.0, 65535.0]);
}

#[test]
fn what_is_not_a_height_map_is_refused() {
    let coloured = png_of([2, 2], png::ColorType::Rgb, png::BitDepth::Eight, &[1, 2, 3].repeat(4));
    assert!(read("photo.png", &coloured).unwrap_err().to_string().contains("must be grey"));
    assert!(matches!(read("notes.tif", b"hello"), Err(ReadError::UnknownFormat { .. })));
    assert!(HeightMap::new(2, 2, vec![f32::NAN; 4], None).unwrap_err().to_string().contains("void"));
    assert!(HeightMap::new(1, 4, vec![0.0; 4], None).unwrap_err().to_string().contains("2x2"));
}

#[test]
fn a_hole_in_a_slope_is_filled_along_the_slope() {
    let is_hole = |at: usize| (20..45).contains(&(at % 64)) && (11..40).contains(&(at / 64));
    let slope = |at: usize| 10.0 * (at % 64) as f32;
    let heights = (0..64 * 64).map(|at| if is_hole(at) { f32::NAN } else { slope(at) }).collect();
    let map = HeightMap::new(64, 64, heights, None).unwrap();
    let worst = map.heights_m.iter().enumerate().map(|(at, height)| (height - slope(at)).abs()).fold(0.0, f32::max);
    assert!(worst < 15.0, "{worst} m off a slope that rises 250 m across the hole");
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn filling_keeps_known_heights_and_stays_within_them(
        width in 2..20_usize,
        mut known in prop::collection::vec(prop::option::weighted(0.3, -400.0..9000.0_f32), 40..400),
    ) {
        known.truncate(known.len() / width * width);
        known[0] = Some(0.0);
        let heights = known.iter().map(|height| height.unwrap_or(f32::NAN)).collect();
        let map = HeightMap::new(width, known.len() / width, heights, None).unwrap();
        let range = known.iter().flatten().fold(0.0..=0.0, |range, &h| h.min(*range.start())..=h.max(*range.end()));
        for (filled, known) in map.heights_m.iter().zip(&known) {
            prop_assert!(range.contains(filled) && known.is_none_or(|known| known == *filled));
        }
    }
}
