//! Turns a primitive of any form into indexed triangles, with just the vertices that they use.

use super::{
    accessor::Accessor,
    data::Data,
    draco::Draco,
    error::{Result, broken},
    json::{self, Whole},
    materials::Materials,
};
use crate::model::{MorphTarget, Primitive};
use glam::{Vec3, Vec4};

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

/// A primitive's attributes.
struct Source<'a> {
    data: &'a Data<'a>,
    json: &'a json::Primitive,
    part: &'a str,
    draco: Option<Draco<'a>>,
    /// The vertices in the file.
    count: usize,
    /// Those that are kept, in their new order.
    used: Vec<u32>,
}

/// `None` if it has no triangles.
pub(super) fn read(
    data: &Data,
    json: &json::Primitive,
    part: &str,
    materials: &mut Materials,
) -> Result<Option<Primitive>> {
    let mode = json.mode.map_or(TRIANGLES, |mode| mode.0);
    if mode > FAN {
        return Err(broken(part, format!("{mode} is not a mode")));
    }
    if mode < TRIANGLES {
        data.warn("points and lines are not drawn");
        return Ok(None);
    }
    let draco = json.extensions.draco.as_ref().map(|draco| Draco::decode(data, draco, part)).transpose()?;
    let mut source = Source { data, json, part, draco, count: 0, used: Vec::new() };
    let Some(positions) = source.accessor("POSITION", &[3])? else {
        data.warn("primitives with no POSITION are not drawn");
        return Ok(None);
    };
    source.count = positions.count;
    let corners = source.corners(mode)?;
    if corners.is_empty() {
        return Ok(None);
    }
    let is_flat = !json.attributes.contains_key("NORMAL");
    let indices;
    (source.used, indices) =
        if is_flat { (corners.clone(), (0..corners.len() as u32).collect()) } else { compact(corners, source.count) };

    let (material, uv_sets) = materials.get(data, json.material, part)?;
    let normal_map = materials.list[material].normal_texture;
    let uvs = |set: Option<usize>| set.map_or(Ok(Vec::new()), |set| source.values(&format!("TEXCOORD_{set}"), &[2]));
    let (joints, weights) = source.influences()?;
    let mut primitive = Primitive {
        indices,
        positions: source.gather(&positions, "POSITION")?,
        normals: source.values("NORMAL", &[3])?,
        tangents: if normal_map.is_some() { source.values("TANGENT", &[4])? } else { Vec::new() },
        uvs: [uvs(uv_sets[0])?, uvs(uv_sets[1])?],
        colors: source.values("COLOR_0", &[3, 4])?,
        joints,
        weights,
        targets: (0..json.targets.len()).map(|index| source.target(index)).collect::<Result<_>>()?,
        material,
    };
    if is_flat {
        let shapes = primitive.targets.iter().filter(|target| !target.positions.is_empty()).count();
        data.geometry.spend(primitive.positions.len(), 12 * (1 + shapes), part)?;
        primitive.make_flat();
    } else {
        mend_normals(&mut primitive);
    }
    if let Some(map) = normal_map {
        mend_tangents(&mut primitive, map.uv_set);
    }
    Ok(Some(primitive))
}

