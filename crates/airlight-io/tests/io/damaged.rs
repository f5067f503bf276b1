//! A damaged file gives an error or a whole image, never a panic.

use crate::{fixtures::*, seeded};
use airlight_io::{HeightMap, ImageFile, Selection, TextureFile};
use exr::prelude::{
    AnyChannel, AnyChannels, Compression, Encoding, FlatSamples, ImageAttributes, Layer, LayerAttributes,
};
use proptest::{prelude::*, sample::Index};
use std::{path::Path, sync::LazyLock};
use tiff::{encoder::colortype, tags::Tag};

static FILES: LazyLock<[(&str, Vec<u8>); 5]> = LazyLock::new(|| {
    let tags = GeoTags { reals: &[(Tag::ModelPixelScaleTag, &[30.0; 3])], keys: &[(1024, 2)], ..GeoTags::default() };
    [
        ("plain.exr", exr_of(&[("R", 0.1), ("G", 0.2), ("B", 0.3), ("Z", 4.0)])),
        ("lossy.exr", dwa_depth()),
        ("grey.png", grey_16_png([2, 2], &[1, 2, 3, 4])),
        ("land.tif", geotiff::<colortype::GrayI16>([2, 2], &[1, 2, 3, 4], tags)),
        ("N44W072.HGT", [1, i16::MIN, 3, 4].map(i16::to_be_bytes).concat()),
    ]
});

/// One block of 16 x 16 floats.
fn dwa_depth() -> Vec<u8> {
    let depth = AnyChannels::sort([AnyChannel::new("Z", FlatSamples::F32(vec![4.0; 256]))].into_iter().collect());
    let encoding = Encoding { compression: Compression::DWAA(None), ..Encoding::UNCOMPRESSED };
    exr_with(
        ImageAttributes::with_size((16, 16)),
        vec![Layer::new((16, 16), LayerAttributes::default(), encoding, depth)],
    )
}

fn refusal(bytes: &[u8]) -> String {
    ImageFile::read(bytes).err().expect("a refusal").to_string()
}

/// Puts `new` over the bytes that follow `mark`.
fn overwrite(bytes: &mut [u8], mark: &[u8], new: &[u8]) {
    let at = bytes.windows(mark.len()).position(|window| window == mark).unwrap() + mark.len();
    bytes[at..][..new.len()].copy_from_slice(new);
}

#[test]
fn a_dwa_block_cannot_claim_more_than_its_pixels() {
    let mut bytes = dwa_depth();
    assert_eq!(ImageFile::read(&bytes).unwrap().depth(&Selection::default()).unwrap().values, [4.0; 256]);
    // The block's version, and the low half of the size of its floats.
    overwrite(&mut bytes, &[2, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0], &[0xff; 3]);
    assert!(refusal(&bytes).contains("a DWA block claims more"), "{}", refusal(&bytes));
}

#[test]
fn an_exr_cannot_use_one_block_for_many() {
    let rows = AnyChannels::sort([AnyChannel::new("Z", FlatSamples::F32(vec![4.0; 2048]))].into_iter().collect());
    let part = Layer::new((1024, 2), LayerAttributes::default(), Encoding::UNCOMPRESSED, rows);
    let mut bytes = exr_with(ImageAttributes::with_size((1024, 2)), vec![part]);
    // The table of two offsets comes just before the rows, each of which starts with its number and its length.
    let row_bytes = 8 + 4 * 1024;
    let table = bytes.len() - 2 * row_bytes - 16;
    bytes.copy_within(table..table + 8, table + 8);
    bytes.truncate(bytes.len() - row_bytes);
    assert!(refusal(&bytes).contains("its blocks overlap"), "{}", refusal(&bytes));
}

#[test]
fn an_exr_with_thousands_of_channels_is_refused() {
    let names: Vec<_> = (0..4097).map(|layer| format!("{layer}.Z")).collect();
    let bytes = exr_of(&names.iter().map(|name| (name.as_str(), 1.0)).collect::<Vec<_>>());
    assert!(refusal(&bytes).contains("limit of 4096 channels"), "{}", refusal(&bytes));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn changed_bytes_are_survived(changes in prop::collection::vec(any::<(Index, u8)>(), 1..3)) {
        for (name, mut bytes) in FILES.clone() {
            changes.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
            if let Ok(map) = HeightMap::read(Path::new(name), &bytes) {
                prop_assert_eq!(map.heights_m.len(), map.width * map.height);
                prop_assert!(map.heights_m.iter().all(|height| height.is_finite()));
            }
            if let Ok(picture) = ImageFile::read(&bytes).and_then(|file| file.color(&Selection::default())) {
                prop_assert_eq!(picture.pixels.len(), picture.size[0] * picture.size[1]);
            }
            if let Ok(heights) = TextureFile::read(&bytes).map(|file| file.heights()) {
                prop_assert_eq!(heights.texels().len(), heights.size()[0] * heights.size()[1]);
            }
        }
    }

    #[test]
    fn an_exr_cut_short_is_refused(length: Index) {
        for (_, exr) in &FILES[..2] {
            prop_assert!(ImageFile::read(&exr[..length.index(exr.len())]).is_err());
        }
    }
}
