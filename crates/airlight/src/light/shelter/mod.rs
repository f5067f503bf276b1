//! Shelter: how much of the sky the host's geometry leaves open, in nested volumes about the camera.
//!
//! Triangles cut the edges of a lattice, and rays travel only along edges that are left. So a wall of any thickness
//! stops them, where cones through blurred occupancy would see a thin wall as mist. Parallel rays share their work:
//! one walk along a line answers for all of its nodes, in both directions.

pub mod lattice;
pub mod lines;
mod occluders;
mod pool;

pub use occluders::{Occluder, OccluderMesh, Occluders};

use super::shadow::{self, FIELD};
use crate::frame::VIEW_FRAME;
use crate::gpu::{Array, Binding, Buffer, Command, Owner, Pass, Recording, shader, source, uniform};
use crate::{Error, Space};
use glam::{DVec3, Vec3};
use lattice::{GROWTH, LEVELS, Lattices, Level, Placed, Shelter, TALL, WIDE};
use lines::{Line, SKY_LINES, SLOPE_STEPS};
use pool::Pool;
use std::collections::HashSet;

source!(LAYOUT = "layout.wgsl", [shadow::LAYOUT], [sizes]);
source!(LOOKUP = "lookup.wgsl", [LAYOUT, crate::transport::eye::SIGHT]);
source!(NODES = "nodes.wgsl", [LAYOUT], [Line::wgsl, Build::wgsl]);
source!(LINES = "lines.wgsl", [NODES]);
source!(CUT = "cut.wgsl", [NODES], [Instance::wgsl]);
source!(LINK = "link.wgsl", [NODES]);
source!(TRACE = "trace.wgsl", [LINES]);
source!(GATHER = "gather.wgsl", [LINES]);
source!(PUBLISH = "publish.wgsl", [NODES]);

/// The slices of the shadow volume's texture that are kept for it, and the room that it needs in each.
pub const SLICES: u32 = TALL + FALL_LAYERS + 1;
const TILES: [u32; 2] = [LEVELS as u32, 5];
/// Of cells, in each row of tiles that holds where snow and rain get to.
const FALL_LAYERS: u32 = (TALL - 1) / TILES[1];
const _: () = assert!(TILES[0] * WIDE <= FIELD.size[0] && TILES[1] * WIDE <= FIELD.size[1]);

const NODE_COUNT: u32 = WIDE * WIDE * TALL;
/// The sky's, then one toward the key light and one toward where snow and rain come from.
const LINE_COUNT: usize = SKY_LINES + 2;
const GROUP: u32 = 64;
/// Workgroups in a row of the dispatch over triangles.
const ROW_GROUPS: u32 = 1024;
/// Of all instances in reach, each counted once for every volume that it is in.
const MOST_TRIANGLES: u64 = 1 << 28;

const fn scratch(name: &'static str, wgsl_type: &'static str, level_bytes: u32) -> Buffer {
    Buffer { name, owner: Owner::View, wgsl_type, bytes: LEVELS as u64 * level_bytes as u64 }
}

/// Each is described in the shader that writes it.
const CUTS: Buffer = scratch("cuts", "array<u32>", 12 * NODE_COUNT);
const LINKS: Buffer = scratch("links", "array<u32>", 4 * NODE_COUNT);
const TRACED: Buffer = scratch("traced", "array<vec4u>", 16 * LINE_COUNT as u32 * WIDE * WIDE);
const GATHERED: Buffer = scratch("gathered", "array<vec2u>", 8 * NODE_COUNT);
const BUILD: Buffer = Buffer::of::<Build>("build", Owner::View);

fn sizes() -> String {
    shader::constants(&[
        ("SHELTER_LEVELS", LEVELS as u32),
        ("SHELTER_GROWTH", GROWTH),
        ("SHELTER_WIDE", WIDE),
        ("SHELTER_TALL", TALL),
        ("SHELTER_SLICE", FIELD.size[2] - SLICES),
        ("FALL_LAYERS", FALL_LAYERS),
        ("SKY_LINES", SKY_LINES as u32),
        ("LINE_COUNT", LINE_COUNT as u32),
        ("SLOPE_STEPS", SLOPE_STEPS),
    ])
}

