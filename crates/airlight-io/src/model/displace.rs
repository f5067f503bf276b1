//! Divides meshes finely, and moves their vertices by a map of heights.
//!
//! All triangles of a mesh are divided alike, and vertices in one place move as one, so no crack opens. Normals stay as
//! they were, since the normal map has the slopes.

use super::{Mesh, MorphTarget, Primitive};
use airlight_surface::Map;
use glam::{Vec2, Vec3};
use std::collections::HashMap;

/// Of a whole model.
const MOST_TRIANGLES: usize = 1 << 19;
const TEXELS_BETWEEN_VERTICES: f32 = 2.0;

/// A new vertex: the corners of its triangle, each with its share.
type Blend = [(usize, f32); 3];

pub(super) fn all(meshes: &mut [Mesh], heights: &Map<f32>, repeat: f32) {
    let triangles: usize =
        meshes.iter().flat_map(|mesh| &mesh.primitives).map(|primitive| primitive.indices.len() / 3).sum();
    let texels_per_uv = Vec2::from(heights.size().map(|side| side as f32)) * repeat;
    for mesh in meshes {
        let measures: Vec<_> = mesh.primitives.iter().map(|primitive| Measures::of(primitive, texels_per_uv)).collect();
        let longest = measures.iter().map(|own| own.longest_texels).fold(0.0, f32::max);
        let parts = ((longest / TEXELS_BETWEEN_VERTICES).ceil() as usize)
            .min((MOST_TRIANGLES / triangles.max(1)).isqrt())
            .max(1);
        let place_of = |position: &[f32; 3]| position.map(|coordinate| (coordinate + 0.0).to_bits());
        let mut moves: HashMap<_, (Vec3, f32)> = HashMap::new();
        for (primitive, own) in mesh.primitives.iter_mut().zip(measures) {
            *primitive = divided(primitive, parts);
            for ((position, &normal), &uv) in primitive.positions.iter().zip(&primitive.normals).zip(&primitive.uvs[0])
            {
                let height = mean_height(heights, Vec2::from(uv) * texels_per_uv, own.usual_texels / parts as f32);
                let (sum, count) = moves.entry(place_of(position)).or_default();
                (*sum, *count) = (*sum + Vec3::from(normal) * height * own.texel_m, *count + 1.0);
            }
        }
        for position in mesh.primitives.iter_mut().flat_map(|primitive| &mut primitive.positions) {
            let shift =
                moves.get(&place_of(position)).map(|(sum, count)| *sum / *count).filter(|shift| shift.is_finite());
            *position = (Vec3::from(*position) + shift.unwrap_or_default()).into();
        }
    }
}

struct Measures {
    /// The mean width of a texel on the surface.
    texel_m: f32,
    /// Of its triangles' edges.
    longest_texels: f32,
    usual_texels: f32,
}

impl Measures {
    fn of(primitive: &Primitive, texels_per_uv: Vec2) -> Self {
        let (triangles, mut areas, mut longest_texels) = (primitive.indices.as_chunks::<3>().0, Vec2::ZERO, 0f32);
        for corners in triangles.iter().filter(|_| !primitive.uvs[0].is_empty()) {
            let [a, b, c] = corners.map(|at| Vec3::from(primitive.positions[at as usize]));
            let [p, q, r] = corners.map(|at| Vec2::from(primitive.uvs[0][at as usize]) * texels_per_uv);
            areas += Vec2::new((b - a).cross(c - a).length(), (q - p).perp_dot(r - p).abs());
            longest_texels = longest_texels.max(p.distance(q)).max(q.distance(r)).max(r.distance(p));
        }
        let texel_m = if areas.y > 0.0 { (areas.x / areas.y).sqrt() } else { 0.0 };
        Self { texel_m, longest_texels, usual_texels: (areas.y / triangles.len().max(1) as f32).sqrt() }
    }
}

