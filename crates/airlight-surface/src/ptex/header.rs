//! Checks a Ptex file's headers, since the reader takes memory for what they claim and adds their sizes unchecked.

use super::unreadable;
use crate::Error;

const MAX_FACES: u64 = 1 << 20;
const MAX_CHANNELS: u64 = 64;
const HEADER_BYTES: usize = 64;
const LEVEL_BYTES: usize = 16;
/// More than zlib can pack into one byte.
const BEST_RATIO: u64 = 2048;

pub fn broken(reason: impl ToString) -> Error {
    unreadable("Ptex", reason)
}

pub fn check(bytes: &[u8]) -> Result<(), Error> {
    if !bytes.starts_with(b"Ptex") {
        return Err(broken("it does not start as one does"));
    }
    let mut rest = bytes;
    let mut take = |count: u64| {
        usize::try_from(count).ok().and_then(|count| rest.split_off(..count)).ok_or_else(|| broken("it is cut short"))
    };
    let header = take(HEADER_BYTES as u64)?;
    let (channels, faces) = (number(header, 20, 2), number(header, 24, 4));
    if !(1..=MAX_FACES).contains(&faces) || !(1..=MAX_CHANNELS).contains(&channels) {
        return Err(broken(format!(
            "it has {faces} faces and {channels} channels, and may have 1 to {MAX_FACES} and 1 to {MAX_CHANNELS}"
        )));
    }
    let [extension, face_list, constants, levels] = [28, 32, 36, 40].map(|at| take(number(header, at, 4)));
    let (extension, _, _, levels) = (extension?, face_list?, constants?, levels?);

    let length = bytes.len() as u64;
    let (texel_bytes, metadata_bytes) =
        (number(header, 48, 8), [number(header, 56, 4), number(header, 60, 4) / BEST_RATIO]);
    let large_metadata_bytes =
        [number(extension, 8, 4), number(extension, 12, 4) / BEST_RATIO, number(extension, 16, 8)];
    if metadata_bytes.into_iter().chain(large_metadata_bytes).chain([texel_bytes]).any(|size| size > length) {
        return Err(broken("it is cut short"));
    }
    for level in levels.chunks(LEVEL_BYTES) {
        let (data_bytes, index_bytes, level_faces) = (number(level, 0, 8), number(level, 8, 4), number(level, 12, 4));
        if data_bytes.max(index_bytes) > length || level_faces > faces {
            return Err(broken("one of its levels claims more than the file holds"));
        }
    }
    Ok(())
}

/// Little-endian. Older files have shorter headers, and what they lack is 0.
fn number(header: &[u8], offset: usize, width: usize) -> u64 {
    header.iter().skip(offset).take(width).rfold(0, |number, &byte| number << 8 | u64::from(byte))
}
