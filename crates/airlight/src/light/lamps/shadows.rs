//! The host's shadow maps of lamps.

use crate::environment::range::at_most;
use crate::gpu::source;
use crate::light::host_shadows::MapUniform;
use crate::{Environment, Error, ShadowMap, local};
use std::collections::HashMap;
use std::ops::Range;

source!(WITH_MAPS = "with_maps.wgsl", [local::STORE]);
source!(WITHOUT_MAPS = "without_maps.wgsl", []);

pub const MAX_MAPS: usize = 256;
/// The faces of a cube.
pub const MAX_MAPS_OF_ONE: usize = 6;

/// What planning needs to know of them.
#[derive(Debug, Clone, Copy)]
pub struct LampShadows<'a> {
    pub maps: &'a [(usize, ShadowMap)],
    /// The texture's width and height.
    pub texels: [u32; 2],
}

/// Each shadowed light's part of the list, by its index.
pub type MapRanges = HashMap<u32, Range<u32>>;

impl LampShadows<'_> {
    pub fn uniforms(&self, environment: &Environment, eye: [f64; 3]) -> Result<(MapRanges, Vec<MapUniform>), Error> {
        at_most("light_shadows", self.maps.len(), MAX_MAPS)?;
        let mut sorted: Vec<_> = self.maps.iter().enumerate().collect();
        sorted.sort_by_key(|(_, (light, _))| light);
        let (mut ranges, mut list) = (MapRanges::new(), Vec::new());
        for (at, (index, (light, map))) in (0..).zip(sorted) {
            let count = environment.lights.len();
            if *light >= count {
                let expected = format!("the index of one of the {count} lights");
                return Err(Error::invalid(format!("light_shadows[{index}]"), light, expected));
            }
            let range = ranges.entry(*light as u32).or_insert(at..at);
            range.end += 1;
            at_most(format_args!("light_shadows of light {light}"), range.len(), MAX_MAPS_OF_ONE)?;
            list.push(map.uniform(("light_shadows", index), self.texels, &environment.space, eye)?);
        }
        Ok((ranges, list))
    }
}
