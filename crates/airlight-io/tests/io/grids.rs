//! NumPy arrays and OpenVDB files.

use crate::{assert_near, fixtures::npy, seeded, vdb_writer::*};
use airlight::Grid;
use airlight_io::{GridFile, ReadError, write_npy};
use half::f16;
use proptest::{prelude::*, sample::Index};

fn refusal(bytes: &[u8], name: Option<&str>) -> String {
    GridFile::open(bytes, name).and_then(|file| file.read()).unwrap_err().to_string()
}

fn values(bytes: &[u8]) -> Vec<f32> {
    GridFile::open(bytes, None).unwrap().to_values().unwrap()
}

/// A full leaf, a part of one, a lone voxel at a negative index, and a tile.
fn cloud() -> Vec<Cube> {
    let body = (0..8 * 8 * 11).map(|at| voxel([at / 64, at / 8 % 8, at % 8], (at % 13) as f32 / 16.0));
    body.chain([voxel([-3, -2, -1], 2.0), Cube { corner: [0, 8, 0], side: 8, value: 0.5 }]).collect()
}

#[test]
fn every_numpy_type_and_order_gives_the_same_grid() {
    let expected: Vec<f32> = (0..24u8).map(f32::from).collect();
    type Encode = fn(u8) -> Vec<u8>;
    let types: [(&str, Encode); 8] = [
        ("<f2", |n| f16::from(n).to_le_bytes().into()),
        ("<f4", |n| f32::from(n).to_le_bytes().into()),
        (">f4", |n| f32::from(n).to_be_bytes().into()),
        (">f8", |n| f64::from(n).to_be_bytes().into()),
        ("|u1", |n| vec![n]),
        (">u2", |n| u16::from(n).to_be_bytes().into()),
        ("<i4", |n| i32::from(n).to_le_bytes().into()),
        ("<i8", |n| i64::from(n).to_le_bytes().into()),
    ];
    for (name, encode) in types {
        let by_rows = npy(name, false, "2, 3, 4", &(0..24).flat_map(encode).collect::<Vec<_>>());
        let transposed = (0..24).map(|at| at % 2 * 12 + at / 2 % 3 * 4 + at / 6);
        let by_columns = npy(name, true, "2, 3, 4", &transposed.flat_map(encode).collect::<Vec<_>>());
        for bytes in [by_rows, by_columns] {
            assert_eq!(values(&bytes), expected, "{name}");
            assert_eq!(GridFile::open(&bytes, None).unwrap().read().unwrap().size(), [4, 3, 2]);
        }
    }
    assert_eq!(values(&write_npy(&[1, 1, 3], &[4, 5, 6]).unwrap()), [4.0, 5.0, 6.0]);
}

#[test]
fn a_wrong_array_is_refused_with_its_cause() {
    let floats = |values: [f32; 2]| npy("<f4", false, "1, 2, 1", &values.map(f32::to_le_bytes).concat());
    let cases = [
        (floats([0.0, f32::NAN]), "NaN at x, y, z = [0, 1, 0]"),
        (floats([-1.0, 0.0]), "-1 at"),
        (npy("<f4", false, "2, 2", &[0; 16]), "(z, y, x)"),
        (npy("<c8", false, "1, 1, 1", &[0; 8]), "plain floats"),
        (npy("<f4", false, "0, 2, 2", &[]), "empty"),
        (npy("|u1", false, "1, 1, 3000", &[0; 3000]), "too large"),
        (npy("<f4", false, "2000, 2000, 2000", &[0; 64]), "cut short"),
        (npy("<f4", false, "4294967296, 4294967296, 4", &[]), "too large"),
    ];
    for (bytes, cause) in cases {
        assert!(refusal(&bytes, None).contains(cause), "{cause}: {}", refusal(&bytes, None));
    }
}

#[test]
fn every_vdb_encoding_gives_the_same_voxels_within_an_empty_margin() {
    let [width, height, depth] = [16, 20, 11];
    let mut expected = vec![0.0; width * height * depth];
    for Cube { corner: [x, y, z], side, value } in cloud() {
        for at in 0..side.pow(3) {
            let [x, y, z] = [x + 4 + at % side, y + 3 + at / side % side, z + 2 + at / side / side].map(|n| n as usize);
            expected[(z * height + y) * width + x] = value;
        }
    }
    for compression in [0, ZIP, BLOSC, ACTIVE_ONLY, ZIP | ACTIVE_ONLY, BLOSC | ACTIVE_ONLY] {
        for (layout, half) in (0..7).flat_map(|layout| [(layout, false), (layout, true)]) {
            let bytes = vdb(&[VdbGrid { compression, layout, half, ..VdbGrid::new("smoke", cloud()) }], true);
            let file = GridFile::open(&bytes, None).unwrap();
            assert_eq!((file.size(), file.values().count), ([width, height, depth], 704 + 1 + 512));
            assert_eq!(file.values().sum, expected.iter().map(|&value| f64::from(value)).sum::<f64>());
            assert!(values(&bytes) == expected, "compression {compression}, layout {layout}, half {half}");
        }
    }
}

#[test]
fn large_tiles_count_as_their_voxels_and_an_empty_grid_is_clear() {
    let bytes = vdb(&[VdbGrid::new("density", vec![Cube { corner: [-128, 0, 0], side: 128, value: 0.25 }])], true);
    assert_eq!(GridFile::open(&bytes, None).unwrap().vdb().unwrap().index_bounds, Some([[-128, 0, 0], [-1, 127, 127]]));
    assert_eq!(values(&bytes).iter().filter(|&&value| value == 0.25).count(), 1 << 21);
    assert_eq!(values(&vdb(&[VdbGrid::new("density", Vec::new())], true)), [0.0; 27]);
}

