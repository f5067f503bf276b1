//! Lists the solid things near the camera, from which the library finds how much sky each point sees.

use std::collections::HashSet;

use airlight::{Occluder, OccluderMesh, Occluders, Space};
use glam::{DVec3, Vec3};

use crate::cull::Verdict;
use crate::models::Models;
use crate::viewpoint::{Viewpoint, host_position};

/// The list is made anew when the camera enters another cell of this size.
const CELL_M: f64 = 32.0;
/// Counting instances. Further meshes are left out.
const MAX_TRIANGLES: usize = 1 << 24;

#[derive(Debug, Default)]
pub(crate) struct Nearby {
    list: Vec<Occluder>,
    made_for: Option<(DVec3, u64, Space)>,
}

impl Nearby {
    pub fn occluders(&mut self, models: &Models, view: &Viewpoint, space: &Space) -> Option<Occluders<'_>> {
        let cell_m = (view.position_m / CELL_M).round() * CELL_M;
        let wanted = Some((cell_m, models.revision, space.clone()));
        if self.made_for != wanted {
            (self.list, self.made_for) = (around(cell_m, models, view, space), wanted);
        }
        (!self.list.is_empty()).then(|| Occluders::new(&self.list))
    }
}

fn around(center_m: DVec3, models: &Models, view: &Viewpoint, space: &Space) -> Vec<Occluder> {
    let reach_m = Occluders::new(&[]).reach() + 0.5 * CELL_M as f32;
    let judge = |low: Vec3, high: Vec3| {
        if low.max(-high).max_element() > reach_m { Verdict::Outside } else { Verdict::Visible }
    };
    let host_from_terrain = view.terrain_from_host.transpose() / space.metres_per_unit as f32;
    let (mut list, mut meshes, mut triangles, mut elements) = (Vec::new(), HashSet::new(), 0, 0);
    // Models come before props, should there be too much.
    for cast in models.troupes().into_iter().rev().map(|troupe| &troupe.cast) {
        cast.tree.visit(center_m, judge, |index| {
            let (instance, item) = (&cast.instances[index as usize], &cast.items[index as usize]);
            let shape = &cast.shapes[item.shape as usize];
            let Some(blocker) = &shape.asset.meshes[shape.mesh].blocker else { return };
            let (position, axes) = (host_position(space, instance.position_m()), host_from_terrain * instance.axes());
            let address = std::ptr::from_ref(blocker);
            let added = if meshes.contains(&address) { 0 } else { blocker.triangles + blocker.vertices };
            let fits = list.len() < Occluder::MAX
                && triangles + blocker.triangles <= MAX_TRIANGLES
                && elements + added <= OccluderMesh::MAX_ELEMENTS;
            if fits && shape.deformed.is_empty() {
                meshes.insert(address);
                (triangles, elements) = (triangles + blocker.triangles, elements + added);
                list.push(Occluder::mesh(&blocker.mesh, position, axes.to_cols_array_2d()));
            }
        });
    }
    list
}