/// Over a square `width` texels wide, on a map that repeats.
fn mean_height(heights: &Map<f32>, place: Vec2, width: f32) -> f32 {
    let [across, down] = heights.size().map(|side| side as i64);
    let bilinear = |place: Vec2| {
        let (corner, share) = ((place - 0.5).floor().as_i64vec2(), (place - 0.5).fract_gl());
        let at = |dx, dy| {
            heights.texels()[((corner.y.rem_euclid(down) + dy) % down * across
                + (corner.x.rem_euclid(across) + dx) % across) as usize]
        };
        Vec2::new(at(0, 0), at(1, 0))
            .lerp(Vec2::new(at(0, 1), at(1, 1)), share.y)
            .dot(Vec2::new(1.0 - share.x, share.x))
    };
    let steps = [[-0.25, -0.25], [0.25, -0.25], [-0.25, 0.25], [0.25, 0.25]];
    steps.iter().map(|&step| bilinear(place + width * Vec2::from(step))).sum::<f32>() / 4.0
}

/// With each edge cut into `parts`.
fn divided(primitive: &Primitive, parts: usize) -> Primitive {
    if parts == 1 {
        return primitive.clone();
    }
    let (mut blends, mut indices) = (Vec::<Blend>::new(), Vec::new());
    for corners in primitive.indices.as_chunks::<3>().0 {
        for row in 0..=parts {
            for column in 0..=parts - row {
                let (own, above) = (blends.len() as u32, (blends.len() + parts - row + 1) as u32);
                let counts = [parts - row - column, column, row];
                blends.push([0, 1, 2].map(|at| (corners[at] as usize, counts[at] as f32 / parts as f32)));
                let both = [own, own + 1, above, own + 1, above + 1, above];
                indices.extend(&both[..3 * counts[0].min(2)]);
            }
        }
    }
    let target = |target: &MorphTarget| MorphTarget {
        positions: blended(&target.positions, &blends),
        normals: blended(&target.normals, &blends),
        tangents: blended(&target.tangents, &blends),
    };
    let unit = |normal: [f32; 3]| Vec3::from(normal).normalize_or(Vec3::Y).into();
    let (joints, weights) =
        blends.iter().filter(|_| !primitive.joints.is_empty()).map(|blend| skinning(primitive, blend)).unzip();
    Primitive {
        indices,
        positions: blended(&primitive.positions, &blends),
        normals: blended(&primitive.normals, &blends).into_iter().map(unit).collect(),
        tangents: blended(&primitive.tangents, &blends),
        uvs: primitive.uvs.each_ref().map(|set| blended(set, &blends)),
        colors: blended(&primitive.colors, &blends),
        joints,
        weights,
        targets: primitive.targets.iter().map(target).collect(),
        material: primitive.material,
    }
}

fn blended<const N: usize>(values: &[[f32; N]], blends: &[Blend]) -> Vec<[f32; N]> {
    let value =
        |blend: &Blend| std::array::from_fn(|part| blend.iter().map(|&(at, share)| values[at][part] * share).sum());
    blends.iter().filter(|_| !values.is_empty()).map(value).collect()
}

/// The four joints that count most at a new vertex.
fn skinning(primitive: &Primitive, blend: &Blend) -> ([u16; 4], [f32; 4]) {
    let mut sums: Vec<(u16, f32)> = Vec::new();
    for &(at, share) in blend {
        for (joint, weight) in primitive.joints[at].into_iter().zip(primitive.weights[at]) {
            match sums.iter_mut().find(|known| known.0 == joint) {
                Some(known) => known.1 += share * weight,
                None => sums.push((joint, share * weight)),
            }
        }
    }
    sums.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    sums.resize(4, (0, 0.0));
    let total = sums.iter().map(|sum| sum.1).sum::<f32>().max(1e-9);
    (std::array::from_fn(|at| sums[at].0), std::array::from_fn(|at| sums[at].1 / total))
}