#[test]
fn a_transform_places_the_box_round_the_voxels_centres() {
    let placed = |map| {
        let grid = VdbGrid { map, ..VdbGrid::new("density", vec![voxel([1, 2, 3], 1.0), voxel([2, 2, 3], 1.0)]) };
        GridFile::open(&vdb(&[grid], true), None).unwrap().placement().unwrap()
    };
    let scaled = placed((
        "ScaleTranslateMap",
        [[100.0, 200.0, 300.0], [2.0, 3.0, 4.0]].concat().into_iter().chain([9.0; 12]).collect(),
    ));
    assert_near(scaled.center, [103.0, 206.0, 312.0], 1e-9);
    assert_eq!(scaled.edges, [[8.0, 0.0, 0.0], [0.0, 9.0, 0.0], [0.0, 0.0, 12.0]]);

    let rows = [[0.0, 0.0, 2.0, 0.0], [0.0, 1.0, 0.0, 0.0], [-1.0, 0.0, 0.0, 0.0], [10.0, 0.0, 0.0, 1.0]];
    let turned = placed(("AffineMap", rows.concat()));
    assert_near(turned.center, [7.0, 2.0, 3.0], 1e-9);
    assert_eq!(turned.edges, [[0.0, 0.0, 8.0], [0.0, 3.0, 0.0], [-3.0, 0.0, 0.0]]);
}

#[test]
fn the_grid_is_the_named_one_or_density_or_the_only_float_one() {
    let grid = |name, value| VdbGrid::new(name, vec![voxel([0; 3], value)]);
    let velocity = VdbGrid { value_type: "vec3s", ..grid("velocity", 9.0) };
    let sum =
        |grids: &[VdbGrid], name, has_offsets| GridFile::open(&vdb(grids, has_offsets), name).unwrap().values().sum;
    let several = [grid("heat", 1.0), VdbGrid { parent: "heat", ..grid("copy", 0.0) }, grid("density\x1e0", 2.0)];
    for has_offsets in [true, false] {
        assert_eq!([None, Some("heat"), Some("copy")].map(|name| sum(&several, name, has_offsets)), [2.0, 1.0, 1.0]);
    }
    assert_eq!(sum(&[velocity.clone(), grid("heat", 1.0)], None, true), 1.0);

    let two = vdb(&[grid("heat", 1.0), grid("fuel", 2.0)], true);
    assert!(refusal(&two, None).contains("heat, fuel; choose one with `grid_name`"));
    assert!(refusal(&two, Some("smoke")).contains("no float grid `smoke` (it has: heat, fuel)"));
    assert!(refusal(&vdb(&[velocity], true), None).contains("no float grid (it has: velocity"));
}

#[test]
fn a_wrong_vdb_is_refused_with_its_cause() {
    let of = |cubes| VdbGrid::new("density", cubes);
    let cases = [
        (VdbGrid { class: "level set", ..of(vec![voxel([0; 3], -0.1)]) }, "level set"),
        (of(vec![voxel([4, -5, 6], f32::NAN)]), "NaN at x, y, z = [4, -5, 6]"),
        (of(vec![voxel([0; 3], -0.5)]), "not negative"),
        (of(vec![voxel([i32::MIN; 3], 1.0), voxel([i32::MAX; 3], 1.0)]), "too large"),
        (of(vec![voxel([0; 3], 1.0), voxel([600; 3], 1.0)]), "too large"),
        (of(vec![Cube { corner: [4096, 0, 0], side: 4096, value: 1.0 }]), "4098x4098x4098"),
        (VdbGrid { map: ("NonlinearFrustumMap", Vec::new()), ..of(cloud()) }, "NonlinearFrustumMap"),
        (VdbGrid { map: ("ScaleMap", vec![0.0; 15]), ..of(cloud()) }, "transform"),
    ];
    for (grid, cause) in cases {
        let message = refusal(&vdb(&[grid], true), None);
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

fn small_files() -> Vec<Vec<u8>> {
    let encodings = [(BLOSC | ACTIVE_ONLY, false, true), (ZIP | ACTIVE_ONLY, true, false), (ACTIVE_ONLY, false, true)];
    let files = encodings.map(|(compression, half, has_offsets)| {
        vdb(&[VdbGrid { compression, half, ..VdbGrid::new("density", cloud()) }], has_offsets)
    });
    files.into_iter().chain([npy("<f4", false, "2, 2, 2", &[0; 32])]).collect()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_grid_cut_short_is_refused(length: Index) {
        for bytes in small_files() {
            let opened = GridFile::open(&bytes[..length.index(bytes.len())], None);
            let is_refused = matches!(opened, Err(ReadError::Undecodable { .. } | ReadError::UnknownFormat { .. }));
            prop_assert!(is_refused);
        }
    }

    #[test]
    fn changed_bytes_give_an_error_or_a_grid_within_the_limits(changes in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        for mut bytes in small_files() {
            // Most of a file is empty masks, so aim beside the bytes that say something.
            let telling: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at.saturating_sub(3)..=at] != [0; 4]).collect();
            changes.iter().for_each(|(at, byte)| bytes[*at.get(&telling)] = *byte);
            if let Ok(file) = GridFile::open(&bytes, None) && let Ok(values) = file.to_values() {
                prop_assert!(Grid::check_size(file.size()).is_ok());
                prop_assert!(values.iter().all(|value| (0.0..f32::INFINITY).contains(value)));
            }
        }
    }
}
