use super::cloud_layer::validate_lobes;
use super::pose::validate_pose;
use super::range::{COORDINATE, FRACTION, all_within, at_most, item_key, within};
use crate::Error;

settings! {
    /// One cloud that an artist places: a smooth union of simple shapes, eroded by noise.
    Cloud {
        /// Pairs it with a cloud of another environment when blending.
        name: String = String::new(),
        /// In the host's axes and units. Its billows move with it.
        position: [f64; 3] = [0.0, 1500.0, 0.0],
        /// At most [`Cloud::MAX_PARTS`].
        #[cfg_attr(feature = "serde", serde(rename = "part"))]
        parts: Vec<CloudPart> = vec![CloudPart::default()],
        /// The width in metres over which parts melt together, 0 to 1e5.
        smoothing: f32 = 100.0,
        /// The width in metres of the largest billows, 0.01 to 1e5.
        billow_size: f32 = 300.0,
        /// Times the usual depth of billows and wisps, 0 to 2.
        erosion: f32 = 1.0,
        /// Chooses among billows.
        seed: u32 = 0,
        /// How fast billows rise, in metres a second: 0 to 1000.
        evolution: f32 = 0.0,
        /// Per metre, in its core: 0 to 1000.
        extinction: f32 = 0.08,
        /// The share of extinction that is scattering.
        albedo: [f32; 3] = [1.0; 3],
        /// Asymmetry of the main Henyey-Greenstein lobe, -0.95 to 0.98.
        g: f32 = 0.85,
        /// Asymmetry of the second lobe.
        back_g: f32 = -0.3,
        /// The second lobe's share, 0 to 1.
        back_weight: f32 = 0.0,
    }
}

settings! {
    /// One shape of a [`Cloud`].
    CloudPart {
        /// Its outline.
        shape: PartShape = PartShape::Sphere,
        /// In metres from the cloud's position, along the host's axes.
        center: [f64; 3] = [0.0; 3],
        /// Full extents in metres along the host's axes before it is turned, 1e-3 to 1e7.
        size: [f64; 3] = [600.0; 3],
        /// Turns it clockwise seen from above, after `roll` and `pitch`.
        yaw: f32 = 0.0,
        /// Raises its north end.
        pitch: f32 = 0.0,
        /// Lowers its east side.
        roll: f32 = 0.0,
    }
}

choice! {
    /// The outline of a [`CloudPart`]. Each fills its extents.
    PartShape {
        /// An ellipsoid, if the extents differ.
        Sphere,
        /// With square corners.
        Box,
        /// A ring round the axis of the shortest extent, which is the tube's thickness.
        Torus,
        /// A rod along the longest extent, as thick as the shortest, with round ends.
        Capsule,
    }
}

impl Cloud {
    /// The most placed clouds that an environment may have.
    pub const MAX: usize = 32;
    /// The most parts that one cloud may have.
    pub const MAX_PARTS: usize = 16;

    pub(super) fn validate(&self, index: usize) -> Result<(), Error> {
        let key = item_key("cloud", index);
        all_within(key("position"), &self.position, COORDINATE)?;
        at_most(key("part"), self.parts.len(), Self::MAX_PARTS)?;
        for (index, part) in self.parts.iter().enumerate() {
            let key = |field: &str| format!("{}[{index}].{field}", key("part"));
            all_within(key("center"), &part.center, -1e7..=1e7)?;
            validate_pose(key, part.center, part.size, [part.yaw, part.pitch, part.roll])?;
        }
        within(key("smoothing"), self.smoothing, 0.0..=1e5)?;
        within(key("billow_size"), self.billow_size, 0.01..=1e5)?;
        within(key("erosion"), self.erosion, 0.0..=2.0)?;
        within(key("evolution"), self.evolution, 0.0..=1000.0)?;
        within(key("extinction"), self.extinction, 0.0..=1000.0)?;
        all_within(key("albedo"), &self.albedo, FRACTION)?;
        validate_lobes(key, [self.g, self.back_g, self.back_weight])
    }
}
