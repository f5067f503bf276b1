//! The Blosc container, as OpenVDB writes it: blocks of LZ4 whose bytes are shuffled.
//!
//! The container is a few lines, so it is read here rather than through a C library or a port of one.

use super::cursor::{Cursor, damaged};
use crate::ReadError;

const SHUFFLED: u8 = 0x01;
const STORED: u8 = 0x02;
const BIT_SHUFFLED: u8 = 0x04;
const UNSPLIT: u8 = 0x10;
const LZ4: u8 = 1;

/// Decompresses `chunk`, which must fill `out` exactly.
pub(super) fn decompress(chunk: &[u8], out: &mut [u8]) -> Result<(), ReadError> {
    let mut header = Cursor(chunk);
    let [_version, _codec_version, flags, item_bytes] = header.array()?;
    let [total_bytes, block_bytes, _chunk_bytes] = [header.u32()?, header.u32()?, header.u32()?].map(|n| n as usize);
    let item_bytes = usize::from(item_bytes);
    if total_bytes != out.len() {
        return Err(damaged("a Blosc chunk has the wrong length"));
    }
    if flags & STORED != 0 || out.is_empty() {
        out.copy_from_slice(header.take(total_bytes)?);
        return Ok(());
    }
    if block_bytes == 0 || item_bytes == 0 || flags >> 5 != LZ4 || flags & BIT_SHUFFLED != 0 {
        return Err(damaged("a Blosc chunk is not the byte-shuffled LZ4 that OpenVDB writes"));
    }
    for block in out.chunks_mut(block_bytes) {
        let mut streams = Cursor(chunk);
        streams.take(header.u32()? as usize)?;
        // A whole block of many small items has a stream for each of an item's bytes.
        let is_split =
            flags & UNSPLIT == 0 && block.len() == block_bytes && item_bytes <= 16 && block_bytes / item_bytes >= 128;
        for part in block.chunks_mut(if is_split { block_bytes / item_bytes } else { block_bytes }) {
            let stream = streams.counted()?;
            if stream.len() == part.len() {
                part.copy_from_slice(stream);
            } else if lz4_flex::block::decompress_into(stream, part).map_err(damaged)? != part.len() {
                return Err(damaged("an LZ4 stream ends early"));
            }
        }
        if flags & SHUFFLED != 0 {
            unshuffle(block, item_bytes);
        }
    }
    Ok(())
}

/// A shuffled block has every item's first byte, then every item's second, and so on. Leftover bytes stay.
fn unshuffle(block: &mut [u8], item_bytes: usize) {
    let (shuffled, items) = (block.to_vec(), block.len() / item_bytes);
    for (index, item) in block.chunks_exact_mut(item_bytes).enumerate() {
        item.iter_mut().enumerate().for_each(|(rank, byte)| *byte = shuffled[rank * items + index]);
    }
}
