//! SRTM tiles: one square degree of big-endian 16-bit metres, with no header.

use super::{HeightMap, metres_per_degree};
use crate::{Format, ReadError, error::check_size};
use std::path::Path;

pub(super) fn read(name: &Path, bytes: &[u8]) -> Result<HeightMap, ReadError> {
    let side = (bytes.len() / 2).isqrt();
    if side < 2 || 2 * side * side != bytes.len() {
        let reason = format!("{} bytes are not a square of 16-bit samples", bytes.len());
        return Err(ReadError::undecodable(Format::Hgt, reason));
    }
    check_size(side, side)?;
    let heights_m = bytes.as_chunks().0.iter().map(|&pair| match i16::from_be_bytes(pair) {
        i16::MIN => f32::NAN,
        metres => metres.into(),
    });
    // Neighbouring tiles share their edge samples.
    let step_deg = 1.0 / (side - 1) as f64;
    let spacing_m = south_edge_deg(name).map(|south| metres_per_degree(south + 0.5).map(|metres| metres * step_deg));
    HeightMap::new(side, side, heights_m.collect(), spacing_m)
}

/// The latitude in a name that holds something like `N44W072`.
fn south_edge_deg(name: &Path) -> Option<f64> {
    let name = name.file_name()?.to_string_lossy().to_ascii_uppercase();
    name.as_bytes().windows(4).find_map(|window| match *window {
        [hemisphere @ (b'N' | b'S'), tens @ b'0'..=b'9', units @ b'0'..=b'9', b'E' | b'W'] => {
            let degrees = f64::from(10 * (tens - b'0') + (units - b'0'));
            Some(if hemisphere == b'N' { degrees } else { -degrees }).filter(|south| (-90.0..90.0).contains(south))
        }
        _ => None,
    })
}
