//! Sorts the instances that survive culling into draws.

use std::ops::Range;

use airlight_io::model::AlphaMode;
use glam::{DVec3, Vec3};

use super::geometry::Entry;
use super::troupe::Troupe;
use crate::Statistics;
use crate::cull::Verdict;
use crate::scenery::cast::Shape;

/// A prop that spans less is left out. Models never are.
const LEAST_PROP_PIXELS: f32 = 1.0;

/// Where a list is seen from.
pub(crate) struct Lookout<'a> {
    pub origin_m: DVec3,
    /// For a box of offsets from the origin.
    pub judge: &'a dyn Fn(Vec3, Vec3) -> Verdict,
    /// A pixel is `pixel_m + pixel_radians * distance` wide.
    pub pixel_m: f32,
    pub pixel_radians: f32,
    /// How far an offset is, for sorting what is blended. Without it the list is for a shadow map: that is drawn as if it
    /// were cut out, and what only casts shadows is drawn too.
    pub remoteness: Option<&'a dyn Fn(Vec3) -> f32>,
}

/// Instances of one primitive.
#[derive(Debug, Clone)]
pub(super) struct Draw {
    pub troupe: usize,
    pub shape: u32,
    pub primitive: usize,
    pub is_mirrored: bool,
    pub is_cut_out: bool,
    pub entries: Range<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct List {
    pub(super) entries: Vec<Entry>,
    /// Those without holes come first, since they can hide the rest cheaply.
    pub(super) opaque: Vec<Draw>,
    /// Farthest first.
    pub(super) blended: Vec<Draw>,
    pub statistics: Statistics,
}

impl List {
    pub fn new(troupes: &[&Troupe], lookout: &Lookout) -> Self {
        let (mut list, mut blended) = (Self::default(), Vec::new());
        for (index, troupe) in troupes.iter().enumerate() {
            for (bucket, entries) in (0..).zip(list.choose(troupe, lookout)).filter(|(_, entries)| !entries.is_empty())
            {
                let (id, first) = (bucket / 2, list.entries.len() as u32);
                let (shape, range) = (&troupe.cast.shapes[id as usize], first..first + entries.len() as u32);
                let model = &shape.asset.model;
                let draw = |primitive, is_cut_out, entries| Draw {
                    troupe: index,
                    shape: id,
                    primitive,
                    is_mirrored: bucket % 2 == 1,
                    is_cut_out,
                    entries,
                };
                for (at, primitive) in model.meshes[shape.mesh].primitives.iter().enumerate() {
                    list.statistics.triangles += (primitive.indices.len() / 3 * entries.len()) as u64;
                    match (model.materials[primitive.material].alpha_mode, lookout.remoteness) {
                        (AlphaMode::Blend, Some(remoteness)) => {
                            let middle = shape.asset.meshes[shape.mesh].middles[at];
                            blended.extend((first..).zip(&entries).map(|(place, entry)| {
                                let instance = &troupe.cast.instances[entry.instance as usize];
                                let offset =
                                    (instance.position_m() - lookout.origin_m).as_vec3() + instance.axes() * middle;
                                (remoteness(offset), draw(at, false, place..place + 1))
                            }));
                        }
                        (mode, _) => list.opaque.push(draw(at, mode != AlphaMode::Opaque, range.clone())),
                    }
                }
                list.entries.extend(entries);
            }
        }
        list.opaque.sort_by_key(|draw| (draw.is_cut_out, draw.troupe));
        blended.sort_by(|a, b| b.0.total_cmp(&a.0));
        blended.into_iter().for_each(|(_, draw)| list.add_blended(draw));
        list.statistics.draws = (list.opaque.len() + list.blended.len()) as u64;
        list
    }

    /// The instances that show: for each shape, those that are not mirrored and those that are.
    fn choose(&mut self, troupe: &Troupe, lookout: &Lookout) -> Vec<Vec<Entry>> {
        let cast = &troupe.cast;
        let least_pixels = if troupe.stances.is_empty() { LEAST_PROP_PIXELS } else { 0.0 };
        let (mut buckets, mut shadow_only, mut too_small) = (vec![Vec::new(); 2 * cast.shapes.len()], 0, 0);
        let is_empty = |shape: &Shape| shape.asset.meshes[shape.mesh].bounds.is_none();
        let tally = cast.tree.visit(lookout.origin_m, lookout.judge, |instance| {
            let item = &cast.items[instance as usize];
            let distance_m = (item.center_m - lookout.origin_m).as_vec3().length();
            let pixels = item.diameter_m / (lookout.pixel_m + lookout.pixel_radians * distance_m);
            let mut shape = item.shape as usize;
            while let Some((coarser, _)) = cast.shapes[shape].coarser.filter(|&(_, below)| pixels < below) {
                shape = coarser as usize;
            }
            if item.is_shadow_only && lookout.remoteness.is_some() {
                shadow_only += 1;
            } else if pixels < least_pixels || is_empty(&cast.shapes[shape]) {
                too_small += 1;
            } else {
                buckets[2 * shape + usize::from(item.is_mirrored)].push(Entry { instance, emission: item.emission });
            }
        });
        let counts = &mut self.statistics;
        counts.instances += cast.items.len() as u64;
        counts.drawn += u64::from(tally.visible) - shadow_only - too_small;
        counts.shadow_only += shadow_only;
        counts.too_small += too_small;
        counts.outside_frustum += u64::from(tally.outside);
        counts.in_fog += u64::from(tally.fogged);
        counts.occluded += u64::from(tally.occluded);
        buckets
    }

    /// Repeats its entry at the end, so that a run of one primitive is one draw.
    fn add_blended(&mut self, draw: Draw) {
        let (place, key) =
            (self.entries.len() as u32, |draw: &Draw| (draw.troupe, draw.shape, draw.primitive, draw.is_mirrored));
        self.entries.push(self.entries[draw.entries.start as usize]);
        match self.blended.last_mut() {
            Some(last) if key(last) == key(&draw) => last.entries.end += 1,
            _ => self.blended.push(Draw { entries: place..place + 1, ..draw }),
        }
    }
}
