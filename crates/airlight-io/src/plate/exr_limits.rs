//! Refuses an EXR before its decoder takes memory for whatever the file claims.

use crate::{Format, ReadError, error::check_size};
use exr::{
    block::chunk::{Chunk, CompressedBlock},
    compression::Compression,
    math::Vec2,
    meta::MetaData,
};
use std::io::Cursor;

/// The most samples in all of a file's channels: 4 GiB of floats.
const MAX_SAMPLES: usize = 1 << 30;
/// Finding the layers compares every channel with every other.
const MAX_CHANNELS: usize = 4096;
/// Which of the numbers that start a DWA block are the sizes of its parts once unpacked.
const DWA_UNPACKED_SIZES: [usize; 5] = [1, 6, 7, 8, 9];

pub(super) fn check(bytes: &[u8]) -> Result<(), ReadError> {
    let meta = MetaData::read_from_buffered(bytes, false)?;
    check_headers(&meta)?;
    // The decoder fills the whole image before it looks for any block, so see first that they are all there.
    let reader = exr::block::read(Cursor::new(bytes), false)?;
    let mut bytes_left = bytes.len();
    for chunk in reader.filter_chunks(false, |_, tile, _| tile.is_largest_resolution_level())? {
        let Chunk { layer_index, compressed_block: block } = chunk?;
        let packed = match &block {
            CompressedBlock::ScanLine(lines) => &lines.compressed_pixels_le,
            CompressedBlock::Tile(tile) => &tile.compressed_pixels_le,
            _ => return Err(ReadError::DeepData),
        };
        bytes_left = bytes_left.checked_sub(packed.len()).ok_or_else(|| damaged("its blocks overlap"))?;
        let header = &meta.headers[layer_index];
        if matches!(header.compression, Compression::DWAA(_) | Compression::DWAB(_)) {
            let size = header.get_absolute_block_pixel_coordinates(header.get_block_data_indices(&block)?)?.size;
            check_dwa(packed, size, header.channels.bytes_per_pixel)?;
        }
    }
    Ok(())
}

fn damaged(reason: &str) -> ReadError {
    ReadError::undecodable(Format::Exr, reason)
}

fn check_headers(meta: &MetaData) -> Result<(), ReadError> {
    if meta.requirements.has_deep_data || meta.headers.iter().any(|header| header.deep) {
        return Err(ReadError::DeepData);
    }
    let past = |limit| Err(ReadError::Unsupported(format!("its size is past the limit of {limit}; save fewer layers")));
    let (mut channels, mut samples) = (0, 0_usize);
    for header in &meta.headers {
        let (display, count) = (header.shared_attributes.display_window.size, header.channels.list.len());
        check_size(display.width(), display.height())?;
        check_size(header.layer_size.width(), header.layer_size.height())?;
        channels += count;
        samples = samples.saturating_add(header.layer_size.area().max(display.area()).saturating_mul(count));
    }
    if samples > MAX_SAMPLES {
        return past(format!("{MAX_SAMPLES} samples in all channels"));
    }
    if channels > MAX_CHANNELS { past(format!("{MAX_CHANNELS} channels")) } else { Ok(()) }
}

fn check_dwa(packed: &[u8], size: Vec2<usize>, pixel_bytes: usize) -> Result<(), ReadError> {
    // A block that would not shrink is stored as it is.
    if packed.len() == size.area() * pixel_bytes {
        return Ok(());
    }
    // DWA pads to squares of 8 pixels, and its run lengths at worst double the bytes.
    let most = 2 * (size.width().next_multiple_of(8) * size.height().next_multiple_of(8)) as u64 * pixel_bytes as u64;
    let mut claims = DWA_UNPACKED_SIZES.iter().filter_map(|&at| packed.as_chunks().0.get(at));
    if claims.any(|&claim| u64::from_le_bytes(claim) > most) {
        return Err(damaged("a DWA block claims more than its pixels could hold"));
    }
    Ok(())
}
