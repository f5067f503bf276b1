//! Which frames a command makes, and the names of their files.

use crate::args::OutputArgs;
use anyhow::{Result, ensure};
use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
    str::FromStr,
};

const MAX_FRAMES: u32 = 1_000_000;

/// The value of `--frames`.
#[derive(Clone)]
pub struct FrameRange(RangeInclusive<u32>);

impl FromStr for FrameRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (first.trim().parse::<u32>(), last.trim().parse::<u32>()) {
            (Ok(first), Ok(last)) if first <= last && last - first < MAX_FRAMES => Ok(Self(first..=last)),
            _ => Err(format!("it must be a frame or a rising range of up to {MAX_FRAMES} frames, such as 1-48")),
        }
    }
}

/// One picture to make.
pub struct Frame {
    /// `None` for a still.
    number: Option<u32>,
    pub time_s: f64,
}

impl Frame {
    /// Every frame that the arguments ask for.
    pub fn all(args: &OutputArgs, pattern: &Path) -> Result<Vec<Self>> {
        let Some(FrameRange(range)) = args.frames.clone() else {
            return Ok(vec![Self { number: None, time_s: args.time.unwrap_or(0.0) }]);
        };
        ensure!(
            range.start() == range.end() || split_at_hashes(pattern).is_some(),
            "--frames needs #### in the output's name, as in shot.####.exr, or each frame would replace the last"
        );
        Ok(range.map(|number| Self { number: Some(number), time_s: f64::from(number) / args.fps }).collect())
    }

    /// `pattern` with this frame's number in place of the last run of `#` in its file name.
    pub fn path(&self, pattern: &Path) -> PathBuf {
        match (self.number, split_at_hashes(pattern)) {
            (Some(number), Some((before, digits, after))) => {
                pattern.with_file_name(format!("{before}{number:0digits$}{after}"))
            }
            _ => pattern.into(),
        }
    }
}

fn split_at_hashes(pattern: &Path) -> Option<(&str, usize, &str)> {
    let (head, after) = pattern.file_name()?.to_str()?.rsplit_once('#')?;
    let before = head.trim_end_matches('#');
    Some((before, head.len() - before.len() + 1, after))
}
