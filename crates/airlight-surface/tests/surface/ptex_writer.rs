//! Writes small Ptex files of floats.

use std::io::Write;

pub struct Face {
    pub size: [usize; 2],
    pub neighbours: [i32; 4],
    pub values: Vec<f32>,
}

fn zipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn words(words: impl IntoIterator<Item = usize>) -> Vec<u8> {
    words.into_iter().flat_map(|word| (word as u32).to_le_bytes()).collect()
}

pub fn ptex(are_triangles: bool, faces: &[Face]) -> Vec<u8> {
    ptex_with_channels(are_triangles, 1, faces)
}

pub fn ptex_with_channels(are_triangles: bool, channels: usize, faces: &[Face]) -> Vec<u8> {
    let info = |face: &Face| {
        let shape = face.size[0].ilog2() | face.size[1].ilog2() << 8;
        words([shape as usize].into_iter().chain(face.neighbours.map(|face| face as usize)))
    };
    let (infos, means) =
        (zipped(&faces.iter().flat_map(info).collect::<Vec<_>>()), zipped(&vec![0; 4 * channels * faces.len()]));
    let data: Vec<_> =
        faces.iter().map(|face| zipped(&words(face.values.iter().map(|value| value.to_bits() as usize)))).collect();
    let index = zipped(&words(data.iter().map(|block| block.len() | 1 << 30)));
    let level = [index.clone(), data.concat()].concat();
    let kind = [1, usize::from(!are_triangles), 3, usize::MAX, channels | 1 << 16, faces.len()];
    let sizes = [0, infos.len(), means.len(), 16, 4, level.len(), 0, 0, 0];
    [
        b"Ptex".to_vec(),
        words(kind),
        words(sizes),
        infos,
        means,
        words([level.len(), 0, index.len(), faces.len()]),
        level,
    ]
    .concat()
}
