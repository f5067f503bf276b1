//! Diffuse light in each cluster of bodies, on a coarse grid.
//!
//! Light is carried along the six axis directions. Unlike plain diffusion that is right in thin media and across
//! gaps, and it has the diffusion limit in thick ones; unlike random walks it has no noise. Each line of cells is
//! solved exactly, given the other two axes, and the axes take turns.

use super::{OVERCAST, shadow};
use crate::gpu::{Binding, Buffer, Dimension, Owner, Pass, Recording, Texture, shader, source};
use crate::media::detailed::{self, Seen};

source!(LAYOUT = "layout.wgsl", [detailed::COMMON], [|| shader::constants(&[("CACHE_CELLS", CELLS)])]);
source!(CELL = "cell.wgsl", [LAYOUT]);
source!(FILL = "fill.wgsl", [CELL, detailed::BODIES, OVERCAST]);
source!(SWEEP = "sweep.wgsl", [CELL, OVERCAST]);
source!(PUBLISH = "publish.wgsl", [CELL]);
source!(LOOKUP = "lookup.wgsl", [LAYOUT]);

pub const ID: &str = "light_cache";
const CELLS: u32 = 40;
/// Rounds of all three axes that settle a cache from nothing.
pub const ROUNDS_TO_SETTLE: u32 = 32;

/// Along x: mean radiance with depth toward the light, then the direction of flow. Clusters are stacked along z.
pub fn texture(seen: &Seen) -> Texture {
    let clusters = seen.media.cluster_count;
    let size = if clusters == 0 { [1; 3] } else { [2 * CELLS, CELLS, clusters * CELLS] };
    Texture::new(ID, Owner::View, Dimension::D3, size)
}

/// `refill` takes in new media and light, and `restart` forgets the light so far.
pub fn record(recording: &mut Recording, seen: &Seen, refill: bool, restart: bool) {
    let clusters = seen.media.cluster_count;
    let bytes = u64::from(clusters * CELLS.pow(3)) * 96;
    let cells = Binding::WriteBuffer(Buffer { name: "cells", owner: Owner::View, wgsl_type: "array<Cell>", bytes });
    let lit = seen.bindings(&[cells, Binding::Read(super::TABLES), Binding::Read(shadow::FIELD)]);
    let all_cells = [CELLS / 4, CELLS / 4, clusters * CELLS / 4];
    if refill {
        recording.dispatch(Pass::new("cloud cache fill", &FILL, "main", &lit).with("RESTART", restart), all_cells);
    }
    for axis in (0..3).cycle().take(3 * if restart { ROUNDS_TO_SETTLE as usize } else { 1 }) {
        let pass = Pass::new("cloud cache sweep", &SWEEP, ["along_x", "along_y", "along_z"][axis], &lit);
        recording.dispatch(pass, [CELLS / 8, CELLS / 4, clusters]);
    }
    let bindings = seen.bindings(&[cells, Binding::Write(texture(seen))]);
    recording.dispatch(Pass::new("cloud cache publish", &PUBLISH, "main", &bindings), all_cells);
}
