use super::pose::validate_pose;
use super::range::{all_within, at_most, item_key};
use super::{Volume, VolumeShape};
use crate::Error;

settings! {
    /// A space that media stay out of, such as a room, a cockpit or a hull. It may move as fast as it likes.
    Exclusion {
        /// For the user's own reference.
        name: String = String::new(),
        /// Its outline, unless it has `points`.
        shape: VolumeShape = VolumeShape::Box,
        /// In the host's axes and units.
        center: [f64; 3] = [0.0; 3],
        /// Full extents in metres along the host's axes before it is turned, 1e-3 to 1e7.
        size: [f64; 3] = [10.0; 3],
        /// Turns it clockwise seen from above, after `roll` and `pitch`.
        yaw: f32 = 0.0,
        /// Raises its north end.
        pitch: f32 = 0.0,
        /// Lowers its east side.
        roll: f32 = 0.0,
        /// Makes it the convex hull of 4 to [`Exclusion::MAX_POINTS`] points, in metres from `center` before it is
        /// turned, in place of `shape` and `size`.
        points: Vec<[f64; 3]> = Vec::new(),
        /// Any of [`Exclusion::MEDIA`], and names of volumes.
        removes: Vec<String> = Exclusion::MEDIA.map(String::from).into(),
    }
}

impl Exclusion {
    /// The most exclusions that an environment may have.
    pub const MAX: usize = 32;
    /// The most points of one hull.
    pub const MAX_POINTS: usize = 32;
    /// What `removes` may name besides volumes: air and height fog; layers and placed clouds; every volume; rain,
    /// snow and emitters; and all water.
    pub const MEDIA: [&str; 5] = ["fog", "clouds", "volumes", "particles", "water"];

    pub(crate) fn removes(&self, medium: &str) -> bool {
        self.removes.iter().any(|name| name == medium)
    }

    pub(crate) fn knows(name: &str, volumes: &[Volume]) -> bool {
        Self::MEDIA.contains(&name) || (!name.is_empty() && volumes.iter().any(|volume| volume.name == name))
    }

    pub(super) fn validate_all(exclusions: &[Self], volumes: &[Volume]) -> Result<(), Error> {
        at_most("exclusion", exclusions.len(), Self::MAX)?;
        for (index, exclusion) in exclusions.iter().enumerate() {
            let Self { center, size, yaw, pitch, roll, points, removes, .. } = exclusion;
            let key = item_key("exclusion", index);
            validate_pose(key, *center, *size, [*yaw, *pitch, *roll])?;
            at_most(key("points"), points.len(), Self::MAX_POINTS)?;
            all_within(key("points"), points.as_flattened(), -1e7..=1e7)?;
            if !points.is_empty() && !spans_space(points) {
                let expected = "at least 4 points that are not in one plane";
                return Err(Error::invalid(key("points").to_string(), format!("{points:?}"), expected));
            }
            at_most(key("removes"), removes.len(), 64)?;
            if let Some(unknown) = removes.iter().find(|name| !Self::knows(name, volumes)) {
                let expected = format!("one of {:?}, or the name of a volume", Self::MEDIA);
                return Err(Error::invalid(key("removes").to_string(), format!("{unknown:?}"), expected));
            }
        }
        Ok(())
    }
}

/// Whether each of three axes in turn can be found at right angles to the others, none of them under a millimetre.
fn spans_space(points: &[[f64; 3]]) -> bool {
    let mut offsets: Vec<_> =
        points.iter().map(|point| glam::DVec3::from(*point) - glam::DVec3::from(points[0])).collect();
    (0..3).all(|_| {
        let longest = offsets.iter().copied().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        offsets.iter_mut().for_each(|offset| *offset = offset.reject_from(longest));
        longest.length() >= 1e-3
    })
}
