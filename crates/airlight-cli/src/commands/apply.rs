//! `airlight apply`

use crate::{
    args::{ApplyArgs, Pass, StereoLayout},
    compositor::{Compositor, Take},
    darkroom::{self, Darkroom},
    edges::Edges,
    files::OutputFormat,
    job::Job,
    plate::Plate,
    previous::with_previous,
    report::Report,
    shot::Shot,
    source::SceneSource,
    traps,
};
use airlight::{Background, PostSettings, ToneMap};
use airlight_io::{ImageFile, Picture};
use airlight_stage::Scenery;
use anyhow::Result;

pub fn run(args: &ApplyArgs) -> Result<Report> {
    let source = SceneSource::open(&args.scene, &args.overrides)?;
    let job = Job::new(&args.output, &source)?;
    let (mut opened, mut scenery) = (None, Scenery::default());

    job.run("applying", |frame, follows, progress| {
        let scene = source.file.still_at(frame.time_s)?;
        let (file, plate) = Plate::read(args, frame, scene.environment.space.metres_per_unit)?;
        // As the camera saw it.
        let aspect = plate.size.aspect() * f64::from(file.pixel_aspect());
        let shot = Shot::new(scene, plate.size, aspect, frame.time_s, args.output.pass);
        let mut shot = with_previous(shot, &source, &args.output, aspect);
        progress.warn(traps::in_scene(&source.file, &shot));
        progress.warn(traps::in_plate(&source.file, &plate));
        // Terrain casts no shadow here, so it is not built for its own sake.
        let has_casters = shot.pass.is_light() && !(shot.scene.models.is_empty() && shot.scene.scatters.is_empty());
        let has_shore = shot.wants_bed() && shot.scene.terrain.is_some();
        scenery = if has_casters || has_shore { source.scenery(&scenery, &shot.scene)? } else { Scenery::default() };
        shot.scene.environment = scenery.with_bed(&shot.scene.environment).into_owned();
        progress.show(0.3);

        // Opened late, so that a mistake in the input is reported on any machine.
        let compositor = match &mut opened {
            Some(compositor) => compositor,
            None => opened.insert(Compositor::open()?),
        };
        compositor.cast_shadows(&shot, &scenery)?;
        let background = if args.keep_background { Background::Keep } else { Background::Sky };
        let mut pictures = Vec::new();
        for eye in &shot.eyes(&args.output)? {
            let take =
                Take { shot: eye, depth_kind: plate.depth_kind, background, direct_share: args.cloud_shadows, follows };
            let moved = args.output.stereo.map(|_| compositor.reproject(&take, &shot.camera, &plate)).transpose()?;
            let plate = moved.as_ref().unwrap_or(&plate);
            pictures.push(one_view(compositor, args, &Take { depth_kind: plate.depth_kind, ..take }, plate)?);
        }
        progress.show(0.7);
        encoded(compositor, &job, &shot, &darkroom::side_by_side(pictures), file)
    })
}

fn one_view(compositor: &mut Compositor, args: &ApplyArgs, take: &Take, plate: &Plate) -> Result<Picture> {
    let edges = (args.edges && take.shot.pass != Pass::Depth).then(|| Edges::find(plate, args.filter_width)).flatten();
    let fogged = |compositor: &mut Compositor, shot: &Shot| {
        let take = &Take { shot, ..*take };
        match &edges {
            _ if shot.pass == Pass::Depth => Ok(shot.depth_picture(compositor.depth_m(take, plate)?)),
            Some(edges) => compositor.composite_layers(take, plate, edges),
            None => compositor.composite(take, plate),
        }
    };
    let mut picture = fogged(compositor, take.shot)?;
    if take.shot.pass == Pass::Color {
        (picture.has_alpha, picture.layer) = (plate.picture.has_alpha, plate.picture.layer.clone());
        if args.output.layers || darkroom::effects_of(take.shot).is_some() {
            compositor.keep_depth(take, plate)?;
        }
        picture = compositor.with_effects(take.shot, picture)?;
    }
    if args.output.layers {
        compositor.add_layers(take.shot, &mut picture, fogged)?;
    }
    Ok(picture)
}

/// The picture was exposed by its author, so it is tone-mapped only if the scene asks for that.
fn encoded(
    compositor: &mut Compositor,
    job: &Job,
    shot: &Shot,
    picture: &Picture,
    mut file: ImageFile,
) -> Result<Vec<u8>> {
    let is_for_display = job.args.hdr || job.args.stereo == Some(StereoLayout::Anaglyph);
    let post =
        shot.scene.post.clone().filter(|_| shot.pass.is_light() && job.format == OutputFormat::Png || is_for_display);
    if let Some(post) = post.or_else(|| is_for_display.then(|| as_it_is(shot))) {
        return compositor.developed(job, shot, picture, &post);
    }
    if shot.pass != Pass::Color {
        file.keep_only_metadata();
    }
    Ok(match job.format {
        OutputFormat::Exr if picture.size == file.size() => file.into_exr_with(picture)?,
        OutputFormat::Png if file.is_16_bit_png() => picture.to_png_16()?,
        format => darkroom::encoded(picture, format)?,
    })
}

/// Shows a radiance of 1 as white.
fn as_it_is(shot: &Shot) -> PostSettings {
    let mut settings = PostSettings::default();
    settings.ev100 = Some((shot.scene.environment.space.lux_per_unit / 1.2).log2());
    settings.tone_map = ToneMap::None;
    settings
}
