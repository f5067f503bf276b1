//! Gives a wake the velocity and the trail of its keyframed position, so that any moment can be rendered alone.

use super::{SceneFile, error::Fault, keyframes, take};
use airlight::{Environment, Wake};
use glam::DVec3;

/// The velocity is the mean over this long, so that a wake turns smoothly at the corner between two straight legs.
const VELOCITY_SPAN_S: f64 = 0.5;
/// The most that a wake's velocity may be. A jump to another place would be faster.
const TOP_SPEED: f32 = 100.0;

impl SceneFile {
    pub(super) fn trace_wakes(&self, environment: &mut Environment, time_s: f64) -> Result<(), Fault> {
        if environment.wakes.is_empty() || !self.values_of("wake").any(keyframes::any_within) {
            return Ok(());
        }
        let tree_at = |time_s| self.tree_at(time_s, |table| table == "wake");
        let wakes_after = |seconds: f64| -> Result<Vec<Wake>, Fault> {
            Ok(take(&mut tree_at(time_s + seconds)?, "wake")?.unwrap_or_default())
        };
        let offsets_s = [VELOCITY_SPAN_S / 2.0, -VELOCITY_SPAN_S / 2.0].into_iter();
        let offsets_s = offsets_s.chain((1..=Wake::MAX_TRAIL).map(|age_s| -(age_s as f64)));
        let moments = offsets_s.map(wakes_after).collect::<Result<Vec<_>, _>>()?;

        let now = tree_at(time_s)?;
        for (index, wake) in environment.wakes.iter_mut().enumerate() {
            let gives = |key: &str| now.get("wake").and_then(|list| list.get(index)?.get(key)).is_some();
            let position = |wakes: &Vec<Wake>| wakes.get(index).map_or(wake.position, |then| then.position);
            let positions: Vec<_> = moments.iter().map(position).collect();
            if positions.iter().all(|position| *position == wake.position) {
                continue;
            }
            if !gives("velocity") {
                let way_m = (DVec3::from(positions[0]) - DVec3::from(positions[1])) * environment.space.metres_per_unit;
                wake.velocity =
                    (way_m / VELOCITY_SPAN_S).to_array().map(|speed| (speed as f32).clamp(-TOP_SPEED, TOP_SPEED));
            }
            if !gives("trail") {
                wake.trail = positions[2..].to_vec();
            }
        }
        Ok(())
    }
}
