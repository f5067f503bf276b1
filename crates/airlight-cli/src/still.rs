//! What `render` and `apply` agree on, so that a still is the same whichever came before it.

use airlight::{Environment, Fog, Precipitation, Sky};

/// The most real-time frames in one still.
pub const MAX_FRAMES: u32 = 64;
/// Those of a frame that keeps the last one's history. They march each cloud pixel once.
pub const FOLLOWING_FRAMES: u32 = 4;

/// Whether its picture takes several frames to settle.
pub fn has_clouds(environment: &Environment) -> bool {
    !(environment.cloud_layers.is_empty() && environment.clouds.is_empty() && environment.volumes.is_empty())
}

/// The air, the fog and the rain of the still before. The light that the library solves for depends on them alone.
#[derive(Default)]
pub struct LastAir(Option<(Sky, Option<Fog>, Option<Precipitation>)>);

impl LastAir {
    /// Whether the next still must solve anew. Left to itself, the library would spread a small change over frames.
    pub fn changes_to(&mut self, next: &Environment) -> bool {
        let fall = next.precipitation.as_ref().map(|fall| fall.explicit(&next.cloud_layers));
        let mut sky = next.sky.clone();
        sky.ground_albedo = next.ground_albedo();
        let air = (sky, next.fog.clone(), fall);
        self.0.replace(air.clone()) != Some(air)
    }
}
