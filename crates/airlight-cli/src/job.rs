//! What `render` and `apply` share: the frames to make, and the files that they go to.

use crate::{
    args::{OutputArgs, Pass, StereoLayout},
    files::{self, OutputFormat},
    frames::Frame,
    movie::Movie,
    report::{Progress, Report},
    source::SceneSource,
};
use anyhow::{Result, bail};
use serde_json::json;
use std::path::PathBuf;

pub struct Job<'a> {
    pub args: &'a OutputArgs,
    pub frames: Vec<Frame>,
    /// Of each frame. A movie's are PNGs.
    pub format: OutputFormat,
    pattern: PathBuf,
    movie: Option<Movie>,
}

impl<'a> Job<'a> {
    /// Refuses whatever can be known to fail before the work starts.
    pub fn new(args: &'a OutputArgs, source: &SceneSource) -> Result<Self> {
        let format = OutputFormat::of(&args.output)?;
        check_flags(args, format)?;
        let movie = (format == OutputFormat::Mp4).then(|| Movie::new(args)).transpose()?;
        let (pattern, format) =
            movie.as_ref().map_or((args.output.clone(), format), |movie| (movie.frames(), OutputFormat::Png));
        let frames = Frame::all(args, &pattern)?;
        source.check(&frames)?;
        files::check_writable(&if movie.is_some() { args.output.clone() } else { frames[0].path(&pattern) })?;
        Ok(Self { args, frames, format, pattern, movie })
    }

    /// Writes the file that `make` gives for each frame. It is also told whether to keep the history of the frame before.
    pub fn run(
        &self,
        label: &'static str,
        mut make: impl FnMut(&Frame, bool, &mut Progress) -> Result<Vec<u8>>,
    ) -> Result<Report> {
        let is_wanted = |(_, frame): &(usize, &Frame)| !(self.args.resume && frame.path(&self.pattern).is_file());
        let wanted: Vec<_> = self.frames.iter().enumerate().filter(is_wanted).collect();
        let (mut progress, mut next) = (Progress::new(label, wanted.len()), None);
        for &(index, frame) in &wanted {
            let follows = next.replace(index + 1) == Some(index) && self.args.keep_history;
            let bytes = make(frame, follows, &mut progress)?;
            self.movie.iter().try_for_each(Movie::make_folder)?;
            files::replace(&frame.path(&self.pattern), &bytes)?;
            progress.finish_step();
        }
        let name = |(_, frame): &(usize, &Frame)| frame.path(&self.pattern).display().to_string();
        let mut outputs: Vec<_> = wanted.iter().map(name).collect();
        if let Some(movie) = &self.movie {
            movie.encode(&self.frames)?;
            outputs = vec![self.args.output.display().to_string()];
        }
        let mut text = match &outputs[..] {
            [] => "wrote nothing".into(),
            [only] => format!("wrote {only}"),
            [first, .., last] => format!("wrote {} frames, {first} to {last}", outputs.len()),
        };
        let skipped = self.frames.len() - wanted.len();
        if skipped > 0 {
            text += &format!("; {skipped} of {} frames were there already", self.frames.len());
        }
        Ok(Report {
            text: text + "\n",
            json: json!({ "outputs": outputs, "skipped": skipped, "warnings": progress.finish() }),
        })
    }
}

fn check_flags(args: &OutputArgs, format: OutputFormat) -> Result<()> {
    let is_anaglyph = args.stereo == Some(StereoLayout::Anaglyph);
    let is_linear = matches!(format, OutputFormat::Exr | OutputFormat::Radiance);
    let mistakes = [
        (
            args.pass == Pass::Depth && format != OutputFormat::Exr,
            "the depth pass is in metres, so it needs an .exr output",
        ),
        (args.layers && format != OutputFormat::Exr, "--layers needs an .exr output"),
        (args.hdr && format == OutputFormat::Radiance, "an .hdr file holds the scene's own radiance; leave out --hdr"),
        ((args.hdr || is_anaglyph) && !args.pass.is_light(), "--hdr and an anaglyph need the color or inscatter pass"),
        (is_anaglyph && (is_linear || args.hdr), "an anaglyph needs a .png or an .mp4 output, without --hdr"),
        (format == OutputFormat::Mp4 && args.frames.is_none(), "an .mp4 output needs --frames, such as --frames 1-48"),
    ];
    mistakes.iter().find(|(is_made, _)| *is_made).map_or(Ok(()), |(_, message)| bail!(*message))
}
