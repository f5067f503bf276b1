//! Normals and tangents for primitives that lack them.

use super::Primitive;
use glam::{Vec2, Vec3};

impl Primitive {
    /// Gives every triangle its own vertices, and the normal of its plane. Morph targets keep it true to that plane.
    pub fn make_flat(&mut self) {
        fn unshare<T: Copy>(values: &mut Vec<T>, indices: &[u32]) {
            if !values.is_empty() {
                *values = indices.iter().map(|&index| values[index as usize]).collect();
            }
        }
        let indices = std::mem::take(&mut self.indices);
        unshare(&mut self.positions, &indices);
        unshare(&mut self.colors, &indices);
        unshare(&mut self.joints, &indices);
        unshare(&mut self.weights, &indices);
        self.uvs.iter_mut().for_each(|uvs| unshare(uvs, &indices));
        self.indices = (0..indices.len() as u32).collect();
        self.normals = summed_normals(&self.positions, &self.indices);
        self.tangents.clear();
        for target in &mut self.targets {
            unshare(&mut target.positions, &indices);
            let moved = self.positions.iter().zip(&target.positions).map(|(&a, &b)| Vec3::from(a) + Vec3::from(b));
            let moved: Vec<[f32; 3]> = moved.map(Into::into).collect();
            let normals = summed_normals(&moved, &self.indices[..moved.len()]).into_iter().zip(&self.normals);
            target.normals = normals.map(|(moved, &rest)| (Vec3::from(moved) - Vec3::from(rest)).into()).collect();
            target.tangents.clear();
        }
    }

    /// Gives each vertex the mean normal of its triangles, weighted by their areas.
    pub fn make_smooth(&mut self) {
        self.normals = summed_normals(&self.positions, &self.indices);
    }

    /// Derives tangents from the normals and one UV set, weighting each triangle by its angle at the vertex.
    pub fn make_tangents(&mut self, uv_set: usize) {
        let uv = |vertex: usize| self.uvs[uv_set].get(vertex).map_or(Vec2::ZERO, |&uv| uv.into());
        let position = |vertex: usize| Vec3::from(self.positions[vertex]);
        let mut sums = vec![(Vec3::ZERO, Vec3::ZERO); self.positions.len()];
        for &[a, b, c] in self.indices.as_chunks().0 {
            for [at, next, last] in [[a, b, c], [b, c, a], [c, a, b]].map(|corners| corners.map(|at| at as usize)) {
                let edges = [position(next) - position(at), position(last) - position(at)];
                let steps = [uv(next) - uv(at), uv(last) - uv(at)];
                let angle = edges[0].cross(edges[1]).length().atan2(edges[0].dot(edges[1]));
                let weight = angle * steps[0].perp_dot(steps[1]).signum();
                sums[at].0 += (edges[0] * steps[1].y - edges[1] * steps[0].y).normalize_or_zero() * weight;
                // Up the image, where v falls.
                sums[at].1 += (edges[0] * steps[1].x - edges[1] * steps[0].x).normalize_or_zero() * weight;
            }
        }
        let frame = |(&normal, (right, up)): (&[f32; 3], (Vec3, Vec3))| {
            let normal = Vec3::from(normal);
            let tangent = (right - normal * normal.dot(right)).normalize_or(normal.any_orthonormal_vector());
            tangent.extend(if normal.cross(tangent).dot(up) < 0.0 { -1.0 } else { 1.0 }).into()
        };
        self.tangents = self.normals.iter().zip(sums).map(frame).collect();
    }
}

fn summed_normals(positions: &[[f32; 3]], indices: &[u32]) -> Vec<[f32; 3]> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for corners in indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|corner| Vec3::from(positions[corner as usize]));
        corners.iter().for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y).into()).collect()
}
