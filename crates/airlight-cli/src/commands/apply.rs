//! `airlight apply`

use crate::{
    args::{ApplyArgs, Pass},
    compositor::{Compositor, Take},
    edges::Edges,
    files::OutputFormat,
    job::Job,
    plate::Plate,
    report::Report,
    shot::Shot,
    source::SceneSource,
    traps,
};
use airlight::Background;
use airlight_stage::Scenery;
use anyhow::Result;

pub fn run(args: &ApplyArgs) -> Result<Report> {
    let source = SceneSource::open(&args.scene, &args.overrides)?;
    let job = Job::new(&args.output, &source)?;
    let (mut opened, mut scenery) = (None, Scenery::default());

    job.run("applying", |frame, progress| {
        let scene = source.file.still_at(frame.time_s)?;
        let plate = Plate::read(args, frame, scene.environment.space.metres_per_unit)?;
        let mut shot = Shot::new(scene, plate.size, plate.aspect(), frame.time_s, args.output.pass);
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
        let take = Take { shot: &shot, depth_kind: plate.depth_kind, background, direct_share: args.cloud_shadows };
        let mut picture = if shot.pass == Pass::Depth {
            shot.depth_picture(compositor.depth_m(&take, &plate)?)
        } else {
            match args.edges.then(|| Edges::find(&plate, args.filter_width)).flatten() {
                Some(edges) => compositor.composite_layers(&take, &plate, &edges)?,
                None => compositor.composite(&take, &plate)?,
            }
        };
        progress.show(0.7);

        let mut file = plate.file;
        if shot.pass == Pass::Color {
            (picture.has_alpha, picture.layer) = (plate.picture.has_alpha, plate.picture.layer);
        } else {
            file.keep_only_metadata();
        }
        // The picture was exposed by its author, so it is tone-mapped only if the scene asks for that.
        Ok(match (job.format, shot.scene.post.clone().filter(|_| shot.pass.is_light())) {
            (OutputFormat::Exr, _) => file.into_exr_with(&picture)?,
            (OutputFormat::Png, Some(post)) => {
                picture.to_png_with_codes(&compositor.tone_map(&shot, &picture, post)?)?
            }
            (OutputFormat::Png, None) if file.is_16_bit_png() => picture.to_png_16()?,
            (OutputFormat::Png, None) => picture.to_png()?,
        })
    })
}
