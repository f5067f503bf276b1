//! Settings that can be given in more than one form. Each is rewritten to the form that the settings types know.
//!
//! Giving two forms is a mistake, unless just one of them comes from an override, which then wins.

use super::{
    decode::decode,
    error::{Fault, require},
    instant,
    key::Key,
    overrides::{self, Override},
    pose::Pose,
    take,
};
use airlight::{Almanac, Fog, Space};
use serde::Deserialize;
use toml::Value;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Place {
    time: Value,
    latitude: f64,
    longitude: f64,
}

pub(super) struct Alternatives<'a> {
    pub tree: &'a mut Value,
    pub overrides: &'a [Override],
}

impl Alternatives<'_> {
    pub fn resolve(mut self) -> Result<(), Fault> {
        self.visibility()?;
        self.place()?;
        self.transform()?;
        self.lens()
    }

    fn visibility(&mut self) -> Result<(), Fault> {
        let Some(metres) = take::<f32>(self.tree, "fog.visibility")? else { return Ok(()) };
        require((0.03..=1e9).contains(&metres), "fog.visibility", metres, "from 0.03 to 1e9 metres")?;
        self.derive("fog.visibility", "fog.extinction", Fog::extinction_for_visibility(metres))
    }

    fn place(&mut self) -> Result<(), Fault> {
        let Some(place) = take::<Place>(self.tree, "place")? else { return Ok(()) };
        let unix_s = instant::from_value(&place.time)
            .map_err(|error| Fault::bad_value(Key::new("place.time"), format!("is not valid: {error}")))?;
        let almanac = Almanac::new(unix_s, place.latitude, place.longitude)
            .map_err(|error| Fault::from_library(error, "place"))?;

        self.derive("place", "sun.azimuth", almanac.sun_azimuth)?;
        self.derive("place", "sun.elevation", almanac.sun_elevation)?;
        if let Some(moon) = self.tree.get_mut("moon").and_then(Value::as_table_mut) {
            // An enlarged moon is a matter of taste, not a second opinion on where it stands.
            moon.entry("angular_diameter").or_insert(almanac.moon_angular_diameter.into());
            self.derive("place", "moon.azimuth", almanac.moon_azimuth)?;
            self.derive("place", "moon.elevation", almanac.moon_elevation)?;
            self.derive("place", "moon.phase_angle", almanac.moon_phase_angle)?;
        }
        if self.has("stars") {
            self.derive("place", "stars.latitude", almanac.latitude)?;
            self.derive("place", "stars.sidereal_angle", almanac.sidereal_angle)?;
        }
        Ok(())
    }

    fn transform(&mut self) -> Result<(), Fault> {
        let Some(rows) = take(self.tree, "camera.transform")? else { return Ok(()) };
        let space: Space =
            self.tree.get("space").cloned().map_or(Ok(Space::default()), |space| decode(space, &Key::new("space")))?;
        let pose =
            Pose::from_rows(rows, &space).map_err(|reason| Fault::bad_value(Key::new("camera.transform"), reason))?;
        self.derive("camera.transform", "camera.position", pose.position.to_vec())?;
        self.derive("camera.transform", "camera.azimuth", pose.azimuth_deg)?;
        self.derive("camera.transform", "camera.pitch", pose.pitch_deg)?;
        self.derive("camera.transform", "camera.roll", pose.roll_deg)
    }

    /// These two stay as they are, since only the picture's shape relates them.
    fn lens(&mut self) -> Result<(), Fault> {
        let (focal_length, fov) = ("camera.focal_length", "camera.fov");
        if self.has(focal_length) && self.has(fov) {
            let loser = if self.wins(focal_length, fov)? { fov } else { focal_length };
            overrides::remove(self.tree, &Key::new(loser));
        }
        Ok(())
    }

    /// Sets `target` to the value that follows from `source`.
    fn derive(&mut self, source: &str, target: &str, value: impl Into<Value>) -> Result<(), Fault> {
        if self.has(target) && !self.wins(source, target)? {
            return Ok(());
        }
        overrides::insert(self.tree, &Key::new(target), value.into())
    }

    fn wins(&self, key: &str, rival: &str) -> Result<bool, Fault> {
        let (key, rival) = (Key::new(key), Key::new(rival));
        let is_overridden =
            |key| self.overrides.iter().any(|change| change.value.is_some() && change.key.overlaps(key));
        if is_overridden(&key) == is_overridden(&rival) {
            return Err(Fault::conflict(rival, &key));
        }
        Ok(is_overridden(&key))
    }

    fn has(&self, key: &str) -> bool {
        Key::new(key).is_in(self.tree)
    }
}
