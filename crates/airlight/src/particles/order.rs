//! Everything that a frame draws, and each particle's slot in the one list that is drawn from back to front.

use super::fall::Shower;
use super::lightning::{self, Segment};
use super::puffs::{self, Puff};
use super::scene::Scene;
use super::spray::{self, Burst};

#[derive(Debug)]
pub struct Cast {
    pub puffs: Vec<Puff>,
    pub segments: Vec<Segment>,
    pub bursts: Vec<Burst>,
    pub shower: Option<Shower>,
    pub slots: u32,
}

impl Cast {
    /// A shell of rain or a burst of spray goes in as a whole, at its middle distance. Its drops are too alike for their order to show.
    pub fn new(scene: &Scene) -> Self {
        let (mut puffs, mut segments, mut shower) =
            (puffs::gather(scene), lightning::gather(scene), Shower::new(scene));
        let mut bursts = spray::gather(scene);
        let of_spray =
            bursts.iter_mut().map(|burst| (scene.distance_m(burst.origin_m), burst.count, &mut burst.first_slot));
        let of_puffs = puffs.iter_mut().map(|puff| (scene.distance_m(puff.center_m), 1, &mut puff.slot));
        let of_bolts = segments.iter_mut().map(|segment| (scene.distance_m(segment.from_m), 1, &mut segment.slot));
        let shells = shower.iter_mut().flat_map(|shower| &mut shower.shells.0);
        let of_rain = shells.map(|shell| (0.65 * shell.radius_m, shell.count, &mut shell.first_slot));
        let mut runs: Vec<_> = of_puffs.chain(of_bolts).chain(of_spray).chain(of_rain).collect();
        runs.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut slots = 0;
        for (_, count, first_slot) in runs {
            *first_slot = slots;
            slots += count;
        }
        Self { puffs, segments, bursts, shower, slots }
    }
}