uniform! {
    Build {
        lines: Array<Line, LINE_COUNT>,
        /// Each lattice's first node, modulo `SLOPE_STEPS`, and as a node of the next lattice.
        phases: Array<[f32; 4], LEVELS>,
        in_next: Array<[f32; 4], LEVELS>,
        /// 0 if the key light is left to the host's shadow maps.
        traces_light: u32,
        instance_count: u32,
        triangle_count: u32,
        traces_fall: u32,
    }
}

uniform! {
    Instance {
        /// Of the matrix from the mesh to the lattice.
        rows: Array<[f32; 4], 3>,
        level: u32,
        /// Counting through all instances.
        first_triangle: u32,
        /// In `mesh_words`.
        indices: u32,
        positions: u32,
    }
}

/// All that the volumes are made from.
#[derive(Debug)]
pub struct Plan {
    pub uniform: Shelter,
    lattices: Lattices,
    placed: [Vec<Placed>; LEVELS],
    /// Each once.
    meshes: Vec<OccluderMesh>,
    /// The last two lines, where they are wanted.
    aimed: [Option<Line>; 2],
}

impl Plan {
    /// `aims` point at the key light and at where snow comes from, if their shadows are wanted.
    pub fn new(
        occluders: &Occluders,
        space: &Space,
        eye: [f64; 3],
        up: Vec3,
        aims: [Option<Vec3>; 2],
    ) -> Result<Self, Error> {
        occluders.validate()?;
        let lattices = Lattices::new(occluders, space, eye, up);
        let placed = lattices.place(occluders, space)?;
        let all = || placed.iter().flatten().map(|placed| &placed.mesh);
        let triangles: u64 = all().map(|mesh| u64::from(mesh.shape().triangles)).sum();
        if triangles > MOST_TRIANGLES {
            let expected = format!("at most {MOST_TRIANGLES}, over all four volumes; hand over coarser meshes");
            return Err(Error::invalid("occluder triangles in reach", triangles, expected));
        }
        let mut seen = HashSet::new();
        let meshes: Vec<_> = all().filter(|mesh| seen.insert(mesh.id())).cloned().collect();
        let elements = meshes.iter().map(|mesh| mesh.shape().words.len() / 3).sum::<usize>();
        if elements > OccluderMesh::MAX_ELEMENTS {
            let expected = format!("at most {}; hand over coarser meshes", OccluderMesh::MAX_ELEMENTS);
            return Err(Error::invalid("vertices and triangles of the occluder meshes in reach", elements, expected));
        }
        let aimed = aims.map(|aim| aim.map(|aim| Line::toward(lattices.from_host * aim.as_dvec3())));
        Ok(Self { uniform: lattices.uniform(space, eye), lattices, placed, meshes, aimed })
    }

    /// With nothing in reach there is nothing to build or to read.
    pub fn is_empty(&self) -> bool {
        self.meshes.is_empty()
    }

    /// How many of the finest volumes differ from those of `last`. Rays leave a volume for the next coarser one, so a
    /// change there is a change to all within it.
    fn changed_levels(&self, last: &Self) -> usize {
        let differs = |level: &usize| {
            (self.lattices.levels[*level], &self.placed[*level]) != (last.lattices.levels[*level], &last.placed[*level])
        };
        let turned = (self.lattices.from_host, self.aimed) != (last.lattices.from_host, last.aimed);
        if turned { LEVELS } else { (0..LEVELS).rfind(differs).map_or(0, |level| level + 1) }
    }

    fn instances(&self, levels: usize, pool: &Pool) -> (Vec<Instance>, u32) {
        let (mut instances, mut first_triangle) = (Vec::new(), 0);
        for (level, list) in (0..).zip(&self.placed[..levels]) {
            for Placed { mesh, rows } in list {
                let (indices, triangles) = (pool.first_word(mesh), mesh.shape().triangles);
                let positions = indices + 3 * triangles;
                instances.push(Instance { rows: Array(*rows), level, first_triangle, indices, positions });
                first_triangle += triangles;
            }
        }
        (instances, first_triangle)
    }