impl<'a> Source<'a> {
    fn accessor(&self, name: &str, widths: &[usize]) -> Result<Option<Accessor<'a>>> {
        let Some(&index) = self.json.attributes.get(name) else { return Ok(None) };
        let user = format!("{}.attributes.{name}", self.part);
        let decoded = self.draco.as_ref().and_then(|draco| draco.accessor(self.data, name, index, widths, &user));
        decoded.unwrap_or_else(|| self.data.accessor(index, widths, &user)).map(Some)
    }

    fn gather<const N: usize>(&self, accessor: &Accessor, name: &str) -> Result<Vec<[f32; N]>> {
        if accessor.count < self.count {
            let (part, count) = (&accessor.part, accessor.count);
            return Err(broken(
                self.part,
                format!("its {name}, {part}, has {count} elements for {} vertices", self.count),
            ));
        }
        accessor.gather(self.used.iter().map(|&vertex| vertex as usize))
    }

    /// Empty if there is no such attribute.
    fn values<const N: usize>(&self, name: &str, widths: &[usize]) -> Result<Vec<[f32; N]>> {
        self.accessor(name, widths)?.map_or(Ok(Vec::new()), |accessor| self.gather(&accessor, name))
    }

    /// Three vertices of the file for each triangle.
    fn corners(&self, mode: usize) -> Result<Vec<u32>> {
        let listed = match (&self.draco, self.json.indices) {
            (Some(draco), _) => draco.indices(),
            (None, Some(index)) => self.data.accessor(index, &[1], &format!("{}.indices", self.part))?.indices()?,
            (None, None) => {
                self.data.geometry.spend(self.count, 4, self.part).map(|()| (0..self.count as u32).collect())?
            }
        };
        if let Some(index) = listed.iter().find(|&&index| index as usize >= self.count) {
            let holder = self.json.indices.map_or(String::new(), |Whole(index)| format!(", accessors[{index}],"));
            return Err(broken(
                self.part,
                format!("its indices{holder} reach {index}, but it has {} vertices", self.count),
            ));
        }
        if mode == TRIANGLES || self.draco.is_some() {
            return Ok(listed[..listed.len() / 3 * 3].to_vec());
        }
        self.data.geometry.spend(listed.len(), 8, self.part)?;
        let triangle = |(at, run): (usize, &[u32])| match mode {
            STRIP => [run[0], run[1 + at % 2], run[2 - at % 2]],
            _ => [run[1], run[2], listed[0]],
        };
        Ok(listed.windows(3).enumerate().flat_map(triangle).collect())
    }

    fn target(&self, index: usize) -> Result<MorphTarget> {
        let changes = |name: &str| {
            let Some(&accessor) = self.json.targets[index].get(name) else { return Ok(Vec::new()) };
            let name = format!("targets[{index}].{name}");
            self.gather(&self.data.accessor(accessor, &[3, 4], &format!("{}.{name}", self.part))?, &name)
        };
        Ok(MorphTarget { positions: changes("POSITION")?, normals: changes("NORMAL")?, tangents: changes("TANGENT")? })
    }

    /// The four strongest joints of each vertex, with weights that sum to 1.
    fn influences(&self) -> Result<Influences> {
        let mut sets: Vec<[Vec<[f32; 4]>; 2]> = Vec::new();
        loop {
            let [joints, weights] =
                ["JOINTS", "WEIGHTS"].map(|name| self.values(&format!("{name}_{}", sets.len()), &[4]));
            match [joints?, weights?] {
                set if set.iter().any(Vec::is_empty) => break,
                set => sets.push(set),
            }
        }
        if sets.len() > 1 {
            self.data.warn("only the four strongest joints of a vertex move it");
        }
        let mut pairs: Vec<(f32, f32)> = Vec::new();
        let strongest = |vertex: usize| {
            pairs.clear();
            pairs.extend(sets.iter().flat_map(|[joints, weights]| joints[vertex].into_iter().zip(weights[vertex])));
            pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
            let weights = Vec4::from([0, 1, 2, 3].map(|at| pairs[at].1.clamp(0.0, 65535.0)));
            let weights = if weights.x > 1e-9 { weights / weights.element_sum() } else { Vec4::X };
            // Exporters leave anything in the slots that have no weight.
            ([0, 1, 2, 3].map(|at| if pairs[at].1 > 0.0 { pairs[at].0 as u16 } else { 0 }), weights.to_array())
        };
        Ok((0..sets.first().map_or(0, |_| self.used.len())).map(strongest).unzip())
    }
}

type Influences = (Vec<[u16; 4]>, Vec<[f32; 4]>);

/// The vertices that `corners` use, in order, and `corners` as places in that list.
fn compact(mut corners: Vec<u32>, count: usize) -> (Vec<u32>, Vec<u32>) {
    let used: Vec<u32> = if count <= corners.len() {
        let mut is_used = vec![false; count];
        corners.iter().for_each(|&corner| is_used[corner as usize] = true);
        (0..count as u32).filter(|&vertex| is_used[vertex as usize]).collect()
    } else {
        let mut used = corners.clone();
        used.sort_unstable();
        used.dedup();
        used
    };
    if used.len() < count {
        corners.iter_mut().for_each(|corner| *corner = used.partition_point(|vertex| vertex < corner) as u32);
    }
    (used, corners)
}

/// Quantised normals are a little off unit length, and degenerate faces leave some zero.
fn mend_normals(primitive: &mut Primitive) {
    let given: Vec<_> = primitive.normals.iter().map(|&normal| Vec3::from(normal).try_normalize()).collect();
    if given.contains(&None) {
        primitive.make_smooth();
    }
    primitive.normals.iter_mut().zip(given).for_each(|(normal, given)| *normal = given.map_or(*normal, Into::into));
}

fn mend_tangents(primitive: &mut Primitive, uv_set: usize) {
    let unit = |&[x, y, z, w]: &[f32; 4]| Some(Vec3::new(x, y, z).try_normalize()?.extend(w.signum()).to_array());
    let given: Vec<_> = primitive.tangents.iter().map(unit).collect();
    if given.is_empty() || given.contains(&None) {
        primitive.make_tangents(uv_set);
    }
    primitive.tangents.iter_mut().zip(given).for_each(|(tangent, given)| *tangent = given.unwrap_or(*tangent));
}
