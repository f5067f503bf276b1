//! Ptex and OBJ files as people save them, and damaged ones.

use crate::ptex::{CUBE, speckled};
use crate::ptex_writer::{Face, ptex, ptex_with_channels};
use crate::seeded;
use airlight_surface::ptex::{FaceAtlas, FaceTextures, Polygons};
use proptest::{prelude::*, sample::Index};

#[test]
fn an_obj_is_read_as_people_save_it() {
    let dressed = CUBE.replace("f 1 2 6 5", "mtllib none.mtl\ng côté\nusemtl a\nf -8 -7 6 5 # front");
    for line_end in ["\n", "\r\n", "\r"] {
        let saved = format!("\u{feff}# A cube\n{dressed}").replace('\n', line_end);
        assert_eq!(Polygons::read_obj(saved.as_bytes()).unwrap(), Polygons::read_obj(CUBE.as_bytes()).unwrap());
    }
    assert!(Polygons::read_obj(b"v 0 0 0\nf 1 2 3").is_err() && Polygons::read_obj(b"").is_err());
}

#[test]
fn an_index_that_names_no_vertex_is_refused_with_its_line() {
    for corner in ["0", "-2", "/1", "1/-2", "1//-9", "9223372036854775807", "-6148914691236517207"] {
        let text = format!("v 0 0 0\r\nvt 0 0\r\nvn 0 1 0\r\nf 1 1 {corner}");
        let message = Polygons::read_obj(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(&format!("line 4: `{corner}` names no vertex")), "{message}");
    }
}

#[test]
fn a_small_file_that_claims_too_much_is_refused() {
    let sound = ptex(false, &speckled([[2, 2]], 1));
    let word = |at: usize| u32::from_le_bytes(*sound[at..].first_chunk().unwrap()) as usize;
    let level = 64 + word(32) + word(36);
    let claims = [(48, 8, "cut short"), (level, 8, "levels"), (level + 8, 4, "levels"), (level + 12, 4, "levels")];
    for (at, width, cause) in claims {
        let mut bytes = sound.clone();
        bytes[at..][..width].fill(0xff);
        let message = FaceTextures::read(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "byte {at}: {message}");
    }

    let vast = Face { size: [16384, 8192], neighbours: [-1; 4], values: Vec::new() };
    let message = FaceTextures::read(&ptex_with_channels(false, 64, &[vast])).unwrap_err().to_string();
    assert!(message.contains("values in all channels"), "{message}");
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_damaged_file_is_refused_or_read_but_never_panics(at in 0usize..400, byte: u8, is_cut: bool) {
        let mut bytes = ptex(false, &speckled([[4, 2]; 6], 1));
        let at = at % bytes.len();
        bytes[at] = byte;
        bytes.truncate(if is_cut { at } else { usize::MAX });
        let read = FaceTextures::read(&bytes);
        prop_assert!(read.is_err() || !is_cut);
        prop_assert!(read.iter().flat_map(FaceTextures::mean).all(|mean| mean.is_finite()));
    }
}

const ODD_WORDS: [&str; 12] = ["", "0", "1", "-1", "-9", "2/3", "1 2", "nan", "1e39", "4294967296", "\r", "é"];

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_changed_obj_is_refused_or_gives_finite_quads(changes: [(Index, Index); 2]) {
        let mut words: Vec<_> = CUBE.split(' ').collect();
        changes.iter().for_each(|(at, word)| *at.get_mut(&mut words) = *word.get(&ODD_WORDS));
        let textures = FaceTextures::read(&ptex(false, &speckled([[1, 1]; 6], 1))).unwrap();
        let polygons = Polygons::read_obj(words.join(" ").as_bytes());
        if let Ok(atlas) = polygons.and_then(|polygons| FaceAtlas::new(&textures, &polygons, 64)) {
            prop_assert!(atlas.quads.as_flattened().as_flattened().iter().all(|value| value.is_finite()));
        }
    }
}
