//! What `render` and `apply` share: the frames to make, and the files that they go to.

use crate::{
    args::{OutputArgs, Pass},
    files::{self, OutputFormat},
    frames::Frame,
    report::{Progress, Report},
    source::SceneSource,
};
use anyhow::{Result, ensure};
use serde_json::json;
use std::path::PathBuf;

pub struct Job {
    pub frames: Vec<Frame>,
    pub format: OutputFormat,
    pattern: PathBuf,
}

impl Job {
    /// Refuses whatever can be known to fail before the work starts.
    pub fn new(args: &OutputArgs, source: &SceneSource) -> Result<Self> {
        let frames = Frame::all(args)?;
        source.check(&frames)?;
        let format = files::check_output(&frames[0].path(&args.output))?;
        ensure!(
            args.pass != Pass::Depth || format == OutputFormat::Exr,
            "the depth pass is in metres, so it needs an .exr output"
        );
        Ok(Self { frames, format, pattern: args.output.clone() })
    }

    /// Writes the file that `make` gives for each frame.
    pub fn run(
        &self,
        label: &'static str,
        mut make: impl FnMut(&Frame, &mut Progress) -> Result<Vec<u8>>,
    ) -> Result<Report> {
        let mut progress = Progress::new(label, self.frames.len());
        let mut outputs = Vec::new();
        for frame in &self.frames {
            let path = frame.path(&self.pattern);
            files::replace(&path, &make(frame, &mut progress)?)?;
            outputs.push(path.display().to_string());
            progress.finish_step();
        }
        let text = match &outputs[..] {
            [first, .., last] => format!("wrote {} frames, {first} to {last}\n", outputs.len()),
            _ => format!("wrote {}\n", outputs[0]),
        };
        Ok(Report { text, json: json!({ "outputs": outputs, "warnings": progress.finish() }) })
    }
}
