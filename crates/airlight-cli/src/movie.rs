//! An .mp4, which ffmpeg makes of finished frames. Those wait in a folder beside it, so that a run can be resumed.

use crate::{args::OutputArgs, files, frames::Frame};
use anyhow::{Context, Result, bail, ensure};
use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Read, Seek},
    path::PathBuf,
    process::{Command, Stdio},
};

const NO_FFMPEG: &str = "an .mp4 output needs ffmpeg, which is not on the PATH. Install it, as with `apt install ffmpeg`, \
                         or write frames with -o shot.####.png";

/// How one kind of frame is encoded.
struct Codec {
    encoder: &'static str,
    matrix: &'static str,
    options: &'static str,
}

const SDR: Codec = Codec {
    encoder: "libx264",
    matrix: "bt709",
    options: "-pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1",
};
const HDR: Codec = Codec {
    encoder: "libx265",
    matrix: "bt2020",
    options: "-pix_fmt yuv420p10le -colorspace bt2020nc -color_primaries bt2020 -color_trc smpte2084 -tag:v hvc1 \
              -x265-params log-level=error",
};

pub struct Movie {
    path: PathBuf,
    folder: PathBuf,
    fps: f64,
    codec: Codec,
}

impl Movie {
    /// Refuses at once if it could not be encoded.
    pub fn new(args: &OutputArgs) -> Result<Self> {
        let codec = if args.hdr { HDR } else { SDR };
        let encoders = match Command::new("ffmpeg").args(["-v", "error", "-encoders"]).output() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => bail!(NO_FFMPEG),
            listed => listed.context("cannot run ffmpeg")?.stdout,
        };
        ensure!(
            String::from_utf8_lossy(&encoders).split_whitespace().any(|word| word == codec.encoder),
            "this ffmpeg has no {} encoder; install a full build, or write frames with -o shot.####.png",
            codec.encoder
        );
        Ok(Self { path: args.output.clone(), folder: args.output.with_added_extension("frames"), fps: args.fps, codec })
    }

    /// The pattern of its frames' names.
    pub fn frames(&self) -> PathBuf {
        self.folder.join("######.png")
    }

    pub fn make_folder(&self) -> Result<()> {
        fs::create_dir_all(&self.folder).with_context(|| format!("cannot make the folder {}", self.folder.display()))
    }

    /// Writes the movie, and removes its frames.
    pub fn encode(&self, frames: &[Frame]) -> Result<()> {
        let paths = || frames.iter().map(|frame| frame.path(&self.frames()));
        files::replace_by(&self.path, |file| self.run_ffmpeg(paths(), file.path().into()))
            .with_context(|| format!("the frames are kept in {}, for --resume", self.folder.display()))?;
        // The movie is whole, so what cannot be removed is no failure. Other files keep the folder.
        paths().for_each(|path| _ = fs::remove_file(path));
        _ = fs::remove_dir(&self.folder);
        Ok(())
    }

    /// The frames go through a pipe, since ffmpeg would read a % in their names as a pattern.
    fn run_ffmpeg(&self, mut frames: impl Iterator<Item = PathBuf>, output: OsString) -> Result<()> {
        let Codec { encoder, matrix, options } = self.codec;
        // Chroma at half size needs even sides.
        let filters = format!(
            "scale=out_color_matrix={matrix}:out_range=tv:flags=accurate_rnd+full_chroma_int,pad=ceil(iw/2)*2:ceil(ih/2)*2"
        );
        let mut complaints = tempfile::tempfile()?;
        let mut ffmpeg = Command::new("ffmpeg")
            .args([
                "-v",
                "error",
                "-xerror",
                "-y",
                "-f",
                "png_pipe",
                "-framerate",
                &self.fps.to_string(),
                "-i",
                "pipe:0",
            ])
            .args(["-vf", &filters, "-c:v", encoder, "-crf", "16", "-color_range", "tv"])
            .args(options.split_whitespace())
            .args(["-movflags", "+faststart", "-f", "mp4"])
            // Without the protocol, a name with a colon in it would be taken for an address.
            .arg(OsString::from_iter(["file:".into(), output]))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(complaints.try_clone()?)
            .spawn()
            .context("cannot run ffmpeg")?;
        let fed = ffmpeg.stdin.take().map_or(Ok(()), |mut pipe| {
            frames.try_for_each(|path| {
                let copied = File::open(&path).and_then(|mut file| io::copy(&mut file, &mut pipe));
                copied.map(drop).with_context(|| format!("cannot pass {} to ffmpeg", path.display()))
            })
        });
        if !ffmpeg.wait()?.success() {
            let mut said = Vec::new();
            complaints.rewind().and_then(|()| complaints.read_to_end(&mut said))?;
            bail!("ffmpeg failed: {}", String::from_utf8_lossy(&said).trim());
        }
        fed
    }
}
