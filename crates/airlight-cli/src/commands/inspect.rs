//! `airlight inspect`

use crate::{args::InspectArgs, files, report::Report, source::SceneSource};
use airlight_io::{
    Format, GridFile, HeightMap, ImageFile, ReadError, Selection,
    model::{LightKind, Model},
};
use airlight_surface::ptex::{FaceAtlas, FaceTextures, Polygons};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::path::Path;

pub fn run(args: &InspectArgs) -> Result<Report> {
    let path = &args.file;
    if !path.is_file() {
        return scene(&SceneSource::open(path, &args.overrides)?, args.time);
    }
    let bytes = files::read(path)?;
    let facts = match Format::of(path, &bytes) {
        None => {
            let source = SceneSource::parse(path, &bytes, &args.overrides);
            return scene(
                &source.context("not an EXR, a PNG, a GeoTIFF, an SRTM tile, a volume, a model or a scene")?,
                args.time,
            );
        }
        Some(Format::Gltf) => {
            let read = |linked: &Path| files::read_unnamed(&path.with_file_name("").join(linked));
            let read = Model::read_gltf(&bytes, &read).with_context(|| path.display().to_string())?;
            Ok(model(&read, args.time))
        }
        Some(Format::Ptex) => {
            return Ok(Report::listing(
                ptex(&bytes, args.mesh.as_deref()).with_context(|| path.display().to_string())?,
            ));
        }
        Some(Format::Exr) => image(Format::Exr, &bytes),
        // A grey PNG may be heights or depth, and its range says all there is to know of either.
        Some(Format::Png) => terrain(Format::Png, path, &bytes).or_else(|_| image(Format::Png, &bytes)),
        Some(format @ (Format::Npy | Format::Vdb)) => grid(format, &bytes, args.grid_name.as_deref()),
        Some(format) => terrain(format, path, &bytes),
    };
    Ok(Report::listing(facts.with_context(|| path.display().to_string())?))
}

fn scene(source: &SceneSource, time_s: f64) -> Result<Report> {
    let scene = source.file.at(time_s)?;
    let text = scene.to_toml().context("the scene cannot be written as TOML")?;
    // Through text, so that an f32 keeps its short spelling.
    Ok(Report { text, json: serde_json::from_str(&serde_json::to_string(&scene)?)? })
}

/// With a mesh it also says what the atlas takes.
fn ptex(bytes: &[u8], mesh: Option<&Path>) -> Result<Value> {
    let textures = FaceTextures::read(bytes)?;
    let read = |path: &Path| Polygons::read_obj(&files::read(path)?).with_context(|| path.display().to_string());
    let given = mesh.map(read).transpose()?;
    let polygons = given.as_ref().or(textures.polygons());
    let atlas = polygons.map(|polygons| FaceAtlas::new(&textures, polygons, usize::MAX)).transpose()?;
    Ok(json!({
        "format": "Ptex",
        "faces": textures.face_count(),
        "texels": textures.texel_count(),
        "mean": textures.mean(),
        "polygons": polygons.map(Polygons::count),
        "atlas_size": atlas.as_ref().map(|atlas| atlas.texels.size()),
        "atlas_bytes": atlas.as_ref().map(|atlas| size_of_val(atlas.texels.texels())),
    }))
}

/// Its bounds and places are at rest, and each animation's bounds at `time_s`, unless that is 0.
fn model(model: &Model, time_s: f64) -> Value {
    let rest = model.pose(&[]);
    let bounds = rest.bounds(model);
    let (mut lights, mut cameras) = (Vec::new(), Vec::new());
    for (node, [_, _, back, origin]) in model.nodes.iter().zip(&rest.model_from_node) {
        let (position, length) = (&origin[..3], back[0].hypot(back[1]).hypot(back[2]));
        let direction = [0, 1, 2].map(|axis| 0.0 - back[axis] / length);
        if node.camera.is_some() {
            cameras.push(json!({ "name": node.name, "position": position, "direction": direction }));
        }
        if let Some(light) = node.light {
            let kind = match light.kind {
                LightKind::Spot { .. } => "spot",
                LightKind::Directional => "directional",
                _ => "point",
            };
            let (color, intensity) = (light.color, light.intensity);
            lights.push(
                json!({ "type": kind, "position": position, "direction": direction, "color": color, "intensity": intensity }),
            );
        }
    }
    let animations = model.animations.iter().enumerate().map(|(index, animation)| {
        let mut facts = json!({ "name": animation.name, "duration": animation.duration_s() });
        if let Some(bounds) = (time_s != 0.0).then(|| model.pose(&[(index, time_s as f32)]).bounds(model)).flatten() {
            (facts["min"], facts["max"]) = (json!(bounds.min), json!(bounds.max));
        }
        facts
    });
    json!({
        "format": Format::Gltf.to_string(),
        "triangles": model.triangles(),
        "min": bounds.map(|bounds| bounds.min),
        "max": bounds.map(|bounds| bounds.max),
        "nodes": model.nodes.len(),
        "meshes": model.meshes.len(),
        "materials": model.materials.len(),
        "images": model.images.len(),
        "skins": model.skins.len(),
        "animations": animations.collect::<Vec<_>>(),
        "cameras": cameras,
        "lights": lights,
        "warnings": model.warnings,
    })
}

