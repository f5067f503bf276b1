//! The size of a picture, and the limit on it.

use airlight_io::MAX_SIDE;
use std::str::FromStr;

/// The most pixels that are rendered: one float target is then 1 GiB.
const MAX_PIXELS: usize = 1 << 26;

/// A width and a height that are within the limits.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Size(pub [u32; 2]);

impl Size {
    pub fn new([width, height]: [usize; 2]) -> Result<Self, String> {
        let side = 1..=MAX_SIDE;
        if side.contains(&width) && side.contains(&height) && width * height <= MAX_PIXELS {
            return Ok(Self([width as u32, height as u32]));
        }
        Err(format!(
            "the size {width}x{height} is outside the limits: 1 to {MAX_SIDE} a side and {MAX_PIXELS} pixels in all"
        ))
    }

    pub fn as_usize(self) -> [usize; 2] {
        self.0.map(|side| side as usize)
    }

    /// Width over height.
    pub fn aspect(self) -> f64 {
        f64::from(self.0[0]) / f64::from(self.0[1])
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let sides =
            text.split_once(['x', 'X', '×']).map(|(width, height)| (width.trim().parse(), height.trim().parse()));
        match sides {
            Some((Ok(width), Ok(height))) => Self::new([width, height]),
            _ => Err("a size is WIDTHxHEIGHT, such as 1920x1080".into()),
        }
    }
}