    fn build(&self, instance_count: u32, triangle_count: u32) -> Build {
        let levels = self.lattices.levels;
        let padded = |node: DVec3| node.as_vec3().extend(0.0).into();
        let phase = |level: Level| padded(level.corner.rem_euclid(DVec3::splat(SLOPE_STEPS.into())));
        let in_next = |level: usize| {
            padded(
                levels
                    .get(level + 1)
                    .map_or(DVec3::ZERO, |next| levels[level].corner / f64::from(GROWTH) - next.corner),
            )
        };
        let aimed = |index: usize| self.aimed[index.checked_sub(SKY_LINES)?];
        let line = |index| aimed(index).unwrap_or_else(|| Line::of_sky(index % SKY_LINES));
        Build {
            lines: Array(std::array::from_fn(line)),
            phases: Array(levels.map(phase)),
            in_next: Array(std::array::from_fn(in_next)),
            traces_light: self.aimed[0].is_some().into(),
            instance_count,
            triangle_count,
            traces_fall: self.aimed[1].is_some().into(),
        }
    }
}

/// What a view's volumes hold.
#[derive(Debug, Default)]
pub struct Volumes {
    built: Option<Plan>,
    pool: Pool,
}

impl Volumes {
    /// Says whether anything changed.
    pub fn update(&mut self, recording: &mut Recording, plan: Plan) -> bool {
        let levels = self.built.as_ref().map_or(LEVELS, |last| plan.changed_levels(last));
        if levels == 0 {
            return false;
        }
        self.pool.hold(recording, &plan.meshes);
        let (instances, triangles) = plan.instances(levels, &self.pool);
        recording.upload(BUILD, &plan.build(instances.len() as u32, triangles));
        // Room to spare, so that the buffer is not made anew whenever the count changes.
        let bytes = (instances.len().next_power_of_two().max(64) * size_of::<Instance>()) as u64;
        let list = Buffer { name: "instances", owner: Owner::View, wgsl_type: "array<Instance>", bytes };
        recording.upload_list(list, &instances);
        let levels = levels as u32;
        recording.commands.push(Command::Clear { buffer: CUTS, bytes: CUTS.bytes / LEVELS as u64 * u64::from(levels) });

        let (read, write) = (Binding::ReadBuffer, Binding::WriteBuffer);
        let pass = |name, source, bindings: &[Binding]| {
            let uniforms = [VIEW_FRAME, BUILD].map(Binding::Uniform);
            Pass::new(name, source, "main", &[&uniforms, bindings].concat()).with("GROUP", GROUP)
        };
        let cutting = [read(list), read(self.pool.buffer()), write(Buffer { wgsl_type: "array<atomic<u32>>", ..CUTS })];
        let groups = triangles.div_ceil(GROUP).max(1);
        let rows = [groups.min(ROW_GROUPS), groups.div_ceil(ROW_GROUPS), 1];
        recording.dispatch(pass("shelter cut", &CUT, &cutting).with("ROW_GROUPS", ROW_GROUPS), rows);
        let nodes = [NODE_COUNT.div_ceil(GROUP), levels, 1];
        recording.dispatch(pass("shelter link", &LINK, &[read(CUTS), write(LINKS)]), nodes);
        let line_count = SKY_LINES + plan.aimed.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        for level in (0..levels).rev() {
            let lines = [(WIDE * WIDE).div_ceil(GROUP), line_count as u32, 1];
            recording
                .dispatch(pass("shelter trace", &TRACE, &[read(LINKS), write(TRACED)]).with("LEVEL", level), lines);
        }
        recording.dispatch(pass("shelter gather", &GATHER, &[read(TRACED), write(GATHERED)]), nodes);
        let publishing = [read(CUTS), read(LINKS), read(GATHERED), Binding::Write(FIELD)];
        recording.dispatch(pass("shelter publish", &PUBLISH, &publishing), nodes);
        self.built = Some(plan);
        true
    }
}
