//! The mesh that per-face textures were painted on.

use super::unreadable;
use crate::Error;
use glam::Vec3;

/// Three times this still fits 32 bits.
const MAX_INDEX: i64 = 1 << 30;

/// Polygons, in the order that the textures count them.
#[derive(Debug, Clone, PartialEq)]
pub struct Polygons(pub(super) Vec<Vec<Vec3>>);

impl Polygons {
    /// `counts` has the number of each polygon's corners, and `indices` their places in `positions`.
    pub fn new(positions: &[[f32; 3]], counts: &[u32], indices: &[u32]) -> Result<Self, Error> {
        let broken = |reason| unreadable("a mesh", reason);
        if counts.iter().any(|&count| count < 3)
            || counts.iter().map(|&count| count as usize).sum::<usize>() != indices.len()
        {
            return Err(broken("its polygons must have three corners or more, and use all of its indices"));
        }
        // Adding zero makes -0 and 0 one place.
        let corner = |&index: &u32| {
            positions
                .get(index as usize)
                .map(|&at| Vec3::from(at) + 0.0)
                .filter(|at| at.abs().cmplt(Vec3::splat(1e30)).all())
        };
        let mut corners = indices.iter().map(corner);
        let polygons = counts.iter().map(|&count| corners.by_ref().take(count as usize).collect());
        polygons.collect::<Option<_>>().map(Self).ok_or_else(|| broken("a corner is missing or not finite"))
    }

    /// Reads the polygons of all objects in a Wavefront OBJ file.
    pub fn read_obj(bytes: &[u8]) -> Result<Self, Error> {
        let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
        let lines: Vec<_> = lines.map(|line| line.split_once('#').map_or(line, |(statement, _)| statement)).collect();
        check_indices(&lines)?;
        let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
        let read = tobj::load_obj_buf(&mut lines.join("\n").as_bytes(), &options, |_| Ok(Default::default()));
        let mut polygons = Vec::new();
        for tobj::Model { mesh, .. } in read.map_err(|error| unreadable("OBJ", error))?.0 {
            let counts = if mesh.face_arities.is_empty() { vec![3; mesh.indices.len() / 3] } else { mesh.face_arities };
            polygons.extend(Self::new(mesh.positions.as_chunks().0, &counts, &mesh.indices)?.0);
        }
        if polygons.is_empty() {
            Err(unreadable("OBJ", "it has no faces; is it an OBJ file, saved as UTF-8?"))
        } else {
            Ok(Self(polygons))
        }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

/// The OBJ reader multiplies indices unchecked. Negative ones count back from their line, and others may look ahead.
fn check_indices(lines: &[&str]) -> Result<(), Error> {
    let mut seen = [0_i64; 3];
    for (number, line) in (1..).zip(lines) {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("v") => seen[0] += 1,
            Some("vt") => seen[1] += 1,
            Some("vn") => seen[2] += 1,
            Some("f" | "l") => {
                let is_sound = |corner: &&str| {
                    corner.split('/').zip(seen).enumerate().all(|(list, (index, seen))| match index.parse::<i64>() {
                        Ok(0) | Err(_) => list > 0,
                        Ok(index) => (-seen..=MAX_INDEX).contains(&index),
                    })
                };
                if let Some(corner) = words.find(|corner| !is_sound(corner)) {
                    return Err(unreadable("OBJ", format!("line {number}: `{corner}` names no vertex of the file")));
                }
            }
            _ => {}
        }
    }
    Ok(())
}
