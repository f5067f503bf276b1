//! A damaged file gives an error or a whole image, never a panic.

use crate::{fixtures::*, seeded};
use airlight_io::{HeightMap, ImageFile, Selection};
use proptest::{prelude::*, sample::Index};
use std::path::Path;
use tiff::{encoder::colortype, tags::Tag};

fn files() -> [Vec<u8>; 3] {
    let tags = GeoTags { reals: &[(Tag::ModelPixelScaleTag, &[30.0; 3])], keys: &[(1024, 2)], ..GeoTags::default() };
    [
        exr_of(&[("R", 0.1), ("G", 0.2), ("B", 0.3), ("Z", 4.0)]),
        grey_16_png([2, 2], &[1, 2, 3, 4]),
        geotiff::<colortype::GrayI16>([2, 2], &[1, 2, 3, 4], tags),
    ]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_changed_byte_is_survived(at: Index, byte: u8) {
        for mut bytes in files() {
            *at.get_mut(&mut bytes) = byte;
            if let Ok(map) = HeightMap::read(Path::new("file"), &bytes) {
                prop_assert_eq!(map.heights_m.len(), map.width * map.height);
            }
            if let Ok(picture) = ImageFile::read(&bytes).and_then(|file| file.color(&Selection::default())) {
                prop_assert_eq!(picture.pixels.len(), picture.size[0] * picture.size[1]);
            }
        }
    }

    #[test]
    fn an_exr_cut_short_is_refused(length: Index) {
        let [exr, ..] = files();
        prop_assert!(ImageFile::read(&exr[..length.index(exr.len())]).is_err());
    }
}