fn terrain(format: Format, path: &Path, bytes: &[u8]) -> Result<Value, ReadError> {
    let map = HeightMap::read(path, bytes)?;
    let [min, max] = map.range_m();
    Ok(json!({
        "format": format.to_string(),
        "width": map.width,
        "height": map.height,
        "min": min,
        "max": max,
        "mean": mean(map.heights_m.iter().copied()),
        "spacing": map.spacing_m,
        "voids_filled": map.voids_filled,
    }))
}

fn grid(format: Format, bytes: &[u8], name: Option<&str>) -> Result<Value, ReadError> {
    let file = GridFile::open(bytes, name)?;
    let values = file.values();
    let mut facts = json!({ "format": format.to_string() });
    if let Some((vdb, placement)) = file.vdb().zip(file.placement()) {
        facts["grid"] = json!(vdb.name);
        facts["grids"] = json!(vdb.grids);
        facts["active_voxels"] = json!(values.count);
        facts["index_min"] = json!(vdb.index_bounds.map(|[least, _]| least));
        facts["index_max"] = json!(vdb.index_bounds.map(|[_, greatest]| greatest));
        facts["voxel_size"] = json!(vdb.voxel_size);
        facts["center"] = json!(placement.center);
        facts["edges"] = json!(placement.edges);
    }
    facts["size"] = json!(file.size());
    facts["sum"] = json!(values.sum);
    facts["min"] = json!(values.range.map(|[least, _]| least));
    facts["max"] = json!(values.range.map(|[_, greatest]| greatest));
    if let Err(error) = file.check() {
        facts["problem"] = json!(error.to_string());
    }
    Ok(facts)
}

fn image(format: Format, bytes: &[u8]) -> Result<Value, ReadError> {
    let file = ImageFile::read(bytes)?;
    let [width, height] = file.size();
    let mut facts =
        json!({ "format": format.to_string(), "width": width, "height": height, "channels": file.channel_names() });

    let selection = Selection::default();
    let (picture, depth) = match file.color_and_depth(&selection) {
        Ok((picture, depth)) => (Ok(picture), Ok(depth)),
        Err(error) if format == Format::Exr => (file.color(&selection), file.depth(&selection).map_err(|_| error)),
        Err(error) => (file.color(&selection), Err(error)),
    };
    match picture {
        Ok(picture) => {
            facts["layer"] = json!(picture.layer);
            facts["alpha"] = json!(picture.has_alpha);
            facts["mean_rgb"] = json!([0, 1, 2].map(|channel| mean(picture.pixels.iter().map(|pixel| pixel[channel]))));
        }
        Err(error) => facts["color_problem"] = json!(error.to_string()),
    }
    match depth {
        Ok(depth) => {
            let surfaces = || depth.values.iter().copied().filter(|value| value.is_finite());
            facts["depth_channel"] = json!(depth.channel);
            facts["depth_min"] = json!(surfaces().reduce(f32::min));
            facts["depth_max"] = json!(surfaces().reduce(f32::max));
            facts["background_pixels"] = json!(depth.values.len() - surfaces().count());
        }
        Err(error) => facts["depth_problem"] = json!(error.to_string()),
    }
    Ok(facts)
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f64 {
    let count = values.len() as f64;
    values.map(f64::from).sum::<f64>() / count
}
