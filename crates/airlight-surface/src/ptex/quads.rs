//! Pairs textures with a mesh. Everything becomes a quad, and quads know what lies across their edges.

use super::{FaceTextures, Polygons};
use crate::{Error, Map};
use glam::{Vec2, Vec3, Vec4};
use std::collections::HashMap;

/// Corners are the same if they are in the same place, since files often repeat them.
pub type Place = [u32; 3];

pub fn place_of(corner: Vec3) -> Place {
    (corner + 0.0).to_array().map(f32::to_bits)
}

pub struct Quad {
    /// At (0, 0), (1, 0), (1, 1) and (0, 1). Each edge starts at the corner of its number.
    pub corners: [Vec3; 4],
    pub texels: Map<Vec4>,
    /// For each half of each edge.
    pub links: [[Option<Link>; 2]; 4],
}

/// The place at a share of the way along an edge is at `start - rate * share` along this other one.
#[derive(Clone, Copy)]
pub struct Link {
    pub quad: usize,
    pub edge: usize,
    pub start: f32,
    pub rate: f32,
}

/// The quad at each corner of a polygon, which reaches the middles of two edges and of the whole.
fn subfaces(polygon: &[Vec3]) -> Vec<[Vec3; 4]> {
    let count = polygon.len();
    let middle = polygon.iter().sum::<Vec3>() / count as f32;
    let subface = |(corner, &own): (usize, &Vec3)| {
        [own, 0.5 * (own + polygon[(corner + 1) % count]), middle, 0.5 * (own + polygon[(corner + count - 1) % count])]
    };
    polygon.iter().enumerate().map(subface).collect()
}

pub fn of(textures: &FaceTextures, Polygons(polygons): &Polygons) -> Result<Vec<Quad>, Error> {
    let outlines = outlines(textures, polygons)?;
    check_neighbours(textures, &outlines)?;
    let mut quads = Vec::new();
    let mut add = |corners, texels| quads.push(Quad { corners, texels, links: Default::default() });
    for (face, outline) in textures.faces.iter().zip(&outlines) {
        match outline[..] {
            [a, b, c, d] => add([a, b, c, d], face.texels.clone()),
            _ => (0..).zip(subfaces(outline)).for_each(|(corner, own)| add(own, third_of(&face.texels, corner))),
        }
    }
    link(&mut quads);
    Ok(quads)
}

/// The corners of each face.
fn outlines(textures: &FaceTextures, polygons: &[Vec<Vec3>]) -> Result<Vec<Vec<Vec3>>, Error> {
    let whole = if textures.are_triangles { 3 } else { 4 };
    if let Some(index) = polygons.iter().position(|polygon| textures.are_triangles && polygon.len() != 3) {
        let corners = polygons[index].len();
        return Err(Error::MeshMismatch(format!("it is for triangles, but polygon {index} has {corners} corners")));
    }
    let needed: usize = polygons.iter().map(|polygon| if polygon.len() == whole { 1 } else { polygon.len() }).sum();
    if needed != textures.faces.len() {
        let was_cut = !textures.are_triangles && polygons.iter().all(|polygon| polygon.len() == 3);
        let hint = if was_cut { "; export the mesh without cutting it into triangles" } else { "" };
        let (faces, count) = (textures.faces.len(), polygons.len());
        return Err(Error::MeshMismatch(format!(
            "it has {faces} faces, but the mesh's {count} polygons need {needed}{hint}"
        )));
    }
    let faces = |polygon: &Vec<Vec3>| match polygon.len() == whole {
        true => vec![polygon.clone()],
        false => subfaces(polygon).into_iter().map(Vec::from).collect(),
    };
    Ok(polygons.iter().flat_map(faces).collect())
}

/// Faces that the file joins must meet along that edge, or along half of it.
fn check_neighbours(textures: &FaceTextures, outlines: &[Vec<Vec3>]) -> Result<(), Error> {
    let marks = |outline: &[Vec3], edge: usize| {
        let (from, to) = (outline[edge], outline[(edge + 1) % outline.len()]);
        [from, 0.5 * (from + to), to]
    };
    for (index, (face, outline)) in textures.faces.iter().zip(outlines).enumerate() {
        for (edge, other) in face.neighbours[..outline.len()].iter().enumerate() {
            let Some(other) = *other else { continue };
            let own = marks(outline, edge);
            let meets = |edge| own.iter().filter(|mark| marks(&outlines[other], edge).contains(mark)).count() >= 2;
            if !(0..outlines[other].len()).any(meets) {
                let reason = format!(
                    "it joins faces {index} and {other} where the mesh does not; were the polygons or their corners reordered?"
                );
                return Err(Error::MeshMismatch(reason));
            }
        }
    }
    Ok(())
}

/// A triangle's texels are triangles. Those that point down are stored mirrored, in the other half of the square.
fn third_of(texels: &Map<Vec4>, corner: usize) -> Map<Vec4> {
    let side = texels.size[0];
    let [first, second, third, fourth] =
        subfaces(&[Vec3::ZERO, Vec3::X, Vec3::Y])[corner].map(|corner| corner.truncate() * side as f32);
    let value = |uv: Vec2| {
        let place = first.lerp(second, uv.x).lerp(fourth.lerp(third, uv.x), uv.y);
        let (x, y, last) = (place.x as isize, place.y as isize, side as isize - 1);
        if place.fract().element_sum() <= 1.0 { texels.at(x, y, false) } else { texels.at(last - y, last - x, false) }
    };
    Map::from_fn([side; 2], |x, y| {
        let samples = [[0.125, 0.375], [0.625, 0.125], [0.875, 0.625], [0.375, 0.875]];
        samples
            .iter()
            .map(|&within| value((Vec2::new(x as f32, y as f32) + Vec2::from(within)) / side as f32))
            .sum::<Vec4>()
            / 4.0
    })
}

fn link(quads: &mut [Quad]) {
    let marks = |quad: &Quad, edge: usize| {
        let (from, to) = (quad.corners[edge], quad.corners[(edge + 1) % 4]);
        [from, 0.5 * (from + to), to].map(place_of)
    };
    // Each edge and each half of one, with where along the edge it starts and ends.
    let mut spans = HashMap::new();
    for (index, quad) in quads.iter().enumerate() {
        for edge in 0..4 {
            for (from, to) in [(0, 2), (0, 1), (1, 2)] {
                let marks = marks(quad, edge);
                spans.entry((marks[from], marks[to])).or_insert((index, edge, 0.5 * from as f32, 0.5 * to as f32));
            }
        }
    }
    for quad in quads {
        quad.links = std::array::from_fn(|edge| {
            let marks = marks(quad, edge);
            // Its neighbour runs the other way.
            let across = |from: usize, to: usize| {
                let &(quad, edge, low, high) =
                    spans.get(&(marks[to], marks[from])).filter(|_| marks[from] != marks[to])?;
                let rate = 2.0 * (high - low) / (to - from) as f32;
                Some(Link { quad, edge, start: high + 0.5 * rate * from as f32, rate })
            };
            [0, 1].map(|half| across(0, 2).or_else(|| across(half, half + 1)))
        });
    }
}
