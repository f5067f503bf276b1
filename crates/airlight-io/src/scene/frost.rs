//! Builds and melts a scene's frost by the weather since time 0, so that any frame can be made alone.

use super::{Files, Scene, SceneError, SceneFile};

/// The tables whose keyframes can change what the weather does to the frost.
const WEATHER_TABLES: [&str; 5] = ["frost", "precipitation", "cloud_layer", "sun", "blend"];
const SPELLS_BETWEEN_KEYS: u32 = 8;

impl SceneFile {
    pub(super) fn advance_frost(&self, scene: &mut Scene, time_s: f64) -> Result<(), SceneError> {
        let Some(frost) = scene.environment.frost.as_mut().filter(|frost| frost.temperature.is_some()) else {
            return Ok(());
        };
        let mut bounds_s = self.key_times(&WEATHER_TABLES);
        bounds_s.extend([0.0, time_s]);
        bounds_s.retain(|bound_s| (0.0..=time_s).contains(bound_s));
        bounds_s.sort_by(f64::total_cmp);
        bounds_s.dedup();
        for span_s in bounds_s.windows(2) {
            let spell_s = (span_s[1] - span_s[0]) / f64::from(SPELLS_BETWEEN_KEYS);
            for spell in 0..SPELLS_BETWEEN_KEYS {
                let mut then = self.resolve(span_s[0] + (f64::from(spell) + 0.5) * spell_s, Files::Skip)?.environment;
                let Some(own) = then.frost.as_mut() else { continue };
                (own.snow, own.hoarfrost, own.droplets, own.wet) =
                    (frost.snow, frost.hoarfrost, frost.droplets, frost.wet);
                then.advance_frost(spell_s);
                let own = then.frost.unwrap_or_default();
                (frost.snow, frost.hoarfrost, frost.droplets, frost.wet) =
                    (own.snow, own.hoarfrost, own.droplets, own.wet);
            }
        }
        Ok(())
    }
}
