//! `airlight render`

mod cube;
mod studio;

use crate::{
    args::{CubeLayout, Pass, RenderArgs, Show, StereoLayout},
    darkroom::{self, Darkroom},
    job::Job,
    previous::with_previous,
    report::{Progress, Report},
    shot::Shot,
    size::Size,
    source::SceneSource,
    traps,
};
use airlight_io::{CameraProjection, Picture};
use airlight_stage::Output;
use anyhow::{Result, anyhow, ensure};
use studio::{Start, Studio};

pub fn run(args: &RenderArgs) -> Result<Report> {
    let source = SceneSource::open(&args.scene, &args.overrides)?;
    let job = Job::new(&args.output, &source)?;
    let size = args.size.unwrap_or(match source.file.at(job.frames[0].time_s)?.camera.projection {
        _ if args.cube_map.is_some() => Size([512; 2]),
        CameraProjection::Equirect => Size([2048, 1024]),
        _ => Size([1920, 1080]),
    });
    let mut studio = Studio::open(&source, whole_size(args, size)?, args.samples)?;
    let is_light = output(args.output.pass, args.show).is_light();
    ensure!(args.show.is_none() || args.output.stereo != Some(StereoLayout::Anaglyph), "--show makes no anaglyph");

    job.run("rendering", |frame, follows, progress| {
        let shot = Shot::new(source.file.still_at(frame.time_s)?, size, size.aspect(), frame.time_s, args.output.pass);
        let shot = with_previous(shot, &source, &args.output, size.aspect());
        progress.warn(traps::in_scene(&source.file, &shot));
        let scenery = studio.set_scene(&shot)?;
        progress.warn(scenery.terrain().and_then(|terrain| traps::in_terrain(terrain, &shot)));

        let picture = if let Some(layout) = args.cube_map {
            cube::map(&shot, layout, |face| studio.still(face, output(shot.pass, args.show), Start::Cold, progress))?
        } else {
            let start = if follows { Start::Following } else { Start::Cold };
            let eyes = shot.eyes(&args.output)?;
            let pictures = eyes.iter().map(|eye| one_view(&mut studio, args, eye, start, progress));
            darkroom::side_by_side(pictures.collect::<Result<_>>()?)
        };
        match is_light {
            true => studio.developed(&job, &shot, &picture, &shot.scene.post.clone().unwrap_or_default()),
            false => darkroom::encoded(&picture, job.format),
        }
    })
}

/// Of all views together.
fn whole_size(args: &RenderArgs, size: Size) -> Result<Size> {
    let [width, height] = size.as_usize();
    ensure!(
        args.cube_map.is_none() || width == height,
        "a cube map's --size is that of one face, so it must be square"
    );
    let whole = match args.cube_map {
        Some(CubeLayout::Row) => [6 * width, height],
        Some(CubeLayout::Column) => [width, 6 * height],
        None => [if args.output.stereo.is_some() { 2 * width } else { width }, height],
    };
    Size::new(whole).map_err(|reason| anyhow!("with all its views together, {reason}"))
}

fn one_view(studio: &mut Studio, args: &RenderArgs, shot: &Shot, start: Start, progress: &Progress) -> Result<Picture> {
    let mut picture = studio.still(shot, output(shot.pass, args.show), start, progress)?;
    if args.show.is_none() {
        studio.find_motion(shot)?;
        picture = studio.with_effects(shot, picture)?;
    }
    if args.output.layers {
        let make =
            |studio: &mut Studio, shot: &Shot| studio.still(shot, output(shot.pass, None), Start::Settled, progress);
        studio.add_layers(shot, &mut picture, make)?;
    }
    Ok(picture)
}

fn output(pass: Pass, show: Option<Show>) -> Output {
    match (show, pass) {
        (Some(Show::Normals), _) => Output::Normals,
        (Some(Show::Albedo), _) => Output::Albedo,
        (Some(Show::Cascades), _) => Output::Cascades,
        (Some(Show::Occlusion), _) => Output::Occlusion,
        (None, Pass::Color) => Output::Color,
        (None, Pass::Transmittance) => Output::Transmittance,
        (None, Pass::Inscatter) => Output::Inscatter,
        (None, Pass::Depth) => Output::Depth,
    }
}
